// Package playwright converts sequences to Playwright Test specs, and specs to sequences.
// Both directions read the tables of internal/table, so what export writes, import reads back.
package playwright

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/diag"
	"seq/lang/ir"
)

// The files that an export adds to those of the sequences.
const (
	SupportFile = table.SupportName + ".ts"
	SetUpFile   = table.SetUpName + ".ts"
	// ConfigFile is JavaScript, so that Playwright prefers a project's own playwright.config.ts.
	ConfigFile = "playwright.config.js"
)

// Export writes a spec for each file that holds roots, a module for each file whose blocks other files use,
// and the support file. With an error among the diagnostics, it gives no files.
func Export(roots []*ir.Sequence, options jsgen.Options) ([]jsgen.File, []diag.Diagnostic) {
	var runs *runFacts
	e := jsgen.NewExport(roots, options, jsgen.Dialect{
		Table: table.Steps, Typed: true, TestEnding: ".spec.ts", ModuleEnding: ".ts", SupportFile: SupportFile,
		Reserved:  jsgen.ReservedNames(supportText(), "route", "Page", "Locator"),
		Specifier: func(path string) string { return strings.TrimSuffix(path, ".ts") },
		NewTarget: func(f *jsgen.Func) jsgen.Target {
			isCalled := f.Program.IsCalled(f.Sequence)
			return &block{Func: f, runs: runs, unsettled: isCalled, acted: isCalled}
		},
	})
	runs = studyRuns(e.Program)
	files, found := e.Files()
	if diag.HasErrors(found) {
		return nil, found
	}
	if options.Before != nil {
		files = append(files, setUpFile(e))
	}
	return append(files, jsgen.File{Path: SupportFile, Text: supportText()}), found
}

// setUpFile is the global set-up that runs [suite] before.
func setUpFile(e *jsgen.Export) jsgen.File {
	m := e.NewModule(SetUpFile)
	m.Line("export default ", m.Support("beforeSuite", jsgen.Raw(m.FunctionName(e.Before))).Text, ";")
	return jsgen.File{Path: SetUpFile, Text: m.Text()}
}

// runFacts says of each block what else may happen in a test that runs it.
type runFacts struct {
	answersDialogs, changesPage, keepsFrames, readsClipboard, needsContextRoute jsgen.BlockSet
	// statedWaits adds up the pauses and timeouts that a block and its callees spell out, and locks lists what they hold.
	statedWaits func(*ir.Sequence) float64
	locks       func(*ir.Sequence) []string
}

func studyRuns(p *jsgen.Program) *runFacts {
	anyStep := func(test func(ir.Step) bool) jsgen.BlockSet { return p.SharingARunWith(jsgen.HavingAStep(test)) }
	anyExpr := func(test func(ir.Expr) bool) jsgen.BlockSet {
		return p.SharingARunWith(func(seq *ir.Sequence) bool {
			exprs := seq.Exprs()
			for _, d := range p.Links.Reached(exprs...) {
				exprs = append(exprs, d.Value)
			}
			return slices.ContainsFunc(exprs, func(e ir.Expr) bool { return ir.Contains(e, test) })
		})
	}
	return &runFacts{
		answersDialogs:    anyStep(answersDialog),
		needsContextRoute: anyStep(needsContextRoute),
		changesPage: anyStep(func(step ir.Step) bool {
			_, isOn := step.(*ir.On)
			return isOn
		}),
		keepsFrames: anyExpr(func(e ir.Expr) bool { return lastLink(e) == "frame" }),
		readsClipboard: anyExpr(func(e ir.Expr) bool {
			global, ok := e.(*ir.Global)
			return ok && global.Name == "clipboard"
		}),
		statedWaits: jsgen.Memoize(func(seq *ir.Sequence, waitsOf func(*ir.Sequence) float64) float64 {
			return statedWaits(seq, func(name ir.Name) float64 { return waitsOf(p.Callee(seq, name)) })
		}),
		locks: jsgen.Memoize(func(seq *ir.Sequence, locksOf func(*ir.Sequence) []string) (locks []string) {
			for _, lock := range seq.Locks {
				locks = append(locks, lock.Text)
			}
			for _, name := range seq.Calls() {
				for _, lock := range locksOf(p.Callee(seq, name)) {
					if !slices.Contains(locks, lock) {
						locks = append(locks, lock)
					}
				}
			}
			return locks
		}),
	}
}

func statedWaits(seq *ir.Sequence, ofCallee func(ir.Name) float64) (total float64) {
	for step := range ir.AllSteps(seq.Steps) {
		waits := []ir.Expr{step.Info().Options.Get("timeout"), step.Info().Options.Get("after")}
		switch step := step.(type) {
		case *ir.Call:
			waits = append(waits, step.Args.Get("ms"), step.Args.Get("timeoutMs"))
		case *ir.Run:
			total += ofCallee(step.Name)
		}
		for _, wait := range waits {
			ms, _ := ir.Number(wait)
			total += ms
		}
	}
	return min(total, table.RunLimit)
}
