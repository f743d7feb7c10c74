package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
)

// Workspaces lists those of the selected folders and files, each once.
func (s *Selection) Workspaces() []*Workspace {
	var all []*Workspace
	add := func(w *Workspace) {
		if !slices.Contains(all, w) {
			all = append(all, w)
		}
	}
	for _, file := range s.Files {
		add(file.Workspace)
	}
	for _, w := range s.workspaces {
		add(w)
	}
	return all
}

// Home is the workspace whose reports and output folder are the suite's: that of the first given folder
// which is under a seq.toml, else that of the first file. One that is nested in it must not take its place.
func (s *Selection) Home() *Workspace {
	for _, w := range s.workspaces {
		if w.file.source != nil || len(w.Diagnostics) > 0 {
			return w
		}
	}
	return s.Workspaces()[0]
}

// Before returns what [suite] before names, or nil.
func (w *Workspace) Before() *ir.Sequence {
	if found := w.beforeCandidates(w.Config.Before); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (w *Workspace) beforeCandidates(name string) []*ir.Sequence {
	if name == "" {
		return nil
	}
	return w.loader.Candidates(w.atRoot(), name)
}

// atRoot stands for seq.toml where a name is looked up.
func (w *Workspace) atRoot() *ir.File {
	return &ir.File{Source: diag.NewSource(filepath.Join(w.Root, ConfigName), "")}
}

// namesAsBefore reports whether [suite] before has a name, in any environment.
func (w *Workspace) namesAsBefore(name string) bool {
	return slices.ContainsFunc(w.file.layers(), func(layer []string) bool { return w.file.before(layer) == name })
}

// layers lists the paths of the tables that may hold any key: the top, each environment, and each project of those.
func (f *settingsFile) layers() [][]string {
	layers := [][]string{nil}
	for _, kind := range []string{"env", "projects"} {
		for _, outer := range slices.Clone(layers) {
			for name := range tableAt(tableAt(f.values, outer...), kind) {
				layers = append(layers, slices.Concat(outer, []string{kind, name}))
			}
		}
	}
	return layers
}

// allVars joins the [vars] of every environment and project, as they are written.
func (f *settingsFile) allVars() map[string]any {
	vars := map[string]any{}
	for _, layer := range f.layers() {
		maps.Copy(vars, tableAt(tableAt(f.values, layer...), "vars"))
	}
	return vars
}

func (f *settingsFile) before(layer []string) string {
	name, _ := tableAt(tableAt(f.values, layer...), "suite")["before"].(string)
	return name
}

// CheckSettings reports the names in seq.toml that nothing in their workspace has: keys of [vars], the tags of projects,
// and [suite] before. It is apart from Check because it may read the whole workspace.
func (s *Selection) CheckSettings() []diag.Diagnostic {
	var found []diag.Diagnostic
	for _, w := range s.Workspaces() {
		f := &settingsFile{source: w.file.source, values: w.file.values, places: w.file.places}
		for _, layer := range f.layers() {
			at := func(path ...string) diag.Span { return f.places[pathKey(slices.Concat(layer, path))] }
			values := tableAt(f.values, layer...)
			for _, name := range slices.Sorted(maps.Keys(tableAt(values, "vars"))) {
				if known, ok := w.declares(s, name, paramsOf); !ok {
					f.report(at("vars", name), codeUnknownSetting, "no sequence has the param "+diag.Quote(name)+diag.DidYouMean(name, known)).
						Advice = "A key of [vars] sets the param of that name. Declare one with `param`, or remove the key."
				}
			}
			tags, _ := values["tags"].([]any)
			for _, tag := range tags {
				if err := w.checkTag(s, fmt.Sprint(tag)); err != nil && !hasVariable(tag) {
					f.report(at("tags"), codeInvalidSetting, err.Error())
				}
			}
			if problem := w.checkBefore(f.before(layer)); problem != "" {
				f.report(at("suite", "before"), codeInvalidSetting, problem)
			}
		}
		w.checkEngineSettings(f)
		found = append(found, f.diagnostics...)
	}
	diag.Sort(found)
	return found
}

func (w *Workspace) checkBefore(name string) (problem string) {
	if name == "" || hasVariable(name) {
		return ""
	}
	switch found := w.beforeCandidates(name); len(found) {
	case 0:
		return "no helper is named " + diag.Quote(name) + diag.DidYouMean(name, w.loader.Names(w.atRoot()))
	case 1:
		return ""
	default:
		return fmt.Sprintf("%s is in both %s and %s; rename one", diag.Quote(name), found[0].File.Source.Path, found[1].File.Source.Path)
	}
}

// CheckTag fails unless a sequence in one of the selection's workspaces has the tag.
func (s *Selection) CheckTag(tag string) error {
	var first error
	for _, w := range s.Workspaces() {
		err := w.checkTag(s, tag)
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (w *Workspace) checkTag(s *Selection, tag string) error {
	if known, ok := w.declares(s, FoldTag(tag), tagsOf); !ok {
		return fmt.Errorf("no sequence has the tag %s%s", diag.Quote(tag), diag.DidYouMean(FoldTag(tag), known))
	}
	return nil
}

// FoldTag spells a tag as it is compared.
func FoldTag(tag string) string { return strings.ToLower(strings.TrimSpace(tag)) }

// declares reports whether any sequence has a name among its namesOf. If none has, it returns all that they do have.
func (w *Workspace) declares(s *Selection, name string, namesOf func(*ir.Sequence) []string) (known []string, ok bool) {
	holds := func(file *File) bool {
		for _, sequence := range file.IR.Sequences {
			names := namesOf(sequence)
			if slices.Contains(names, name) {
				return true
			}
			known = append(known, names...)
		}
		return false
	}
	// Parsing is the dear part, so the files whose text holds the name go before the rest.
	mentions := func(path string) bool {
		source, _, err := w.loader.readSource(path)
		return err == nil && strings.Contains(strings.ToLower(source.Text), strings.ToLower(name)) && holds(w.loader.Open(path))
	}
	if slices.ContainsFunc(s.Files, func(file *File) bool { return file.Workspace == w && holds(file) }) {
		return nil, true
	}
	var paths []string
	w.withIndex(func(x *index) { paths = x.paths() })
	if slices.ContainsFunc(paths, mentions) || slices.ContainsFunc(w.Files(), holds) {
		return nil, true
	}
	return known, false
}

func paramsOf(sequence *ir.Sequence) (names []string) {
	for _, param := range sequence.Params {
		names = append(names, param.Name.Text)
	}
	return names
}

func tagsOf(sequence *ir.Sequence) (tags []string) {
	for _, tag := range sequence.Tags {
		tags = append(tags, FoldTag(tag.Text))
	}
	return tags
}

// callsBeforeUnused knows the checker's warning about a helper that only seq.toml runs.
func (f *File) callsBeforeUnused(d diag.Diagnostic) bool {
	return d.Code == "unused-helper" && slices.ContainsFunc(f.IR.Sequences, func(sequence *ir.Sequence) bool {
		return sequence.Name.Span == d.Span && f.Workspace.namesAsBefore(sequence.Name.Text)
	})
}
