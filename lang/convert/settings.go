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
	job.settings = w.SettingsText()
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

// lacksConventions reports whether the user's seq.toml says nothing of the conventions that the converted files need.
func lacksConventions(path string, needed []byte) bool {
	var theirs, ours struct{ Conventions string }
	src, _, err := fileio.ReadSource(path)
	if filepath.Base(path) != workspace.ConfigName || err != nil {
		return false
	}
	return toml.Unmarshal(needed, &ours) == nil && toml.Unmarshal([]byte(src.Text), &theirs) == nil &&
		ours.Conventions != "" && theirs.Conventions == ""
}
