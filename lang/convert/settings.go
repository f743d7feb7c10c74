package convert

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"seq/lang/fileio"
	"seq/lang/workspace"
)

// settingsOf returns the seq.toml under which a workspace's sequences behave the same in another folder, or "".
func settingsOf(w *workspace.Workspace) string {
	if own, _, err := fileio.ReadSource(filepath.Join(w.Root, workspace.ConfigName)); err == nil {
		return own.Text + devharnessSettings(w, own.Text)
	}
	return strings.TrimPrefix(devharnessSettings(w, ""), "\n")
}

// devharnessSettings spells out what a devharness project implies, but for the tables that own has already.
func devharnessSettings(w *workspace.Workspace, own string) string {
	if !w.Devharness {
		return ""
	}
	var text strings.Builder
	table := func(name string, pairs ...any) {
		heading := "\n[" + name + "]\n"
		for i := 0; i < len(pairs) && !strings.Contains(own, name); i += 2 {
			if value := pairs[i+1]; value != "" && value != 0 {
				fmt.Fprintf(&text, "%s%s = %#v\n", heading, pairs[i], value)
				heading = ""
			}
		}
	}
	click, limits := w.Config.ClickValidation, w.Config.Limits
	table("clickValidation", "consoleErrors", click.ConsoleErrors, "failedLoads", click.FailedLoads, "navigation", click.Navigation,
		"noDomChange", click.NoDOMChange, "failedPosts", click.FailedPosts, "windowMs", int(click.Window.Milliseconds()))
	table("limits", "depth", limits.Depth, "regexLength", limits.RegexLength)
	return text.String()
}

// withWarningGuards lets guards only warn, unless the settings speak of guards already.
func withWarningGuards(settings string, guards []string) string {
	var values map[string]any
	if len(guards) == 0 || toml.Unmarshal([]byte(settings), &values) != nil || values["guards"] != nil {
		return settings
	}
	var text strings.Builder
	text.WriteString(strings.TrimLeft(strings.TrimRight(settings, "\n")+"\n\n", "\n"))
	text.WriteString("[guards]\n# The imported tests keep the verdicts that they had. Remove a line to let that guard fail a run.\n")
	for _, name := range slices.Compact(slices.Sorted(slices.Values(guards))) {
		text.WriteString(name + " = \"warn\"\n")
	}
	return text.String()
}

// readSettings works out the settings that leave with an export, and says which secrets stay behind.
func (job *exportJob) readSettings() (notes []string) {
	w := job.files[0].Workspace
	job.config = w.Config
	path := filepath.Join(w.Root, workspace.ConfigName)
	if !fileio.IsFile(path) {
		return nil
	}
	job.settings = settingsOf(w)
	var values map[string]any
	if toml.Unmarshal([]byte(job.settings), &values) != nil {
		return nil // The check has refused such a file.
	}
	filter := newSettingsFilter(job.all)
	filter.apply(values)
	if !filter.changed {
		return nil
	}
	text, _ := toml.Marshal(values) // They came from TOML.
	job.settings = string(text)
	loader := workspace.NewLoader(job.registry)
	loader.SetEnvironment(job.Environment)
	loader.SetText(path, job.settings)
	job.config = loader.WorkspaceOf(path).Config
	for _, variable := range slices.Sorted(maps.Keys(filter.replaced)) {
		notes = append(notes, fmt.Sprintf("%s is a secret, and was not exported; set %s", filter.replaced[variable], variable))
	}
	return notes
}
