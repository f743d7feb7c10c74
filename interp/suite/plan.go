package suite

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/examples"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// Cases lists the runs that a choice means, in the order of their files. It is an error if there is none.
func Cases(loader *workspace.Loader, selection *workspace.Selection, choice Choice) ([]*Case, error) {
	if err := choice.check(selection); err != nil {
		return nil, err
	}
	var cases []*Case
	for _, sequence := range selection.Sequences() {
		file := loader.FileOf(sequence.File)
		if !choice.wantsSequence(file, sequence) {
			continue
		}
		rows, err := expandExamples(Case{ID: SequenceID(file, sequence), Sequence: sequence, Workspace: file.Workspace})
		if err != nil {
			return nil, err
		}
		projects := choice.projectsOf(file.Workspace, sequence)
		for _, row := range rows {
			for _, project := range projects {
				c := choice.inProject(*row, project)
				wanted, err := choice.wantsCase(c)
				if err != nil {
					return nil, fmt.Errorf("--grep: %w", err)
				}
				if wanted {
					c.Order = len(cases) * c.repeats
					cases = append(cases, c)
				}
			}
		}
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("no sequence selected: the choice leaves out all %d", len(selection.Sequences()))
	}
	return cases, nil
}

func (choice Choice) inProject(c Case, project *workspace.Project) *Case {
	c.config = &project.Config
	c.Settings = settingsOf(c.Workspace, c.config, choice.Overrides)
	c.Settings.Project = project.Name
	if project.Name != "" {
		c.ID += "@" + project.Name
	}
	c.repeats = max(choice.Repeat, 1)
	c.retries = *cmp.Or(c.Sequence.Retries, choice.Retries, &c.config.Retries)
	return &c
}

// Plan is Cases, made ready to run: params are set, and what could only fail later is refused now.
func Plan(loader *workspace.Loader, selection *workspace.Selection, choice Choice) ([]*Case, error) {
	cases, err := Cases(loader, selection, choice)
	if err != nil {
		return nil, err
	}
	befores, err := choice.addBefores(cases)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(cases, befores)
	if err := setVars(all, loader, choice.Vars); err != nil {
		return nil, err
	}
	if err := checkConnections(cases, loader, choice.Overrides.Connections); err != nil {
		return nil, err
	}
	for _, c := range all {
		if err := cmp.Or(c.checkSettings(), c.checkEngine(loader, choice.Connects), c.Settings.Fit(c.Sequence, loader)); err != nil {
			return nil, err
		}
		c.locks = locksOf(c.Sequence, loader)
	}
	return cases, nil
}

// addBefores gives each case its workspace's [suite] before, which belongs to no project, and returns each of those once.
func (choice Choice) addBefores(cases []*Case) ([]*Case, error) {
	var befores []*Case
	for _, c := range cases {
		space := c.Workspace
		if space.Config.Before == "" || choice.Adhoc {
			continue
		}
		at := slices.IndexFunc(befores, func(before *Case) bool { return before.Workspace == space })
		if at < 0 {
			sequence := space.Before()
			if sequence == nil {
				return nil, fmt.Errorf("[suite] before in seq.toml: no helper is named `%s`", space.Config.Before)
			}
			at = len(befores)
			befores = append(befores, &Case{
				Sequence: sequence, Workspace: space,
				Settings: wholeRun(SettingsOf(space, choice.Overrides)), config: &space.Config,
			})
		}
		c.before = befores[at]
	}
	return befores, nil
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
		c := base
		c.ID += "[" + strconv.Itoa(i+1) + "]"
		c.Example = i + 1
		c.row = row.Fields
		cases[i] = &c
	}
	return cases, nil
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
			return interp.OptionError("%v: no selected sequence uses `%s`; they use: %s", interp.ConnectionsOption, name,
				cmp.Or(strings.Join(slices.Sorted(maps.Keys(used)), ", "), "no named browser"))
		}
	}
	return nil
}
