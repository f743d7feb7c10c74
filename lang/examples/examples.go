// Package examples gives the rows of a sequence's `examples`, whether they are written in place
// or kept in a CSV or JSON file.
package examples

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// The codes of this package's diagnostics, which lang/check explains.
const (
	codeInvalid     diag.Code = "invalid-examples"
	codeMissingFile diag.Code = "missing-file"
)

// Path returns the file that a path in a sequence names: it counts from the sequence's folder.
func Path(file *ir.File, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file.Source.Path), path)
}

// Rows returns one object for each run, or nil if the sequence has no `examples`. A data file's
// values become literals of their params' types, and stand at the span of its path.
// Every field names a param, and there is at least one row, unless a diagnostic says otherwise.
func Rows(sequence *ir.Sequence) ([]*ir.Object, []diag.Diagnostic) {
	if _, bad := sequence.Examples.(*ir.BadExpr); bad || sequence.Examples == nil {
		return nil, nil
	}
	r := &reader{sequence: sequence, at: ir.At{Span: sequence.Examples.Where()}}
	if list, ok := sequence.Examples.(*ir.List); ok {
		r.readList(list)
	} else if path, ok := ir.Text(sequence.Examples); ok {
		r.readFile(path)
	} else {
		r.report(r.at.Span, "`examples` takes a list of objects, or the path of a CSV or JSON file")
	}
	if len(r.rows) == 0 && len(r.diagnostics) == 0 {
		r.report(r.at.Span, "`examples` is empty, so the sequence would never run").Advice = "Add a row, or remove the declaration."
	}
	return r.rows, r.diagnostics
}

type reader struct {
	sequence *ir.Sequence
	at       ir.At
	// data is the data file, if there is one.
	data        *diag.Source
	rows        []*ir.Object
	diagnostics []diag.Diagnostic
}

func (r *reader) readList(list *ir.List) {
	// A mistake that each row repeats is told once.
	told, toldShape := map[string]bool{}, false
	for _, item := range list.Items {
		switch row := item.(type) {
		case *ir.BadExpr:
			r.rows = append(r.rows, &ir.Object{At: row.At})
		case *ir.Object:
			r.rows = append(r.rows, row)
			for _, field := range row.Fields {
				if r.sequence.Param(field.Name.Text) == nil && !told[field.Name.Text] {
					told[field.Name.Text] = true
					r.report(field.Name.Span, r.noSuchParam("field", field.Name.Text)).Advice = "Declare it with `param`."
				}
			}
		default:
			if !toldShape {
				r.report(item.Where(), "each row of `examples` is an object, such as {name: \"Ada\"}")
			}
			toldShape = true
		}
	}
}

func (r *reader) readFile(name string) {
	path := Path(r.sequence.File, name)
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		r.diagnostics = append(r.diagnostics, Missing(r.sequence.File, name, r.at.Span))
		return
	} else if err == nil && !info.Mode().IsRegular() {
		r.report(r.at.Span, diag.Quote(name)+" is not a file")
		return
	}
	var err error
	r.data, _, err = fileio.ReadSource(path)
	switch {
	case err != nil:
		r.report(r.at.Span, "cannot read "+err.Error())
	case fileio.IsJSON(name):
		r.readJSON()
	default:
		r.readCSV()
	}
}

// Missing returns the diagnostic for a path at span that names no file.
func Missing(file *ir.File, name string, span diag.Span) diag.Diagnostic {
	path := Path(file, name)
	entries, _ := os.ReadDir(filepath.Dir(path))
	var neighbours []string
	for _, entry := range entries {
		neighbours = append(neighbours, entry.Name())
	}
	return diag.Diagnostic{
		Source: file.Source, Span: span, Severity: diag.Error, Code: codeMissingFile,
		Message: "the file " + diag.Quote(name) + " does not exist" + diag.DidYouMean(filepath.Base(path), neighbours),
		Advice:  "A path counts from the folder of this file, so it means " + path + ".",
	}
}

func (r *reader) paramNames() []string {
	names := make([]string, len(r.sequence.Params))
	for i, param := range r.sequence.Params {
		names[i] = param.Name.Text
	}
	return names
}

func (r *reader) noSuchParam(what, name string) string {
	hint := diag.DidYouMean(name, r.paramNames())
	return fmt.Sprintf("the %s %s is no param of %s%s", what, diag.Quote(name), diag.Quote(r.sequence.Name.Text), hint)
}

func (r *reader) report(span diag.Span, message string) *diag.Diagnostic {
	r.diagnostics = append(r.diagnostics, diag.Diagnostic{
		Source: r.sequence.File.Source, Span: span, Severity: diag.Error, Code: codeInvalid, Message: message,
	})
	return &r.diagnostics[len(r.diagnostics)-1]
}

// reportInData blames the declaration, and names the data file's line without showing it: it may hold secrets.
func (r *reader) reportInData(line int, message string) {
	const most = 20
	if len(r.diagnostics) < most {
		r.report(r.at.Span, fmt.Sprintf("%s, line %d: %s", filepath.Base(r.data.Path), line, message))
	}
}

func (r *reader) field(name string, value ir.Expr) ir.Arg {
	return ir.Arg{Name: ir.Name{Text: name, Span: r.at.Span}, Value: value}
}
