// Package jsgen writes what is the same in every JavaScript that sequences are exported to:
// literals, identifiers, expressions over plain data, control flow and the scope of variables.
// A Target adds what depends on the library that drives the browser.
package jsgen

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Prec is how tightly a piece of code binds.
type Prec int

// The levels of JavaScript's operators, loosest first.
const (
	Loosest Prec = iota
	Or
	And
	Equality
	Relation
	Sum
	Product
	Prefix
	Primary
)

// Code is a JavaScript expression.
type Code struct {
	Text string
	Prec Prec
	// Awaits is set when the code holds an `await` outside any function of its own.
	Awaits bool
	// promise is what is awaited, when the whole is an `await`.
	promise *Code
}

// lineWidth is the length past which a list or an object gets one line for each item.
const lineWidth = 90

// rawNewline stands for a line break inside a template literal, which must not be indented.
const rawNewline = "\x00"

// Raw is code that needs no parentheses, such as a name.
func Raw(text string) Code { return Code{Text: text, Prec: Primary} }

// At gives the text, in parentheses if it binds less tightly than prec.
func (c Code) At(prec Prec) string {
	if c.Prec < prec {
		return "(" + c.Text + ")"
	}
	return c.Text
}

// Promise gives the code without its outermost `await`.
func (c Code) Promise() Code {
	if c.promise != nil {
		return *c.promise
	}
	return c
}

func built(text string, prec Prec, parts ...Code) Code {
	return Code{Text: text, Prec: prec, Awaits: slices.ContainsFunc(parts, func(c Code) bool { return c.Awaits })}
}

func texts(codes []Code) []string {
	all := make([]string, len(codes))
	for i, code := range codes {
		all[i] = code.Text
	}
	return all
}

// Await is `await c`.
func Await(c Code) Code {
	return Code{Text: "await " + c.At(Prefix), Prec: Prefix, Awaits: true, promise: &c}
}

// negated is `!c`.
func negated(c Code) Code { return built("!"+c.At(Prefix), Prefix, c) }

// Infix joins two operands with an operator that binds from the left.
func Infix(left Code, op string, prec Prec, right Code) Code {
	return built(left.At(prec)+" "+op+" "+right.At(prec+1), prec, left, right)
}

// Call calls the function of that name.
func Call(name string, args ...Code) Code { return Raw(name).call(args) }

func (c Code) call(args []Code) Code {
	return built(c.At(Primary)+"("+strings.Join(texts(args), ", ")+")", Primary, append([]Code{c}, args...)...)
}

// Method calls a method of c.
func (c Code) Method(name string, args ...Code) Code { return c.Member(name).call(args) }

// Member reads a property of c.
func (c Code) Member(name string) Code {
	// After a number, a dot would be its decimal point.
	if !isIdentifier(name) || strings.Trim(c.Text, "0123456789") == "" {
		return c.index(String(name))
	}
	return built(c.At(Primary)+"."+name, Primary, c)
}

// index is c[key].
func (c Code) index(key Code) Code { return built(c.At(Primary)+"["+key.Text+"]", Primary, c, key) }

// Arrow is a function that gives the value of body. It is async only if it has to be.
func Arrow(params string, body Code) Code { return arrow(params, "", body) }

func arrow(params, resultAnnotation string, body Code) Code {
	body = body.Promise()
	text := body.Text
	if strings.HasPrefix(text, "{") {
		text = "(" + text + ")"
	}
	text = "(" + params + ")" + resultAnnotation + " => " + text
	if body.Awaits {
		return Code{Text: "async " + text}
	}
	return Code{Text: text}
}

// Entry is a property of an object literal.
type Entry struct {
	Key   string
	Value Code
}

// spreadKey starts with a byte that no text in UTF-8 holds.
const spreadKey = "\xff..."

// Spread is `...value` in an object literal.
func Spread(value Code) Entry { return Entry{spreadKey, value} }

// Object is an object literal.
func Object(entries ...Entry) Code {
	items := make([]Code, len(entries))
	for i, entry := range entries {
		items[i] = entry.Value
		if entry.Key == spreadKey {
			items[i].Text = "..." + entry.Value.Text
		} else if entry.Value.Text != entry.Key || !isIdentifier(entry.Key) || keywords[entry.Key] {
			items[i].Text = Key(entry.Key) + ": " + entry.Value.Text
		}
	}
	return bracketed("{", " ", "}", items)
}

// Key spells the name of a property in an object literal.
func Key(name string) string {
	switch {
	case name == "__proto__": // Written plainly, it would set the prototype.
		return "[" + String(name).Text + "]"
	case isIdentifier(name):
		return name
	}
	return String(name).Text
}

// Array is an array literal.
func Array(items ...Code) Code { return bracketed("[", "", "]", items) }

func bracketed(open, pad, end string, items []Code) Code {
	if len(items) == 0 {
		return Raw(open + end)
	}
	text := open + pad + strings.Join(texts(items), ", ") + pad + end
	if len(text) > lineWidth || strings.Contains(text, "\n") {
		text = open + "\n  " + strings.ReplaceAll(strings.Join(texts(items), ",\n"), "\n", "\n  ") + ",\n" + end
	}
	return built(text, Primary, items...)
}

// String is a string literal, in the quotes that need the fewest escapes.
func String(text string) Code {
	quote := "'"
	if strings.Count(text, "'") > strings.Count(text, `"`) {
		quote = `"`
	}
	return Raw(quote + escape(text, rune(quote[0])) + quote)
}

// programText is a string literal for program text, which keeps its lines.
func programText(text string) Code {
	if !strings.Contains(text, "\n") {
		return String(text)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = escape(line, '`')
	}
	return Raw("`" + strings.Join(lines, rawNewline) + "`")
}

func escape(text string, quote rune) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case r == quote, r == '\\', quote == '`' && strings.HasPrefix(text[i:], "${"):
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&out, `\u{%X}`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Number is a numeric literal.
func Number(n float64) Code {
	format := byte('f')
	if size := math.Abs(n); size >= 1e21 || size != 0 && size < 1e-6 {
		format = 'g'
	}
	code := Raw(strconv.FormatFloat(n, format, -1, 64))
	if math.Signbit(n) {
		code.Prec = Prefix
	}
	return code
}

// Regex is a regular expression literal.
func Regex(pattern, flags string) Code {
	if pattern == "" {
		pattern = "(?:)"
	}
	breaks := strings.NewReplacer("\n", `\n`, "\r", `\r`, "\u2028", `\u2028`, "\u2029", `\u2029`, "\x00", `\x00`)
	return Raw("/" + breaks.Replace(pattern) + "/" + flags)
}

// Literal spells null, a bool, a float64 or a string.
func Literal(value any) Code {
	switch value := value.(type) {
	case string:
		return String(value)
	case float64:
		return Number(value)
	case bool:
		return Raw(strconv.FormatBool(value))
	}
	return Raw("null")
}
