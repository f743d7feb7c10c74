// Package script parses TypeScript and JavaScript without running it. esbuild turns a file into
// plain CommonJS, which goja can parse, and its source map leads from each node back to the file.
package script

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"seq/lang/diag"
)

// Script is one parsed file.
type Script struct {
	Source *diag.Source
	Body   []ast.Statement
	// code is what esbuild made of it.
	code   *diag.Source
	places *sourcemap.Consumer
}

// Error is a file that cannot be parsed.
type Error struct {
	Span    diag.Span
	Message string
}

func (e *Error) Error() string { return e.Message }

// deepestNesting keeps the parsers, which recurse, within their stacks.
const deepestNesting = 500

var loaders = map[string]api.Loader{
	".js": api.LoaderJSX, ".jsx": api.LoaderJSX, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS, ".tsx": api.LoaderTSX,
}

// Parse reads a module. A .json file, which may hold comments, exports its value. The error is an *Error.
func Parse(src *diag.Source) (*Script, error) {
	text, extension := src.Text, strings.ToLower(filepath.Ext(src.Path))
	if extension == ".json" {
		text = "module.exports = " + text
	}
	if at, deep := tooDeep(text); deep {
		return nil, &Error{diag.Span{Start: at, End: at + 1}, fmt.Sprintf("brackets are nested more than %d deep", deepestNesting)}
	}
	loader, known := loaders[extension]
	if !known {
		loader = api.LoaderTS
	}
	result := api.Transform(text, api.TransformOptions{
		Loader: loader, Format: api.FormatCommonJS, Target: api.ES2022,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
		Supported: map[string]bool{"dynamic-import": false}, LegalComments: api.LegalCommentsNone,
		Define: map[string]string{
			"import.meta.dirname": "__dirname", "import.meta.url": "__filename", "import.meta.filename": "__filename",
		},
		TsconfigRaw: `{"compilerOptions": {"useDefineForClassFields": false, "experimentalDecorators": true}}`,
	})
	if len(result.Errors) > 0 {
		return nil, syntaxError(src, result.Errors[0])
	}
	s := &Script{Source: src, code: diag.NewSource(src.Path, string(result.Code))}
	program, err := parser.ParseFile(nil, src.Path, s.code.Text, parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, &Error{Message: "it uses syntax that import cannot parse: " + err.Error()}
	}
	s.Body = program.Body
	s.places, _ = sourcemap.Parse("", result.Map) // A file without code has no map, and no node to look up.
	return s, nil
}

func tooDeep(text string) (offset int, deep bool) {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			depth++
			if depth > deepestNesting {
				return i, true
			}
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return 0, false
}

func syntaxError(src *diag.Source, message api.Message) *Error {
	failure := &Error{Message: message.Text}
	if strings.HasPrefix(message.Text, "Top-level await") {
		failure.Message = "`await` outside a function is not supported"
	}
	if at := message.Location; at != nil {
		start := min(src.LineSpan(at.Line).Start+at.Column, len(src.Text))
		failure.Span = diag.Span{Start: start, End: min(start+at.Length, len(src.Text))}
	}
	return failure
}

// Code gives the JavaScript of a node, without types. Only a function's or a block's is sure to be whole.
func (s *Script) Code(node ast.Node) string {
	switch node := node.(type) {
	case *ast.FunctionLiteral:
		return node.Source
	case *ast.ArrowFunctionLiteral:
		return node.Source
	}
	return s.code.Slice(diag.Span{Start: int(node.Idx0()) - 1, End: int(node.Idx1()) - 1})
}

// Mentions reports whether the file's JavaScript holds a match of the pattern.
func (s *Script) Mentions(pattern *regexp.Regexp) bool { return pattern.MatchString(s.code.Text) }

// Offset gives the place in the file at which a node starts.
func (s *Script) Offset(node ast.Node) int {
	if s.places == nil {
		return 0
	}
	generated := int(node.Idx0()) - 1
	line := s.code.Line(generated)
	before := s.code.Slice(diag.Span{Start: s.code.LineSpan(line).Start, End: generated})
	if strings.HasPrefix(s.code.Text[min(len(s.code.Text), max(generated, 0)):], callWithoutThis) {
		before += callWithoutThis
	}
	_, _, line, column, ok := s.places.Source(line, len(utf16.Encode([]rune(before))))
	if !ok {
		return 0
	}
	span := s.Source.LineSpan(line)
	for i, r := range s.Source.Slice(span) {
		if column <= 0 {
			return span.Start + i
		}
		column -= utf16.RuneLen(r)
	}
	return span.End
}

// callWithoutThis starts the call of an imported function, `(0, module.name)(…)`. It has no place in the file.
const callWithoutThis = "0, "

var identifier = regexp.MustCompile(`^[\p{L}\p{N}_$]+`)

// Name gives an identifier as the file spells it. esbuild numbers those that hide another.
func (s *Script) Name(id *ast.Identifier) string {
	name := id.Name.String()
	if last := name[len(name)-1]; last < '0' || last > '9' {
		return name
	}
	if written := identifier.FindString(s.Source.Text[s.Offset(id):]); written != "" && strings.HasPrefix(name, written) {
		return written
	}
	return name
}

// Walk calls visit for node and, wherever that returns true, for the nodes inside.
func Walk(node ast.Node, visit func(ast.Node) bool) { walk(reflect.ValueOf(node), visit) }

func walk(v reflect.Value, visit func(ast.Node) bool) {
	switch v.Kind() {
	case reflect.Interface:
		walk(v.Elem(), visit)
	case reflect.Pointer:
		if node, ok := v.Interface().(ast.Node); !v.IsNil() && (!ok || visit(node)) {
			walk(v.Elem(), visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && field.Name != "DeclarationList" {
				walk(v.Field(i), visit)
			}
		}
	}
}

var longhand = regexp.MustCompile(`[{,]\s*([\p{L}\p{N}_$]+): $`)

// AsWritten is Code for a function, whose own variables have the names that the file gives them.
func (s *Script) AsWritten(function ast.Node, isOwn func(name string) bool) string {
	return s.respelled(function, isOwn, nil)
}

// respelled is AsWritten, with other spellings for some names.
func (s *Script) respelled(function ast.Node, isOwn func(name string) bool, others map[string]string) string {
	code, start := s.Code(function), int(function.Idx0())-1
	written := map[string]string{}
	var uses []*ast.Identifier
	Walk(function, func(node ast.Node) bool {
		if id, ok := node.(*ast.Identifier); ok {
			name := id.Name.String()
			if plain := s.Name(id); plain != name && isOwn(name) && strings.Trim(name[len(plain):], "0123456789") == "" {
				written[name] = plain
			}
			uses = append(uses, id)
		}
		return true
	})
	maps.Copy(written, others)
	if len(written) == 0 || !strings.HasPrefix(s.code.Text[start:], code) {
		return code
	}
	slices.SortFunc(uses, func(a, b *ast.Identifier) int { return int(b.Idx - a.Idx) })
	for _, id := range slices.CompactFunc(uses, func(a, b *ast.Identifier) bool { return a.Idx == b.Idx }) {
		if plain := written[id.Name.String()]; plain != "" {
			before, after := code[:int(id.Idx)-1-start], code[int(id.Idx)-1-start+len(id.Name.String()):]
			isWhole := strings.HasPrefix(after, ",") || strings.HasPrefix(strings.TrimSpace(after), "}")
			if key := longhand.FindStringSubmatch(before); key != nil && key[1] == plain && isWhole {
				before = strings.TrimSuffix(before, plain+": ")
			}
			code = before + plain + after
		}
	}
	return code
}
