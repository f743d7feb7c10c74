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
	"unicode/utf8"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/jsregex"
)

// dataFunctions are the built-ins whose result follows from their arguments alone. The arguments have the declared types.
var dataFunctions = map[string]func(args *value.Object) (value.Value, error){
	"split":   split,
	"join":    join,
	"replace": replace,
	"slice":   slice,
	"startsWith": func(args *value.Object) (value.Value, error) {
		return strings.HasPrefix(args.String("text"), args.String("prefix")), nil
	},
	"endsWith": func(args *value.Object) (value.Value, error) {
		return strings.HasSuffix(args.String("text"), args.String("suffix")), nil
	},
	"sorted":   sorted,
	"reversed": reversed,
	"unique":   unique,
	"keys": func(args *value.Object) (value.Value, error) {
		return textList(args.Object("object").Keys()), nil
	},
	"sum": sum,
	"min": func(args *value.Object) (value.Value, error) {
		return extreme("min", args, slices.Min)
	},
	"max": func(args *value.Object) (value.Value, error) {
		return extreme("max", args, slices.Max)
	},
	"round": round,
	"any": func(args *value.Object) (value.Value, error) {
		return slices.Contains(args.List("list"), true), nil
	},
	"every": func(args *value.Object) (value.Value, error) {
		return !slices.Contains(args.List("list"), false), nil
	},
	"base64": func(args *value.Object) (value.Value, error) {
		return value.Bounded(base64.StdEncoding.EncodeToString([]byte(args.String("text"))))
	},
	"urlEncode": func(args *value.Object) (value.Value, error) {
		return value.Bounded(asURIComponent.Replace(url.QueryEscape(value.Text(args.Get("text")))))
	},
	"parseJson": parseJSON,
	"toJson": func(args *value.Object) (value.Value, error) {
		return value.Bounded(string(value.JSON(args.Get("value"))))
	},
	"date": date,
}

// asURIComponent turns Go's escaping into that of JavaScript's encodeURIComponent.
var asURIComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")

func textList(texts []string) []value.Value {
	list := make([]value.Value, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

func newRegex(source, flags string, settings Settings) (value.Value, error) {
	if err := checkRegexLength(source, settings); err != nil {
		return nil, err
	}
	regex := value.Regex{Pattern: source, Flags: flags}
	_, err := compileRegex(regex)
	return regex, err
}

func checkRegexLength(source string, settings Settings) error {
	if utf8.RuneCountInString(source) > settings.RegexLength {
		return fault.New(fault.Limit, "a regex given as text may have %d characters at most", settings.RegexLength).
			WithNext("Shorten it, or raise regexLength under [limits] in seq.toml.")
	}
	return nil
}

func compileRegex(regex value.Regex) (*jsregex.Regex, error) {
	compiled, err := jsregex.Compile(regex.Pattern, regex.Flags)
	if err != nil {
		return nil, fault.New(fault.BadArgs, "%v is not a valid regex: %w", regex, err)
	}
	return compiled, nil
}

func slowRegex(regex value.Regex, err error) error {
	return fault.New(fault.Limit, "%v: %w", regex, err).WithNext("Take out repetitions inside repetitions, such as (a+)+.")
}

// eachMatch visits the matches of a regex in order, until visit fails.
func eachMatch(text string, regex value.Regex, visit func(jsregex.Match) error) error {
	compiled, err := compileRegex(regex)
	if err != nil {
		return err
	}
	for match, err := range compiled.All(text) {
		if err != nil {
			return slowRegex(regex, err)
		}
		if err := visit(match); err != nil {
			return err
		}
	}
	return nil
}

func split(args *value.Object) (value.Value, error) {
	text := args.String("text")
	regex, isRegex := args.Get("separator").(value.Regex)
	if !isRegex {
		parts := strings.SplitN(text, args.String("separator"), value.MaxItems+1)
		return value.Bounded(textList(parts))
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

func join(args *value.Object) (value.Value, error) {
	var out strings.Builder
	for i, item := range args.List("list") {
		if i > 0 {
			out.WriteString(args.String("separator"))
		}
		out.WriteString(value.Text(item))
		if err := value.CheckText(out.Len()); err != nil {
			return nil, err
		}
	}
	return out.String(), nil
}

func replace(args *value.Object) (value.Value, error) {
	text, replacement := args.String("text"), args.String("new")
	regex, isRegex := args.Get("old").(value.Regex)
	if !isRegex {
		old := args.String("old")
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

// wholeNumber returns an argument that may have no fraction.
func wholeNumber(args *value.Object, name string) (float64, error) {
	n := args.Number(name)
	if n != math.Trunc(n) {
		return 0, fault.New(fault.BadArgs, "`%s` must be a whole number, not %s", name, value.Show(n))
	}
	return n, nil
}

func slice(args *value.Object) (value.Value, error) {
	start, startErr := wholeNumber(args, "start")
	end, endErr := wholeNumber(args, "end")
	if err := cmp.Or(startErr, endErr); err != nil {
		return nil, err
	}
	if !args.Has("end") {
		end = math.Inf(1)
	}
	if text, isText := args.Get("value").(string); isText {
		// Places count as `len` does, in UTF-16 units.
		return string(utf16.Decode(between(utf16.Encode([]rune(text)), start, end))), nil
	}
	return between(args.List("value"), start, end), nil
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

func sorted(args *value.Object) (value.Value, error) {
	list := slices.Clone(args.List("list"))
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

func reversed(args *value.Object) (value.Value, error) {
	list := slices.Clone(args.List("list"))
	slices.Reverse(list)
	return list, nil
}

func unique(args *value.Object) (value.Value, error) {
	kept := []value.Value{}
	seen := map[string]bool{}
	for _, item := range args.List("list") {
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
		out.WriteString(strconv.Itoa(int(value.KindOf(v))) + strconv.Quote(value.Text(v)))
	}
}

func sum(args *value.Object) (value.Value, error) {
	total := 0.0
	for _, item := range args.List("list") {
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

func extreme(name string, args *value.Object, pick func([]float64) float64) (value.Value, error) {
	var numbers []float64
	for _, item := range append([]value.Value{args.Get("value"), args.Get("other")}, args.List("value")...) {
		if n, ok := item.(float64); ok {
			numbers = append(numbers, n)
		}
	}
	if numbers == nil {
		return nil, fault.New(fault.BadArgs, "an empty list has no `%s`", name).WithNext("Ask for its `len` first.")
	}
	return pick(numbers), nil
}

// round works on the number as it is written, so that 1.005 goes up although the nearest float is just below it.
func round(args *value.Object) (value.Value, error) {
	const mostDigits = 100
	digits, err := wholeNumber(args, "digits")
	if err != nil {
		return nil, err
	}
	if digits < 0 || digits > mostDigits {
		return nil, fault.New(fault.BadArgs, "`digits` must be from 0 to %d, not %s", mostDigits, value.Show(digits))
	}
	written, ok := new(big.Rat).SetString(value.Text(args.Get("number")))
	if !ok {
		return finite("what `round` was given", math.NaN())
	}
	return strconv.ParseFloat(written.FloatString(int(digits)), 64)
}

func parseJSON(args *value.Object) (value.Value, error) {
	parsed, err := value.Parse([]byte(args.String("text")))
	if err != nil {
		return nil, fault.New(fault.BadArgs, "`parseJson` was given text that is %w", err).WithFound(value.Show(args.Get("text")))
	}
	return value.Bounded(parsed)
}
