package interp

import (
	"cmp"
	"encoding/base64"
	"math"
	"math/big"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/jsregex"
)

// dataFunction is a built-in whose result follows from its arguments alone.
// They have the declared types and order, with nil for one that was not given.
type dataFunction func(args []value.Value) (value.Value, error)

var dataFunctions = map[string]dataFunction{
	"len":        of1(length),
	"number":     of1(number),
	"string":     of1(func(v value.Value) (value.Value, error) { return value.Text(v), nil }),
	"trim":       ofText(strings.TrimSpace),
	"lower":      ofText(strings.ToLower),
	"upper":      ofText(strings.ToUpper),
	"split":      of2(split),
	"join":       of2(join),
	"replace":    of3(replace),
	"slice":      of3(slice),
	"startsWith": of2(func(text, prefix string) (value.Value, error) { return strings.HasPrefix(text, prefix), nil }),
	"endsWith":   of2(func(text, suffix string) (value.Value, error) { return strings.HasSuffix(text, suffix), nil }),
	"sorted":     of1(sorted),
	"reversed":   of1(reversed),
	"unique":     of1(unique),
	"keys":       of1(func(object *value.Object) (value.Value, error) { return value.Texts(object.Keys()), nil }),
	"sum":        of1(sum),
	"min":        extreme("min", slices.Min),
	"max":        extreme("max", slices.Max),
	"round":      of2(round),
	"any":        of1(func(list []value.Value) (value.Value, error) { return slices.Contains(list, true), nil }),
	"every":      of1(func(list []value.Value) (value.Value, error) { return !slices.Contains(list, false), nil }),
	"base64": of1(func(text string) (value.Value, error) {
		return value.Bounded(base64.StdEncoding.EncodeToString([]byte(text)))
	}),
	"urlEncode": of1(urlEncode),
	"parseJson": of1(parseJSON),
	"toJson":    of1(func(v value.Value) (value.Value, error) { return value.Bounded(string(value.JSON(v))) }),
	"date":      of3(date),
	"rawBody":   of1(rawBody),
	"truthy":    of1(func(v value.Value) (value.Value, error) { return value.Truthy(v), nil }),
	"scalar":    of1(scalar),
	"same":      of2(same),
}

// as gives the zero T for an argument that was not given.
func as[T any](v value.Value) T {
	typed, _ := v.(T)
	return typed
}

func of1[A any](f func(A) (value.Value, error)) dataFunction {
	return func(args []value.Value) (value.Value, error) { return f(as[A](args[0])) }
}

func of2[A, B any](f func(A, B) (value.Value, error)) dataFunction {
	return func(args []value.Value) (value.Value, error) { return f(as[A](args[0]), as[B](args[1])) }
}

func of3[A, B, C any](f func(A, B, C) (value.Value, error)) dataFunction {
	return func(args []value.Value) (value.Value, error) {
		return f(as[A](args[0]), as[B](args[1]), as[C](args[2]))
	}
}

func ofText(f func(string) string) dataFunction {
	return of1(func(text string) (value.Value, error) { return f(text), nil })
}

func length(v value.Value) (value.Value, error) {
	return float64(len(utf16.Encode([]rune(as[string](v)))) + len(as[[]value.Value](v)) + as[*value.Object](v).Len()), nil
}

func number(v value.Value) (value.Value, error) {
	if n, ok := value.ParseNumber(value.Text(v)); ok {
		return n, nil
	}
	return nil, fault.New(fault.BadArgs, "%s is not a number", value.Show(v)).
		WithNext(`Pick the digits out first, as in number(match(…, /(\d+)/)).`)
}

func rawBody(v value.Value) (value.Value, error) {
	if response := as[*value.Object](v); response.Has("text") && response.Has("statusText") {
		return response.Get("text"), nil
	}
	return descend(v, "body", func() string { return "the value" })
}

func urlEncode(v value.Value) (value.Value, error) {
	return value.Bounded(asURIComponent.Replace(url.QueryEscape(value.Text(v))))
}

// asURIComponent turns Go's escaping into that of JavaScript's encodeURIComponent.
var asURIComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")

func split(text string, separator value.Value) (value.Value, error) {
	regex, isRegex := separator.(value.Regex)
	if !isRegex {
		parts := strings.SplitN(text, as[string](separator), value.MaxItems+1)
		return value.Bounded(value.Texts(parts))
	}
	var parts []value.Value
	from := 0
	err := eachMatch(text, regex, func(match jsregex.Match) error {
		// An empty match splits only between two characters.
		if match.End > from && match.Start < len(text) {
			parts = append(parts, text[from:match.Start])
			from = match.End
		}
		return value.CheckItems(float64(len(parts) + 1))
	})
	return append(parts, text[from:]), err
}

func join(list []value.Value, separator string) (value.Value, error) {
	var out strings.Builder
	for i, item := range list {
		if i > 0 {
			out.WriteString(separator)
		}
		out.WriteString(value.Text(item))
		if err := value.CheckText(out.Len()); err != nil {
			return nil, err
		}
	}
	return out.String(), nil
}

