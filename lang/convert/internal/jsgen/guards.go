package jsgen

import (
	"cmp"
	"slices"
	"strings"

	"seq/lang/ir"
)

// The guards of seq.toml. Export writes a check only where one would fail a run.
const (
	errorPage      = "errorPage"
	nearMiss       = "nearMiss"
	nothingChecked = "nothingChecked"
	requestStatus  = "requestStatus"
)

// GuardNames lists the guards.
var GuardNames = []string{errorPage, nearMiss, nothingChecked, requestStatus}

// guards is what the guards and the rules for addresses need to know of a whole program.
type guards struct {
	// mayCheckNothing holds the tests that could pass without running any of their expectations.
	mayCheckNothing BlockSet
	// notesChecks holds the blocks that may run in one of those.
	notesChecks BlockSet
	// hasStart and namesOrigin hold the blocks in whose runs there is a `start`, or an address with its origin.
	hasStart, namesOrigin BlockSet
	// acts holds the blocks in whose runs a page gets input.
	acts BlockSet
	// sites holds each test's own site, and movable those of all.
	sites   map[*ir.Sequence]string
	movable map[string]bool
	// hasSecrets holds the blocks in whose runs there is a secret.
	hasSecrets BlockSet
	matched    bitSets
}

// everySite is the own site of a foreign file, all of whose origins a base URL replaces.
const everySite = "*"

func (e *Export) failingGuards(file *ir.File) []string {
	set := e.Config.Guards
	levels := map[string]string{
		errorPage: set.ErrorPage, nearMiss: set.NearMiss, nothingChecked: set.NothingChecked, requestStatus: set.RequestStatus,
	}
	return slices.DeleteFunc(slices.Clone(GuardNames), func(name string) bool {
		return file.Foreign || cmp.Or(levels[name], "fail") != "fail"
	})
}

func (f *Func) fails(guard string) bool {
	return slices.Contains(f.failingGuards(f.Sequence.File), guard)
}

func (e *Export) planGuards() {
	p := e.Program
	mayCheck, mustCheck := Memoize(p.mayCheck), Memoize(p.mustCheck)
	e.mayCheckNothing = func(seq *ir.Sequence) bool {
		return p.isRoot[seq] && slices.Contains(e.failingGuards(seq.File), nothingChecked) && mayCheck(seq) && !mustCheck(seq)
	}
	e.notesChecks = p.SharingARunWith(e.mayCheckNothing)
	e.acts = p.SharingARunWith(HavingAStep(isAction))
	e.hasStart = p.SharingARunWith(func(seq *ir.Sequence) bool { return seq.Start != nil })
	e.hasSecrets = p.SharingARunWith(func(seq *ir.Sequence) bool {
		return slices.ContainsFunc(seq.Params, func(param *ir.Param) bool { return param.Secret })
	})
	e.namesOrigin = p.SharingARunWith(func(seq *ir.Sequence) bool {
		return slices.ContainsFunc(seq.Exprs(), func(e ir.Expr) bool {
			return ir.Contains(e, func(e ir.Expr) bool { return ir.WrittenOrigin(e) != "" })
		})
	})
	e.matched = p.matchedKeys()
	e.sites, e.movable = map[*ir.Sequence]string{}, map[string]bool{}
	for seq := range p.isRoot {
		if e.namesOrigin(seq) {
			e.sites[seq] = e.ownSite(seq)
			e.movable[strings.ToLower(e.sites[seq])] = true
		}
	}
}

// ownSite gives the origin that another base URL replaces in a test, or "".
func (e *Export) ownSite(seq *ir.Sequence) string {
	if seq.File.Foreign {
		return everySite
	}
	if workspace := ir.WrittenOrigin(&ir.Literal{Value: cmp.Or(e.Config.BaseURL, e.Config.Server.URL)}); workspace != "" {
		return workspace
	}
	return ir.SitesOf(e.Resolver, seq).Own
}

// mayCheck reports whether a block's steps, or those of what they run, hold an expectation.
func (p *Program) mayCheck(seq *ir.Sequence, mayCheck func(*ir.Sequence) bool) bool {
	for step := range ir.AllSteps(seq.Steps) {
		run, isRun := step.(*ir.Run)
		if ir.IsExpectation(step) || isRun && mayCheck(p.Callee(seq, run.Name)) {
			return true
		}
	}
	return false
}

