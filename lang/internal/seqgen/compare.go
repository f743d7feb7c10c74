package seqgen

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// Diff says how two files, sequences, steps or expressions differ, apart from their places in a
// source and the fields that are named, such as "Duration". It is empty if they do not.
func Diff(want, got any, ignoredFields ...string) string {
	text := func(v any) []byte {
		var out bytes.Buffer
		dump(&out, reflect.ValueOf(v), "", ignoredFields)
		return out.Bytes()
	}
	return string(diff.Diff("want", text(want), "got", text(got)))
}

// dump writes a line for each value that is set. Comparing those takes linear time, where go-cmp
// doubles its work at each level of nested lists.
func dump(out *bytes.Buffer, v reflect.Value, indent string, ignored []string) {
	if !v.IsValid() {
		return
	}
	switch value := v.Interface().(type) {
	case *schema.Verb:
		fmt.Fprintf(out, "%s%s\n", indent, value.Name)
		return
	case string:
		fmt.Fprintf(out, "%s%s\n", indent, strings.ReplaceAll(strconv.Quote(value), `\n`, "\\n\n"+indent))
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		dump(out, v.Elem(), indent, ignored)
	case reflect.Slice:
		for i := range v.Len() {
			dump(out, v.Index(i), indent, ignored)
		}
	case reflect.Struct:
		fmt.Fprintf(out, "%s%s\n", indent, v.Type().Name())
		for i := range v.NumField() {
			if name, field := v.Type().Field(i).Name, v.Field(i); matters(name, field) && !slices.Contains(ignored, name) {
				fmt.Fprintf(out, "%s .%s\n", indent, name)
				dump(out, field, indent+"  ", ignored)
			}
		}
	default:
		fmt.Fprintf(out, "%s%v\n", indent, v)
	}
}

func matters(name string, field reflect.Value) bool {
	switch field.Interface().(type) {
	case diag.Span, ir.At, *diag.Source, *ir.File:
		return false
	}
	if field.Kind() == reflect.Slice && name != "Else" && name != "Teardown" {
		return field.Len() > 0
	}
	return field.Kind() == reflect.Struct || !field.IsZero()
}

// Scramble lays a correct file out as a careless person would, without changing what it means:
// with other indentation and spacing, more line breaks, and comments that belong to no step.
func Scramble(seed uint64, text string) string {
	random := rand.New(rand.NewPCG(seed, 0x5c7a)) //nolint:gosec // Tests must be repeatable.
	blank := func() string { return []string{"", "", " ", "   ", "\t", "\u00a0"}[random.IntN(6)] }
	var out strings.Builder
	var before syntax.Token
	brackets := 0
	for i, token := range syntax.Tokens(diag.NewSource("", text)) {
		gap := text[before.End():token.Start]
		breaks := strings.Count(gap, "\n")
		mayBreak := brackets > 0 && !token.Is(":") || before.Is(",") || before.Reserved && before.Is("and")
		switch {
		case breaks > 0 || mayBreak && random.IntN(6) == 0:
			if before.Kind != syntax.KindComment && random.IntN(8) == 0 {
				fmt.Fprintf(&out, " # note %d", i)
			}
			out.WriteString(blank() + strings.Repeat("\n", max(breaks, 1)))
			if (breaks > 1 || mayBreak) && random.IntN(6) == 0 {
				fmt.Fprintf(&out, "%s# aside %d\n\n\n", blank(), i)
			}
			out.WriteString(blank())
		case gap != "":
			out.WriteString(" " + blank())
		case token.Is(",") || token.Is(")") || token.Is(":") || before.Is("("):
			out.WriteString(blank())
		}
		out.WriteString(token.Text)
		if token.Kind == syntax.KindPunct {
			brackets += strings.Count("([{", token.Text) - strings.Count(")]}", token.Text)
		}
		before = token
	}
	return out.String()
}