func replace(text string, sought value.Value, replacement string) (value.Value, error) {
	regex, isRegex := sought.(value.Regex)
	if !isRegex {
		old := as[string](sought)
		if err := value.CheckText(len(text) + strings.Count(text, old)*(len(replacement)-len(old))); err != nil {
			return nil, err
		}
		return strings.ReplaceAll(text, old, replacement), nil
	}
	var out strings.Builder
	from := 0
	err := eachMatch(text, regex, func(match jsregex.Match) error {
		out.WriteString(text[from:match.Start])
		from = match.End
		for piece := range match.Expand(replacement) {
			if err := value.CheckText(out.Len() + len(piece)); err != nil {
				return err
			}
			out.WriteString(piece)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return value.Bounded(out.String() + text[from:])
}

// checkWhole refuses an argument that has a fraction.
func checkWhole(name string, n float64) error {
	if n != math.Trunc(n) {
		return fault.New(fault.BadArgs, "`%s` must be a whole number, not %s", name, value.Show(n))
	}
	return nil
}

func slice(whole value.Value, start float64, until value.Value) (value.Value, error) {
	end, hasEnd := until.(float64)
	if !hasEnd {
		end = math.Inf(1)
	}
	if err := cmp.Or(checkWhole("start", start), checkWhole("end", end)); err != nil {
		return nil, err
	}
	if text, isText := whole.(string); isText {
		// Places count as `len` does, in UTF-16 units.
		return string(utf16.Decode(between(utf16.Encode([]rune(text)), start, end))), nil
	}
	return between(as[[]value.Value](whole), start, end), nil
}

func between[T any](items []T, start, end float64) []T {
	length := float64(len(items))
	place := func(n float64) int {
		if n < 0 {
			n += length
		}
		return int(min(max(n, 0), length))
	}
	return slices.Clip(items[place(start):max(place(start), place(end))])
}

func sorted(list []value.Value) (value.Value, error) {
	list = slices.Clone(list)
	for _, item := range list {
		if value.KindOf(item) != value.KindOf(list[0]) {
			return nil, mismatch("sorted", list[0], item).WithNext("Give it all numbers or all strings; number(…) reads one from a text.")
		}
	}
	slices.SortFunc(list, func(a, b value.Value) int {
		if text, isText := a.(string); isText {
			return cmp.Compare(text, b.(string))
		}
		return cmp.Compare(a.(float64), b.(float64))
	})
	return list, nil
}

func reversed(list []value.Value) (value.Value, error) {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list, nil
}

func unique(list []value.Value) (value.Value, error) {
	kept := []value.Value{}
	seen := map[string]bool{}
	for _, item := range list {
		var key strings.Builder
		writeIdentity(&key, item)
		if !seen[key.String()] {
			seen[key.String()] = true
			kept = append(kept, item)
		}
	}
	return kept, nil
}

// writeIdentity writes a text that two values share just when they are equal.
func writeIdentity(out *strings.Builder, v value.Value) {
	switch v := v.(type) {
	case []value.Value:
		out.WriteByte('[')
		for _, item := range v {
			writeIdentity(out, item)
		}
		out.WriteByte(']')
	case *value.Object:
		out.WriteByte('{')
		for _, key := range slices.Sorted(slices.Values(v.Keys())) {
			out.WriteString(strconv.Quote(key))
			writeIdentity(out, v.Get(key))
		}
		out.WriteByte('}')
	default:
		out.WriteString(strconv.Itoa(int(value.KindOf(v))) + strconv.Quote(value.Source(plainZero(v))))
	}
}

// plainZero gives 0 for -0.
func plainZero(v value.Value) value.Value {
	if v == 0.0 {
		return 0.0
	}
	return v
}

func sum(list []value.Value) (value.Value, error) {
	total := 0.0
	for _, item := range list {
		total += item.(float64)
	}
	return finite("the sum", total)
}

func finite(what string, n float64) (value.Value, error) {
	if math.IsInf(n, 0) || math.IsNaN(n) {
		return nil, fault.New(fault.BadArgs, "%s is not a finite number", what)
	}
	return n, nil
}

// extreme is `min` or `max`, of a list or of two numbers.
func extreme(name string, pick func([]float64) float64) dataFunction {
	return of2(func(first, other value.Value) (value.Value, error) {
		var numbers []float64
		for _, item := range append([]value.Value{first, other}, as[[]value.Value](first)...) {
			if n, ok := item.(float64); ok {
				numbers = append(numbers, n)
			}
		}
		if numbers == nil {
			return nil, fault.New(fault.BadArgs, "an empty list has no `%s`", name).WithNext("Ask for its `len` first.")
		}
		return pick(numbers), nil
	})
}

// round works on the number as it is written, so that 1.005 goes up although the nearest float is just below it.
func round(n, digits float64) (value.Value, error) {
	const mostDigits = 100
	if err := checkWhole("digits", digits); err != nil {
		return nil, err
	}
	if digits < 0 || digits > mostDigits {
		return nil, fault.New(fault.BadArgs, "`digits` must be from 0 to %d, not %s", mostDigits, value.Show(digits))
	}
	written, ok := new(big.Rat).SetString(value.Text(n))
	if !ok {
		return finite("what `round` was given", math.NaN())
	}
	return strconv.ParseFloat(written.FloatString(int(digits)), 64)
}

func parseJSON(text string) (value.Value, error) {
	parsed, err := value.Parse([]byte(text))
	if err != nil {
		return nil, fault.New(fault.BadArgs, "`parseJson` was given text that is %w", err).WithFound(value.Show(text))
	}
	return value.Bounded(parsed)
}
