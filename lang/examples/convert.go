package examples

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Convert reads a text, such as a cell or the value of --var, as the type that a param declares,
// or else as that of its default. For any other param the text stays text.
func Convert(param *ir.Param, text string) (ir.Expr, error) {
	return convert(param, text, ir.At{Span: param.Span})
}

func convert(param *ir.Param, text string, at ir.At) (ir.Expr, error) {
	kind, trimmed := kindOf(param), strings.TrimSpace(text)
	var value ir.Expr
	switch kind {
	case schema.KindNumber:
		if n, ok := parseNumber(trimmed); ok {
			value = &ir.Literal{At: at, Value: n}
		}
	case schema.KindBoolean:
		if on, ok := parseBoolean(trimmed); ok {
			value = &ir.Literal{At: at, Value: on}
		}
	case schema.KindList, schema.KindObject:
		if parsed, err := parseJSON(trimmed, at); err == nil && kindOfExpr(parsed) == kind {
			value = parsed
		}
	case schema.KindRegex:
		value = &ir.Regex{At: at, Pattern: text}
		if end := strings.LastIndexByte(text, '/'); end > 0 && text[0] == '/' && strings.Trim(text[end+1:], "dgimsuvy") == "" {
			value = &ir.Regex{At: at, Pattern: text[1:end], Flags: text[end+1:]}
		}
	default:
		value = &ir.Literal{At: at, Value: text}
	}
	if value == nil {
		return nil, mismatch(param, kind, trimmed)
	}
	return value, nil
}

func mismatch(param *ir.Param, kind schema.Kind, text string) error {
	due := map[schema.Kind]string{
		schema.KindNumber: "a number, such as 1234.5", schema.KindBoolean: "a boolean, true or false",
		schema.KindList: "a list, in JSON", schema.KindObject: "an object, in JSON",
	}[kind]
	message := diag.Quote(param.Name.Text) + " takes " + due
	switch {
	case param.Secret:
		return errors.New(message)
	case text == "":
		return errors.New(message + ", but the value is empty")
	}
	return fmt.Errorf("%s, not %s", message, diag.Quote(text))
}

func kindOf(param *ir.Param) schema.Kind {
	if declared := schema.Named(param.Type.Text); declared != nil {
		return declared.Kind
	}
	return kindOfExpr(param.Default)
}

func kindOfExpr(e ir.Expr) schema.Kind {
	switch e := e.(type) {
	case *ir.Literal:
		switch e.Value.(type) {
		case float64:
			return schema.KindNumber
		case bool:
			return schema.KindBoolean
		}
	case *ir.Unary:
		if e.Op == "-" {
			return schema.KindNumber
		}
		return schema.KindBoolean
	case *ir.Binary:
		if strings.ContainsAny(e.Op.Text, "+-*/%") && (kindOfExpr(e.Left) == schema.KindNumber || kindOfExpr(e.Right) == schema.KindNumber) {
			return schema.KindNumber
		}
	case *ir.Apply:
		if builtin := schema.Functions.Named(e.Name.Text); builtin != nil && builtin.Result.Kind == schema.KindNumber {
			return schema.KindNumber
		}
	case *ir.List:
		return schema.KindList
	case *ir.Object:
		return schema.KindObject
	case *ir.Regex:
		return schema.KindRegex
	}
	return schema.KindString
}

var decimal = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`) })

// parseNumber takes a decimal comma too, except before three digits, where it may group thousands.
func parseNumber(text string) (float64, bool) {
	text = strings.Replace(text, "−", "-", 1)
	if whole, fraction, found := strings.Cut(text, ","); found && (len(fraction) != 3 || strings.Trim(whole, "+-0") == "") {
		text = whole + "." + fraction
	}
	if decimal().MatchString(text) {
		n, err := strconv.ParseFloat(text, 64)
		return n, err == nil
	}
	duration, err := time.ParseDuration(text)
	return float64(duration) / float64(time.Millisecond), err == nil
}

func parseBoolean(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "1":
		return true, true
	case "false", "no", "0":
		return false, true
	}
	return false, false
}
