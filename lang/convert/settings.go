package convert

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"seq/lang/workspace"
)

// settingsOf returns the seq.toml under which a workspace's sequences behave the same in another folder, or "".
func settingsOf(w *workspace.Workspace) string {
	if own, err := os.ReadFile(filepath.Join(w.Root, workspace.ConfigName)); err == nil {
		return string(own) + devharnessSettings(w, string(own))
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
