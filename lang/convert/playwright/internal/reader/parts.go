// Package reader turns Playwright specs into sequences, without running them.
//
// It walks the code as an interpreter would, but knows only what the code itself says. What is
// settled before a test runs (modules, classes, fixtures, loops over literal data) it works out.
// What depends on the page becomes an ir.Expr, and what acts on the page becomes a step.
// A statement that it cannot follow becomes a `fail` step, so that no check is ever lost.
//
// It has three layers, and a file's name starts with that of its part:
//
//   - The writer (writer, value) holds the state and writes steps.
//   - The evaluator (eval) embeds the writer, and works out expressions.
//   - Each of the other parts embeds the evaluator, and reads one side of JavaScript or of Playwright.
//
// A part calls the layers under it directly, and any other part by its name in parts. Package output finishes the result.
package reader

import (
	"github.com/dop251/goja/ast"

	"seq/lang/check"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// The codes of import's findings.
const (
	CodeUnreadable diag.Code = "unreadable-code"
	CodeSyntax     diag.Code = "script-syntax"
)

// parts holds the readers, which call each other as code and Playwright's API nest.
type parts struct {
	js          *evaluator
	flow        *flowReader
	library     *libraryReader
	loader      *loader
	helpers     *helperWriter
	definitions *definitionWriter
	locators    *locatorReader
	pages       *pageReader
	expects     *expectReader
	events      *eventReader
	network     *networkReader
	fixtures    *fixtureReader
	suite       *suiteReader
	configs     *configReader
	exports     *exportReader
}

// newReader puts the parts together, and gives the one that reading starts from.
func newReader(registry *schema.Registry) *suiteReader {
	w := &writer{
		registry: registry, typer: check.NewTyper(nil), config: &config{}, facts: map[ir.Expr]*fact{},
		owners: map[string]any{}, unnumbered: map[string]string{}, numbered: map[string]*helper{},
		unneeded: map[ir.Step]bool{}, misses: map[ir.Step]*miss{},
	}
	js := &evaluator{writer: w, optionals: map[*ast.Optional]value{}, promising: map[ast.Node]bool{}}
	w.parts = parts{
		js:      js,
		flow:    &flowReader{evaluator: js, seen: map[ast.Node]bool{}},
		library: &libraryReader{evaluator: js, stateful: map[*ir.Regex]bool{}},
		loader:  &loader{evaluator: js, modules: map[string]*module{}},
		helpers: &helperWriter{evaluator: js, alwaysHelper: map[ast.Node]bool{}, worthHelper: map[ast.Node]bool{}},
		definitions: &definitionWriter{
			evaluator: js, uses: map[ir.Expr]ir.Expr{}, buildsNoText: map[ast.Node]bool{}, scripts: map[string]string{},
		},
		locators: &locatorReader{evaluator: js},
		pages:    &pageReader{evaluator: js},
		expects:  &expectReader{evaluator: js, matchers: map[string]value{}},
		events:   &eventReader{evaluator: js},
		network:  &networkReader{evaluator: js},
		fixtures: &fixtureReader{evaluator: js, savers: map[string]*ir.Sequence{}},
		suite:    &suiteReader{evaluator: js, groups: map[*ir.Sequence][]string{}},
		configs:  &configReader{evaluator: js, unusedKeys: map[string]bool{}, usedOptions: map[string]bool{}},
		exports:  &exportReader{evaluator: js, exportedDefinitions: map[ast.Node]*definition{}},
	}
	return w.suite
}