// mustCheck reports whether every way through a block's steps passes an expectation.
func (p *Program) mustCheck(seq *ir.Sequence, mustCheck func(*ir.Sequence) bool) bool {
	var inBlock func(steps []ir.Step) bool
	inBlock = func(steps []ir.Step) bool {
		for _, step := range steps {
			checks := ir.IsExpectation(step)
			switch s := step.(type) {
			case *ir.Run:
				checks = mustCheck(p.Callee(seq, s.Name))
			case *ir.On:
				checks = inBlock(s.Body)
			case *ir.If:
				checks = inBlock(s.Then) && inBlock(s.Else)
			}
			if checks || jumpsOut([]ir.Step{step}) {
				return checks
			}
		}
		return false
	}
	return inBlock(seq.Steps)
}

// declareGuards writes what the checks of one test need to know.
func (f *Func) declareGuards() {
	if site := f.sites[f.Sequence]; site != "" {
		f.Statement(f.Support("ownSite", String(site)))
	}
	if f.mayCheckNothing(f.Sequence) {
		f.Statement(f.Support("requireCheck"))
	}
}

// expectStatus holds the response that code gives to a status or, without one but guarded, to below 400.
func (f *Func) expectStatus(code Code, status ir.Expr, guarded bool) Code {
	switch {
	case status != nil:
		return f.Support("expectStatus", code, f.Expr(status))
	case guarded:
		return f.Support("expectStatus", code)
	}
	return code
}

// statusActions take a `status` that export checks around their code.
var statusActions = []string{"navigate.goto", "navigate.reload", "tab.create", "request"}

// guarded adds to the code of a call the check that its guard makes.
func (f *Func) guarded(s *ir.Call, code Code) Code {
	kept := s.SaveAs.Text != ""
	switch s.Verb.Action.FullName() {
	case "navigate.goto", "navigate.reload":
		return f.expectStatus(code, s.Args.Get("status"), f.fails(errorPage))
	case "tab.create":
		return f.expectStatus(code, s.Args.Get("status"), f.fails(errorPage) && s.Args.Get("url") != nil)
	case "request":
		return f.expectStatus(code, s.Args.Get("status"), f.fails(requestStatus) && !kept)
	case "navigate.back", "navigate.forward":
		if f.fails(errorPage) {
			return Await(f.Support("expectMove", Page, Arrow("", code)))
		}
	case "audit", "content.verify":
		if !kept && !f.Sequence.File.Foreign {
			return f.Support("expectNoFindings", code)
		}
	}
	return code
}

// address spells one that is opened or requested. Beside a `start`, a relative one is resolved against that.
func (f *Func) address(e ir.Expr) Code {
	_, isText := ir.Text(e)
	_, isTemplate := e.(*ir.Template)
	if (isText || isTemplate) && f.hasStart(f.Sequence) && e != f.Sequence.Start && ir.WrittenOrigin(e) == "" {
		return f.Support("address", f.Expr(e))
	}
	return f.Moved(e)
}

// Moved spells a value in which the texts that begin with the test's own site follow the base URL.
func (f *Func) Moved(e ir.Expr) Code {
	switch e := e.(type) {
	case *ir.List:
		items := make([]Code, len(e.Items))
		for i, item := range e.Items {
			items[i] = f.Moved(item)
		}
		return Array(items...)
	case *ir.Object:
		return Object(f.movedEntries(e.Fields)...)
	}
	if f.mayMove(e) {
		return f.Support("address", f.Expr(e))
	}
	return f.Expr(e)
}

// mayMove reports whether an expression begins with the own site of a test.
func (f *Func) mayMove(e ir.Expr) bool {
	origin := strings.ToLower(ir.WrittenOrigin(e))
	return origin != "" && (f.movable[origin] || f.movable[everySite])
}

func (f *Func) movedEntries(args ir.Args) []Entry {
	entries := make([]Entry, len(args))
	for i, arg := range args {
		entries[i] = Entry{arg.Name.Text, f.Moved(arg.Value)}
	}
	return entries
}
