package workspace

import (
	"maps"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

const codeChromiumOnly diag.Code = "chromium-only"

// Takes reports whether a sequence runs in the project, by its tags.
func (p *Project) Takes(sequence *ir.Sequence) bool {
	has := func(tag string) bool {
		return slices.ContainsFunc(sequence.Tags, func(own ir.Name) bool { return FoldTag(own.Text) == FoldTag(tag) })
	}
	return (len(p.Tags) == 0 || slices.ContainsFunc(p.Tags, has)) && !slices.ContainsFunc(p.NotTags, has)
}

// UsesFirefox reports whether the settings, or those of any project, name it.
func (c *Config) UsesFirefox() bool {
	return c.Engine == schema.Firefox || slices.ContainsFunc(c.Projects, func(p Project) bool { return p.Config.UsesFirefox() })
}

func (c *Config) runsInFirefox(sequence *ir.Sequence) bool {
	if len(c.Projects) == 0 {
		return c.Engine == schema.Firefox
	}
	return slices.ContainsFunc(c.Projects, func(p Project) bool { return p.Config.Engine == schema.Firefox && p.Takes(sequence) })
}

// checkEngines reports what Firefox cannot do, of all that the selection's workspaces would run in it.
func (l *Loader) checkEngines(s *Selection) []diag.Diagnostic {
	var roots []*ir.Sequence
	for _, sequence := range s.Sequences() {
		if l.owner(sequence.File).Workspace.Config.runsInFirefox(sequence) {
			roots = append(roots, sequence)
		}
	}
	return l.ChromiumOnly(roots...)
}

// ChromiumOnly reports each step, argument and declaration that Firefox cannot carry out, in the sequences and in what they call.
func (l *Loader) ChromiumOnly(roots ...*ir.Sequence) (found []diag.Diagnostic) {
	for _, sequence := range ir.Reachable(l, roots...) {
		report := func(span diag.Span, what string) {
			found = append(found, diag.Diagnostic{
				Source: sequence.File.Source, Span: span, Severity: diag.Error, Code: codeChromiumOnly,
				Message: what + " works only in Chromium, and this would run in Firefox",
				Advice:  "Give the sequence a tag, and leave that out of Firefox with `notTags` in its project, or with --not-tag.",
			})
		}
		if len(sequence.Sockets) > 0 {
			report(sequence.Name.Span, "the `socket` declaration")
		}
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			call, ok := step.(*ir.Call)
			if !ok || call.Verb == nil {
				continue
			}
			if call.Verb.Action.ChromiumOnly {
				report(call.Name.Span, diag.Quote(call.Name.Text))
				continue
			}
			for _, param := range call.Verb.Action.Params {
				given := call.Args.Get(param.Name)
				if param.ChromiumByDefault && isLeftOut(given) {
					report(call.Name.Span, diag.Quote(call.Name.Text)+" without "+diag.Quote(param.Name))
					found[len(found)-1].Advice = "Give " + diag.Quote(param.Name) + " some of: " + strings.Join(param.Portable, ", ") + "."
				} else if given != nil && !firefoxMayTake(param, given) {
					report(call.Name.Span, diag.Quote(param.Name+": "+diag.Clip(ir.PrintExpr(given), 60)))
				}
			}
		}
	}
	return found
}

func isLeftOut(given ir.Expr) bool {
	switch given := given.(type) {
	case *ir.Literal:
		return given.Value == nil
	case *ir.List:
		return len(given.Items) == 0
	}
	return given == nil
}

// firefoxMayTake leaves a computed value to the run, if the parameter has any that Firefox takes.
func firefoxMayTake(param schema.Param, given ir.Expr) bool {
	switch given := given.(type) {
	case *ir.Literal:
		return given.Value == nil || param.FirefoxTakes(given.Value)
	case *ir.List:
		return !slices.ContainsFunc(given.Items, func(item ir.Expr) bool { return !firefoxMayTake(param, item) })
	}
	return !param.ChromiumOnly || len(param.Portable) > 0
}

// ChromiumOnlySetting names a key of [emulate] whose value Firefox cannot emulate, or is "".
func (l *Loader) ChromiumOnlySetting(config *Config) string {
	verb := l.registry.Verb("emulate")
	for _, name := range slices.Sorted(maps.Keys(config.Emulate)) {
		for _, param := range verb.Action.Params {
			if param.Name == name && !param.FirefoxTakes(config.Emulate[name]) {
				return "emulate." + name
			}
		}
	}
	return ""
}

// checkEngineSettings reports each Firefox project that is to emulate what it cannot.
func (w *Workspace) checkEngineSettings(f *settingsFile) {
	projects := w.Config.Projects
	if len(projects) == 0 {
		projects = []Project{{Config: w.Config}}
	}
	for _, project := range projects {
		key := w.loader.ChromiumOnlySetting(&project.Config)
		if key == "" || project.Config.Engine != schema.Firefox {
			continue
		}
		at, isOwn := f.places[pathKey([]string{"projects", project.Name, "engine"})]
		if !isOwn {
			at = f.places[pathKey([]string{"engine"})]
		}
		f.report(at, codeChromiumOnly, diag.Quote(key)+" works only in Chromium, and this would run in Firefox").
			Advice = "Move it into a project that runs in Chromium."
	}
}
