package jsgen

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/ir"
)

// Words that export writes in comments, and that import looks for.
const (
	// ExportedMark starts an exported file. Import reads such a file step for step.
	ExportedMark = "Exported by seq from "
	// NamesMark starts the line that lists the identifiers which are not spelled as their names are.
	NamesMark = "Names in seq: "
	// GuardsMark starts the line that lists the guards which fail the file's tests.
	GuardsMark  = "Guards: "
	SequenceTag = "@sequence"
	OutcomeTag  = "@outcome"
	LockTag     = "@lock"
	// FunctionTag marks a definition that is called with empty parentheses.
	FunctionTag = "@function"
	SecretMark  = "/* secret */"
)

// Module is one file of tests, or of what they call.
type Module struct {
	Writer
	*Export
	contents
	// Preamble is a statement that stands before the tests, or empty.
	Preamble string

	path  string
	names *names
	// support and packages hold the names that it imports from the support file, and from each package.
	support  map[string]bool
	packages map[string][]string
	// used holds the identifier of each block and definition that it calls or declares.
	used map[any]string
	// variables maps each identifier that stands for a variable to that variable's name.
	variables map[string]string
	refusals  []refusal
}

// NewModule starts an empty file.
func (e *Export) NewModule(path string) *Module {
	return &Module{
		Export: e, path: path, names: newNames(e.Dialect.Reserved),
		support: map[string]bool{}, packages: map[string][]string{}, used: map[any]string{}, variables: map[string]string{},
	}
}

// Use imports a name from the support file.
func (m *Module) Use(name string) Code {
	m.support[name] = true
	return Raw(name)
}

// Support calls a function of the support file.
func (m *Module) Support(name string, args ...Code) Code { return m.Use(name).call(args) }

// ImportFrom imports a name from a package.
func (m *Module) ImportFrom(pkg, name string) {
	if !slices.Contains(m.packages[pkg], name) {
		m.packages[pkg] = append(m.packages[pkg], name)
	}
}

// ident gives the identifier of a param or a local variable.
func (m *Module) ident(name string) string {
	ident := m.names.of(name, name)
	m.variables[ident] = name
	return ident
}

// FunctionName gives a block's identifier in this module, and imports it if need be.
func (m *Module) FunctionName(seq *ir.Sequence) string {
	m.used[seq] = m.names.of(seq, seq.Name.Text)
	return m.used[seq]
}

func (m *Module) definitionName(d *ir.Definition) string {
	m.used[d] = m.names.of(d, d.Name.Text)
	m.variables[m.used[d]] = d.Name.Text
	return m.used[d]
}

// annotation gives a type annotation, or nothing in plain JavaScript.
func (m *Module) annotation(typeName string) string {
	if m.Dialect.Typed {
		return ": " + typeName
	}
	return ""
}

// exportKeyword goes before a declaration that other files may import.
func (m *Module) exportKeyword() string {
	if len(m.Tests) == 0 {
		return "export "
	}
	return ""
}

func (m *Module) writeContents() {
	if m.Preamble != "" {
		m.Line(m.Preamble)
	}
	for _, d := range m.definitions {
		m.Blank()
		m.writeDefinition(d)
	}
	for _, seq := range m.Tests {
		m.Blank()
		m.writeTests(seq)
	}
	for _, seq := range m.functions {
		m.Blank()
		m.writeFunction(seq)
	}
}

func (m *Module) header() string {
	var head Writer
	head.Comment(ExportedMark + filepath.Base(m.Source.Source.Path) + ".")
	if pairs := m.renamed(); len(pairs) > 0 {
		head.Comment(NamesMark + strings.Join(pairs, ", ") + ".")
	}
	if guards := m.failingGuards(m.Source); len(guards) > 0 && len(m.Tests) > 0 {
		head.Comment(GuardsMark + strings.Join(guards, ", ") + ".")
	}
	return head.String()
}

// renamed says which identifiers stand for names that cannot be told from them.
func (m *Module) renamed() (pairs []string) {
	for ident, name := range m.variables {
		if ident != name {
			pairs = append(pairs, fmt.Sprintf("%s is %q", ident, name))
		}
	}
	for _, seq := range m.functions {
		if ident := m.used[seq]; KebabCase(ident) != seq.Name.Text {
			pairs = append(pairs, fmt.Sprintf("%s is %q", ident, seq.Name.Text))
		}
	}
	slices.Sort(pairs)
	return pairs
}

// Text gives the imports, and all that has been written.
func (m *Module) Text() string {
	var head Writer
	for _, pkg := range slices.Sorted(maps.Keys(m.packages)) {
		head.Import(m.packages[pkg], pkg)
	}
	head.Import(slices.Collect(maps.Keys(m.support)), m.pathTo(m.Dialect.SupportFile))
	imported := map[string][]string{}
	for key, ours := range m.used {
		if home := m.home[key]; home != m {
			theirs := home.used[key]
			imported[home.path] = append(imported[home.path], strings.TrimSuffix(theirs+" as "+ours, " as "+theirs))
		}
	}
	for _, other := range slices.Sorted(maps.Keys(imported)) {
		head.Import(imported[other], m.pathTo(other))
	}
	return strings.TrimPrefix(head.String()+"\n", "\n\n") + m.String()
}

// pathTo gives the specifier of another file of the export.
func (m *Module) pathTo(other string) string {
	rel, _ := filepath.Rel(path.Dir(m.path), other) // Both are relative to one folder.
	rel = filepath.ToSlash(rel)
	if !strings.HasPrefix(rel, "../") {
		rel = "./" + rel
	}
	return m.Dialect.Specifier(rel)
}

// folder spells where the paths in this module start from.
func (m *Module) folder() Code { return String(path.Dir(m.path)) }
