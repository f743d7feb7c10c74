package convert

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// dataFile is a file that a sequence names by a relative path: its examples, an upload or a baseline.
type dataFile struct {
	// named is the path as written, and source where that leads.
	named, source string
	file          *ir.File
	span          diag.Span
}

func dataFiles(sequences ...*ir.Sequence) []dataFile {
	var found []dataFile
	for _, s := range sequences {
		for _, e := range PathArguments(s) {
			if named, ok := ir.Text(e); ok && named != "" && !filepath.IsAbs(named) {
				found = append(found, dataFile{named, filepath.Join(filepath.Dir(s.File.Source.Path), named), s.File, e.Where()})
			}
		}
	}
	return found
}

// PathArguments returns the expressions by which a sequence names files that it reads. Some may be nil.
func PathArguments(s *ir.Sequence) []ir.Expr {
	paths := []ir.Expr{s.Examples}
	for step := range ir.AllSteps(s.Steps, s.Teardown) {
		call, ok := step.(*ir.Call)
		if !ok || call.Verb == nil {
			continue
		}
		for _, arg := range call.Args {
			if param := call.Verb.Action.Params.Named(arg.Name.Text); param == nil || param.Use != schema.InputFile && param.Name != "baseline" {
				continue
			}
			if list, ok := arg.Value.(*ir.List); ok {
				paths = append(paths, list.Items...)
			} else {
				paths = append(paths, arg.Value)
			}
		}
	}
	return paths
}

// takeDataAlong adds a copy of each data file, at the place where the output that names it will look.
func (p *Plan) takeDataAlong() {
	sources := map[string]string{}
	for _, file := range p.outputs {
		sources[file.path] = file.path
	}
	for _, file := range p.outputs {
		for _, data := range dataFiles(file.holds...) {
			target := path.Join(path.Dir(file.path), filepath.ToSlash(data.named))
			if sources[target] == data.source {
				continue
			}
			text, err := readRegular(data.source)
			if err == nil && (sources[target] != "" || !filepath.IsLocal(target)) {
				err = errors.New("its place is taken, or lies outside the folder written to")
			}
			if err != nil {
				line := data.file.Source.Line(data.span.Start)
				p.Notes = append(p.Notes, fmt.Sprintf("%s:%d: %s was not copied: %v", data.file.Source.Path, line, diag.Quote(data.named), err))
				continue
			}
			sources[target] = data.source
			p.outputs = append(p.outputs, output{path: target, text: text, role: companion})
		}
	}
}

// readRegular reads a file, but no pipe or device, which might never end.
func readRegular(path string) ([]byte, error) {
	if !fileio.IsFile(path) {
		return nil, errors.New("there is no such file")
	}
	return os.ReadFile(path)
}
