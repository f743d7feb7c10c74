package suite

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/jsregex"
	"seq/lang/workspace"
)

// Choice says which sequences of a selection to run, and how. The zero value runs each once in each project.
type Choice struct {
	Names []string
	// Lines keeps a file, by its absolute path, to the sequences on these lines.
	Lines map[string][]int
	// Tags chooses the sequences that have any of them, and NotTags leaves those out. Case is ignored.
	Tags, NotTags []string
	// Grep, if set, chooses the cases whose title or description it matches.
	Grep *jsregex.Regex
	// Projects chooses among the projects. With FirstProject, a sequence runs only in the first that takes it.
	Projects     []string
	FirstProject bool
	// IDs, if not nil, chooses only these cases.
	IDs []string
	// Vars sets params from text, as --var does.
	Vars   map[string]string
	Repeat int
	// Retries, if set, takes the place of the workspace's. A sequence's own declaration wins over both.
	Retries *int
	// Adhoc is for a sequence that is no part of the suite, such as a prompt's: [suite] before
	// does not run, and it is in no project but those that Projects names.
	Adhoc bool
	// Connects is set when the browser is a running one, which only a Chromium can be.
	Connects bool
	// Overrides take the place of the workspace's settings.
	Overrides interp.Settings
}

// placePattern is FILE:LINE, with the column that a failure's place also has.
var placePattern = regexp.MustCompile(`(?i)^(.+\.(?:seq|json)):(\d{1,9})(?::\d+)?$`)

// AddArguments reads a command line's paths, FILE:LINE places and names of sequences, and returns the paths to select.
// A word is a name if no file has it and it does not look like a path.
func (choice *Choice) AddArguments(args []string) (paths []string) {
	var whole []string
	choice.Names = slices.Clip(choice.Names)
	choice.Lines = map[string][]int{}
	for _, arg := range args {
		exists, place := fileio.Exists(arg), placePattern.FindStringSubmatch(arg)
		switch {
		case place != nil && !exists:
			line, _ := strconv.Atoi(place[2]) // The pattern allows only a small number.
			path := fileio.Absolute(place[1])
			choice.Lines[path] = append(choice.Lines[path], line)
			paths = append(paths, place[1])
		case exists || strings.ContainsAny(arg, `/\`) || fileio.IsJSON(arg) || strings.EqualFold(filepath.Ext(arg), ".seq"):
			paths = append(paths, arg)
			whole = append(whole, fileio.Absolute(arg))
		default:
			choice.Names = append(choice.Names, arg)
		}
	}
	for path := range choice.Lines {
		if slices.ContainsFunc(whole, func(folder string) bool { return fileio.IsWithin(path, folder) }) {
			delete(choice.Lines, path)
		}
	}
	return paths
}

func (choice Choice) wantsSequence(file *workspace.File, sequence *ir.Sequence) bool {
	lines, byLine := choice.Lines[file.Path]
	switch {
	case choice.Names != nil && !slices.Contains(choice.Names, sequence.Name.Text):
		return false
	case byLine && !slices.ContainsFunc(lines, func(line int) bool { return holdsLine(sequence, line) }):
		return false
	}
	return (choice.Tags == nil || hasAnyTag(sequence, choice.Tags)) && !hasAnyTag(sequence, choice.NotTags)
}

func (choice Choice) wantsCase(c *Case) (bool, error) {
	if choice.IDs != nil && !slices.Contains(choice.IDs, c.ID) {
		return false, nil
	}
	if choice.Grep == nil {
		return true, nil
	}
	for _, text := range []string{c.Sequence.Name.Text, c.Title(), c.Sequence.Description} {
		if matches, err := choice.Grep.Matches(text); err != nil || matches && text != "" {
			return matches, err
		}
	}
	return false, nil
}

// projectsOf lists the projects in which a sequence is to run. A workspace without any has one that has no name.
func (choice Choice) projectsOf(space *workspace.Workspace, sequence *ir.Sequence) []*workspace.Project {
	var chosen []*workspace.Project
	for _, project := range choice.projectsTaking(space, sequence) {
		if choice.Projects == nil || slices.Contains(choice.Projects, project.Name) {
			chosen = append(chosen, project)
		}
	}
	if choice.FirstProject {
		return chosen[:min(len(chosen), 1)]
	}
	return chosen
}

func (choice Choice) projectsTaking(space *workspace.Workspace, sequence *ir.Sequence) []*workspace.Project {
	if len(space.Config.Projects) == 0 || choice.Adhoc && choice.Projects == nil {
		return []*workspace.Project{{Config: space.Config}}
	}
	var taking []*workspace.Project
	for i, project := range space.Config.Projects {
		if choice.Adhoc || project.Takes(sequence) {
			taking = append(taking, &space.Config.Projects[i])
		}
	}
	return taking
}

// InNoProject names the chosen sequences that never run, because each project asks for tags that they lack.
func (choice Choice) InNoProject(loader *workspace.Loader, selection *workspace.Selection) (names []string) {
	for _, sequence := range selection.Sequences() {
		file := loader.FileOf(sequence.File)
		if choice.wantsSequence(file, sequence) && len(choice.projectsTaking(file.Workspace, sequence)) == 0 {
			names = append(names, sequence.Name.Text)
		}
	}
	return names
}

func hasAnyTag(sequence *ir.Sequence, tags []string) bool {
	return slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(tagsOf(sequence), workspace.FoldTag(tag)) })
}

func holdsLine(sequence *ir.Sequence, line int) bool {
	source := sequence.File.Source
	return source.Line(sequence.Span.Start) <= line && line <= source.Line(max(sequence.Span.End-1, 0))
}

// check refuses a name, a line, a tag or a project that nothing has, since a slip in one would change what runs in silence.
func (choice Choice) check(selection *workspace.Selection) error {
	sequences := selection.Sequences()
	var names []string
	for _, sequence := range sequences {
		names = append(names, sequence.Name.Text)
	}
	for _, name := range choice.Names {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no file, folder or sequence named `%s`%s", name, diag.DidYouMean(name, names))
		}
	}
	if len(sequences) == 0 {
		return errors.New("no sequence found; helpers, and folders whose names start with `_`, are not run")
	}
	for _, file := range selection.Files {
		for _, line := range choice.Lines[file.Path] {
			if !slices.ContainsFunc(file.IR.Sequences, func(s *ir.Sequence) bool { return !s.Helper && holdsLine(s, line) }) {
				return fmt.Errorf("line %d of %s is in no sequence; `seq list %[2]s` shows where each starts", line, file.Source.Path)
			}
		}
	}
	for _, tag := range slices.Concat(choice.Tags, choice.NotTags) {
		if err := selection.CheckTag(tag); err != nil {
			return err
		}
	}
	return choice.checkProjects(selection)
}

func (choice Choice) checkProjects(selection *workspace.Selection) error {
	var known []string
	for _, space := range selection.Workspaces() {
		for _, project := range space.Config.Projects {
			known = append(known, project.Name)
		}
	}
	for _, name := range choice.Projects {
		if !slices.Contains(known, name) {
			return fmt.Errorf("seq.toml has no [projects.%s]%s", name, diag.DidYouMean(name, known))
		}
	}
	return nil
}
