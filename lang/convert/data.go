package convert

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// dataFile is a file that a sequence names by a relative path: its examples, an upload, a baseline, a script or a module.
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
				found = append(found, dataFile{named, beside(s.File, named), s.File, e.Where()})
			}
		}
	}
	return found
}

// PathArguments returns the expressions by which a sequence names files that it reads. Some may be nil.
func PathArguments(s *ir.Sequence) []ir.Expr {
	paths := []ir.Expr{s.Examples}
	for step := range ir.AllSteps(s.Steps, s.Teardown) {
		if call, ok := step.(*ir.Call); ok && call.Verb != nil {
			paths = append(paths, filesOfCall(s.File, call)...)
		}
	}
	for _, whole := range s.Exprs() {
		ir.Inspect(whole, func(e ir.Expr) bool {
			switch e := e.(type) {
			case *ir.Apply:
				if e.Name.Text == "readFile" {
					paths = append(paths, e.Args.Get("path"))
				}
			case *ir.NodeJS:
				paths = append(paths, modulesOf(s.File, e)...)
			}
			return true
		})
	}
	return paths
}

func itemsOf(e ir.Expr) []ir.Expr {
	if list, ok := e.(*ir.List); ok {
		return list.Items
	}
	return []ir.Expr{e}
}

func filesOfCall(from *ir.File, call *ir.Call) (paths []ir.Expr) {
	for _, arg := range call.Args {
		switch param := call.Verb.Action.Params.Named(arg.Name.Text); {
		case param == nil:
		case param.Name == "har":
			paths = append(append(paths, arg.Value), bodiesOfHAR(from, arg.Value)...)
		case param.Use == schema.InputFile || param.Name == "baseline":
			paths = append(paths, itemsOf(arg.Value)...)
		case param.Name == "multipart":
			ir.Inspect(arg.Value, func(e ir.Expr) bool {
				if part, ok := e.(*ir.Object); ok && e != arg.Value {
					paths = append(paths, part.Fields.Get("file"))
				}
				return true
			})
		case call.Verb.Name == "exec" && param.Name == "command":
			// A word that names a file is taken for a script, or for its input.
			folder, _ := ir.Text(call.Args.Get("cwd"))
			for _, word := range itemsOf(arg.Value) {
				text, _ := ir.Text(word)
				if named := path.Join(folder, text); !filepath.IsAbs(text) && fileio.IsFile(beside(from, named)) {
					paths = append(paths, pathAt(word, named))
				}
			}
		}
	}
	return paths
}

func beside(file *ir.File, named string) string {
	return filepath.Join(filepath.Dir(file.Source.Path), named)
}

func pathAt(e ir.Expr, named string) ir.Expr {
	return &ir.Literal{At: ir.At{Span: e.Where()}, Value: named}
}

var bodyFile = regexp.MustCompile(`"_file":\s*"([\w.-]+)"`)

// bodiesOfHAR lists the files beside a HAR in which Playwright has kept its bodies.
func bodiesOfHAR(from *ir.File, har ir.Expr) (paths []ir.Expr) {
	named, _ := ir.Text(har)
	text, _ := readRegular(beside(from, named)) // Copying it reports the error.
	for _, match := range bodyFile.FindAllSubmatch(text, -1) {
		paths = append(paths, pathAt(har, path.Join(path.Dir(named), string(match[1]))))
	}
	return paths
}

var relativeImport = regexp.MustCompile(`\b(?:import|require|from)\s*\(?\s*['"](\.\.?/[^'"]*)['"]`)

// modulesOf lists the project's modules that some code imports by relative paths, and those that they import in turn.
func modulesOf(from *ir.File, code *ir.NodeJS) (paths []ir.Expr) {
	var found []string
	var search func(folder, text string)
	search = func(folder, text string) {
		for _, match := range relativeImport.FindAllStringSubmatch(text, -1) {
			if named := moduleFile(from, path.Join(folder, match[1])); named != "" && !slices.Contains(found, named) {
				found, paths = append(found, named), append(paths, pathAt(code, named))
				inner, _ := os.ReadFile(beside(from, named)) // Copying it reports the error.
				search(path.Dir(named), string(inner))
			}
		}
	}
	for _, part := range code.Parts {
		search(".", part.Text)
	}
	return paths
}

// moduleFile gives the file that a specifier means, or "".
func moduleFile(from *ir.File, specifier string) string {
	for _, stem := range []string{specifier, strings.TrimSuffix(specifier, ".js"), specifier + "/index"} {
		for _, ending := range []string{"", ".ts", ".tsx", ".js", ".mjs", ".cjs", ".json"} {
			if fileio.IsFile(beside(from, stem+ending)) {
				return stem + ending
			}
		}
	}
	return ""
}

// passedFiles lists the files that helpers get as params. Their paths count from the helper's folder.
func (p *Plan) passedFiles(helpers []*ir.Sequence) (found []dataFile) {
	for _, helper := range helpers {
		for _, e := range PathArguments(helper) {
			for _, passed := range p.valuesOfParam(helper, e, map[*ir.Param]bool{}) {
				if named, ok := ir.Text(passed); ok && named != "" && !filepath.IsAbs(named) {
					found = append(found, dataFile{named, beside(helper.File, named), helper.File, e.Where()})
				}
			}
		}
	}
	return found
}

// valuesOfParam gives what the calls of a helper pass, item by item, if an expression is one of its params.
func (p *Plan) valuesOfParam(helper *ir.Sequence, e ir.Expr, seen map[*ir.Param]bool) []ir.Expr {
	v, ok := e.(*ir.Var)
	if !ok || helper.Param(v.Name) == nil || seen[helper.Param(v.Name)] {
		return nil
	}
	seen[helper.Param(v.Name)] = true
	values := slices.Clone(itemsOf(helper.Param(v.Name).Default))
	for _, file := range p.outputs {
		for _, caller := range file.holds {
			for step := range ir.AllSteps(caller.Steps, caller.Teardown) {
				if run, ok := step.(*ir.Run); ok && run.Name.Text == helper.Name.Text {
					values = slices.Concat(values, itemsOf(run.Args.Get(v.Name)), p.valuesOfParam(caller, run.Args.Get(v.Name), seen))
				}
			}
		}
	}
	return values
}

// takeDataAlong adds a copy of each data file, at the place where the output that names it will look.
func (p *Plan) takeDataAlong() {
	sources := map[string]string{}
	for _, file := range p.outputs {
		sources[file.path] = file.path
	}
	for _, file := range p.outputs {
		for _, data := range append(dataFiles(file.holds...), p.passedFiles(file.holds)...) {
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
				note := fmt.Sprintf("%s:%d: %s was not copied: %v", data.file.Source.Path, line, diag.Quote(data.named), err)
				if !slices.Contains(p.Notes, note) {
					p.Notes = append(p.Notes, note)
				}
				continue
			}
			sources[target] = data.source
			p.outputs = append(p.outputs, output{path: target, text: text, role: companion, executable: isExecutable(data.source)})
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

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o100 != 0
}
