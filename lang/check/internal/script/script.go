// Package script finds syntax errors in the JavaScript that a sequence runs in a page.
package script

import (
	"slices"
	"strings"

	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"

	"seq/lang/diag"
)

// Problem is the first syntax error of a script.
type Problem struct {
	Span           diag.Span
	Reason, Advice string
}

// Both parsers recurse, so what is larger or deeper than this is left to the browser.
const (
	maxSize  = 32 << 10
	maxDepth = 200
)

// Check returns the first syntax error, or nil. goja's parser is quick, but rejects things that
// browsers accept, such as `await` at the top level; so esbuild's has the last word on what it rejects.
func Check(code string) *Problem {
	if len(code) > maxSize || depth(code) > maxDepth || quickParse(code) {
		return nil
	}
	result := api.Transform(code, api.TransformOptions{Loader: api.LoaderJS, LogLevel: api.LogLevelSilent})
	for _, message := range result.Errors {
		if message.Location != nil && !onlyInModules(message) {
			return problemOf(code, message)
		}
	}
	return nil
}

func quickParse(code string) (valid bool) {
	// A parser that gives way has only failed to say yes.
	defer func() { _ = recover() }()
	_, err := parser.ParseFile(nil, "", code, 0, parser.WithDisableSourceMaps)
	return err == nil
}

// onlyInModules knows the errors that come of esbuild taking a script with `await` for a module.
func onlyInModules(message api.Message) bool {
	return slices.ContainsFunc(message.Notes, func(note api.Note) bool { return strings.Contains(note.Text, "ECMAScript module") })
}

func depth(code string) int {
	open, deepest := 0, 0
	for i := range len(code) {
		switch code[i] {
		case '(', '[', '{':
			open++
			deepest = max(deepest, open)
		case ')', ']', '}':
			open = max(open-1, 0)
		}
	}
	return deepest
}

func problemOf(code string, message api.Message) *Problem {
	at := message.Location
	start := min(diag.NewSource("", code).LineSpan(at.Line).Start+at.Column, len(code))
	problem := &Problem{Span: diag.Span{Start: start, End: min(start+at.Length, len(code))}}
	problem.Reason = strings.ReplaceAll(strings.ToLower(message.Text[:1])+message.Text[1:], "end of file", "the end of the script")
	if last := len(strings.TrimRight(code, " \t\r\n")); start > last {
		problem.Span = diag.Span{Start: last, End: last}
	}
	if strings.HasPrefix(strings.TrimSpace(code), "{") && quickParse("("+code+"\n)") {
		problem.Advice = "At the start of a script, `{` opens a block. Put an object between ( and )."
	}
	return problem
}
