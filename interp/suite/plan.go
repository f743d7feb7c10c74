package suite

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/examples"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// Choice says which sequences of a selection to run, and how. The zero value runs each once.
type Choice struct {
	Names []string
	// Tags chooses the sequences that have any of them, and NotTags leaves those out. Case is ignored.
	Tags, NotTags []string
	// IDs, if not nil, chooses only these cases.
	IDs []string
	// Vars sets params from text, as --var does.
	Vars   map[string]string
	Repeat int
	// Overrides take the place of the workspace's settings.
	Overrides interp.Settings
}

// SplitNames tells the paths on a command line from the names of sequences. A word is a name
// if no file has it and it does not look like a path.
func SplitNames(args []string) (paths, names []string) {
	for _, arg := range args {
		extension := strings.ToLower(filepath.Ext(arg))
		if fileio.Exists(arg) || strings.ContainsAny(arg, `/\`) || extension == ".seq" || extension == ".json" {
			paths = append(paths, arg)
		} else {
			names = append(names, arg)
		}
	}
	return paths, names
}

// Cases lists the runs that a choice means, in the order of their files. It is an error if there is none.
func Cases(loader *workspace.Loader, selection *workspace.Selection, choice Choice) ([]*Case, error) {
	sequences := selection.Sequences()
	if err := choice.checkNames(sequences); err != nil {
		return nil, err
	}
	var cases []*Case
	for _, sequence := range sequences {
		file := loader.FileOf(sequence.File)
		base := Case{ID: idOf(file, sequence), Sequence: sequence, Workspace: file.Workspace}
		if !choice.wants(&base) {
			continue
		}
		base.Settings = SettingsOf(file.Workspace, choice.Overrides)
		rows, err := expandExamples(base)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if choice.IDs == nil || slices.Contains(choice.IDs, row.ID) {
				cases = append(cases, repeated(row, choice.Repeat)...)
			}
		}
	}
	if len(cases) == 0 {
		return nil, choice.nothingSelected(sequences)
	}
	return cases, nil
}

// Plan is Cases, made ready to run: params are set, and what could only fail later is refused now.
func Plan(loader *workspace.Loader, selection *workspace.Selection, choice Choice) ([]*Case, error) {
	cases, err := Cases(loader, selection, choice)
	if err != nil {
		return nil, err
	}
	if err := setVars(cases, loader, choice.Vars); err != nil {
		return nil, err
	}
	if err := checkConnections(cases, loader, choice.Overrides.Connections); err != nil {
		return nil, err
	}
	for _, c := range cases {
		_, unreadable := PolicyOf(c.Workspace, c.Settings.Policy)
		if err := errors.Join(unreadable, c.Settings.Fit(c.Sequence, loader)); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func idOf(file *workspace.File, sequence *ir.Sequence) string {
	path, err := filepath.Rel(file.Workspace.Root, file.Path)
	if err != nil {
		path = file.Path
	}
	return filepath.ToSlash(path) + "::" + sequence.Name.Text
}

func (choice Choice) wants(c *Case) bool {
	tagged := func(tag string) bool { return slices.Contains(c.Tags(), foldTag(tag)) }
	return (choice.Names == nil || slices.Contains(choice.Names, c.Sequence.Name.Text)) &&
		(choice.Tags == nil || slices.ContainsFunc(choice.Tags, tagged)) && !slices.ContainsFunc(choice.NotTags, tagged)
}

func (choice Choice) checkNames(sequences []*ir.Sequence) error {
	var known []string
	for _, sequence := range sequences {
		known = append(known, sequence.Name.Text)
	}
	for _, name := range choice.Names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no file, folder or sequence named `%s`%s", name, diag.DidYouMean(name, known))
		}
	}
	return nil
}

func (choice Choice) nothingSelected(sequences []*ir.Sequence) error {
	if len(sequences) == 0 {
		return errors.New("no sequence found; helpers, and folders whose names start with `_`, are not run")
	}
	var tags []string
	for _, sequence := range sequences {
		tags = append(tags, (&Case{Sequence: sequence}).Tags()...)
	}
	for _, tag := range choice.Tags {
		if !slices.Contains(tags, foldTag(tag)) {
			return fmt.Errorf("no sequence selected: none has the tag `%s`%s", tag, diag.DidYouMean(foldTag(tag), tags))
		}
	}
	return fmt.Errorf("no sequence selected: the choice leaves out all %d", len(sequences))
}

func expandExamples(base Case) ([]*Case, error) {
	if base.Sequence.Examples == nil {
		return []*Case{&base}, nil
	}
	rows, problems := examples.Rows(base.Sequence)
	if diag.HasErrors(problems) {
		return nil, errors.New(problems[0].String())
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("the examples of `%s` have no row", base.Sequence.Name.Text)
	}
	cases := make([]*Case, len(rows))
	for i, row := range rows {
		cases[i] = new(base)
		cases[i].ID, cases[i].Example, cases[i].row = base.ID+"["+strconv.Itoa(i+1)+"]", i+1, row.Fields
	}
	return cases, nil
}

func repeated(c *Case, times int) []*Case {
	if times <= 1 {
		return []*Case{c}
	}
	cases := make([]*Case, times)
	for i := range cases {
		cases[i] = new(*c)
		cases[i].Repeat = i + 1
	}
	return cases
}

// checkConnections refuses a renaming of browsers that would do nothing.
func checkConnections(cases []*Case, resolver ir.Resolver, mapping map[string]string) error {
	if len(mapping) == 0 {
		return nil
	}
	used := map[string]bool{}
	for _, c := range cases {
		maps.Copy(used, interp.PageNames(ir.Reachable(resolver, c.Sequence)))
	}
	for _, name := range slices.Sorted(maps.Keys(mapping)) {
		if !used[name] {
			return fmt.Errorf("--connection: no selected sequence uses `%s`; they use: %s", name,
				cmp.Or(strings.Join(slices.Sorted(maps.Keys(used)), ", "), "no named browser"))
		}
	}
	return nil
}
