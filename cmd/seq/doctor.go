package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"seq/interp/engine"
	"seq/interp/engine/bidi"
	"seq/interp/engine/cdp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/suite/batch"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/workspace"
	"seq/stdlib"
)

// finding is what one of the doctor's examinations found. With a remedy, something is wrong.
type finding struct{ state, remedy string }

type examination struct {
	name    string
	examine func(paths []string) finding
}

var examinations = []examination{
	{"browser", examineBrowser},
	{"firefox", examineFirefox},
	{"path", examinePath},
	{"workspace", examineWorkspace},
	{"env", examineEnvironments},
}

// newDoctorCommand checks the set-up.
func newDoctorCommand() command {
	return command{
		name: "doctor", args: "[PATH…]", summary: "Check the browser, PATH, workspace and environments, and say how to mend each",
		setup: func(flags *pflag.FlagSet) action {
			only := flags.String("only", "", "examine just the `browser`, firefox, the path, the workspace or env")
			return func(c console, args []string) int { return examine(c, *only, args) }
		},
	}
}

func examine(c console, only string, paths []string) int {
	chosen := slices.DeleteFunc(slices.Clone(examinations), func(e examination) bool { return only != "" && e.name != only })
	if len(chosen) == 0 {
		return c.refuse(fmt.Errorf("--only takes browser, firefox, path, workspace or env, not %q", only))
	}
	status, style := exitOK, diag.Style{Color: colourful(c.out)}
	for _, e := range chosen {
		found := e.examine(paths)
		mark, text := style.Paint(diag.Green, "✓"), found.state
		if found.remedy != "" {
			status = exitFailed
			mark, text = style.Paint(diag.Red, "✗"), found.state+"\n"+found.remedy
		}
		c.printf("%s %-10s %s\n", mark, e.name, diag.PrintableLines(text, strings.Repeat(" ", 13)))
	}
	return status
}

// launched is a browser of either engine that seq has started.
type launched interface {
	engine.Browser
	Executable() string
}

func examineBrowser([]string) finding {
	return examineEngine(cdp.Launch, "Set SEQ_BROWSER to a Chromium, Chrome or Edge that works.")
}

// examineFirefox starts one only for a workspace that runs in it, since that takes seconds.
func examineFirefox(paths []string) finding {
	if selection, err := workspace.NewLoader(stdlib.Schemas()).Select(paths); err == nil {
		if slices.ContainsFunc(selection.Workspaces(), func(space *workspace.Workspace) bool { return space.Config.UsesFirefox() }) {
			return examineEngine(bidi.Launch, "Set SEQ_FIREFOX to a Firefox that works.")
		}
	}
	if path, err := bidi.Find(); err == nil {
		return finding{state: "no project needs it; --engine firefox would start " + path}
	}
	return finding{state: "no project needs it, and none was found for --engine firefox"}
}

func examineEngine[B launched](launch func(context.Context, engine.LaunchOptions) (B, error), remedy string) finding {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	description, err := tryBrowser(ctx, launch)
	if err == nil {
		return finding{state: description}
	}
	found := finding{err.Error(), remedy}
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		found.state = strings.Join(append([]string{failure.Message}, failure.Found...), "\n  ")
		if failure.Next != "" {
			found.remedy = failure.Next
		}
	}
	return found
}

// tryBrowser goes as far as running a script in a page, which is where a missing library or sandbox shows.
func tryBrowser[B launched](ctx context.Context, launch func(context.Context, engine.LaunchOptions) (B, error)) (_ string, err error) {
	browser, err := launch(ctx, engine.LaunchOptions{})
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, browser.Close()) }()
	fresh, err := page.NewBrowser(browser).NewContext(ctx, page.ContextOptions{})
	if err != nil {
		return "", err
	}
	tab, err := fresh.NewTab(ctx)
	if err != nil {
		return "", err
	}
	if _, _, err := tab.Location(ctx); err != nil {
		return "", err
	}
	version, err := browser.Version(ctx)
	return version + " at " + browser.Executable(), err
}

func examinePath([]string) finding {
	self, err := os.Executable()
	if err != nil {
		return finding{"cannot tell where this program is: " + err.Error(), "Run it by its full path."}
	}
	remedy := "Put " + filepath.Dir(self) + " first in PATH. Scripts that call `seq 1 10` keep working: this one hands over."
	first, err := exec.LookPath("seq")
	switch {
	case err != nil:
		return finding{"there is no `seq` on PATH", remedy}
	case !sameFile(first, self) && !isLauncher(first, self):
		return finding{"`seq` means " + first + ", not this program", remedy}
	}
	return finding{state: "`seq` means this program, " + first}
}

// isLauncher reports whether a command is the one that a package manager has made for a program in the same node_modules.
func isLauncher(command, program string) bool {
	modules, err := filepath.EvalSymlinks(filepath.Dir(filepath.Dir(command)))
	return err == nil && filepath.Base(modules) == "node_modules" && fileio.IsWithin(program, modules)
}

func examineWorkspace(paths []string) finding {
	loader := workspace.NewLoader(stdlib.Schemas())
	selection, err := loader.Select(paths)
	if err != nil {
		return finding{err.Error(), "Name the folder that holds your sequences, or make one with `seq init`."}
	}
	if errs := diag.Errors(batch.Check(loader, selection)); len(errs) > 0 {
		const remedy = "Run `seq check` to see them all, and `seq check --fix` to mend those that are certain."
		return finding{"the check finds errors, first " + errs[0].String(), remedy}
	}
	if len(selection.Sequences()) == 0 {
		return finding{"there is no sequence here", "Go to the folder that holds your sequences, or make one with `seq init`."}
	}
	return finding{state: fmt.Sprintf("%d sequences in %s, with no errors", len(selection.Sequences()), selection.Files[0].Workspace.Root)}
}

// examineEnvironments looks at the variables that each environment of seq.toml reads.
func examineEnvironments(paths []string) finding {
	selection, err := workspace.NewLoader(stdlib.Schemas()).Select(paths)
	if err != nil {
		return finding{state: "there is no workspace to look at"}
	}
	var found finding
	var lines []string
	for _, space := range selection.Workspaces() {
		for _, name := range append([]string{""}, space.Environments()...) {
			problem := problemIn(space.ConfigIn(name))
			if problem != "" {
				found.remedy = "Set these variables in the shell, or among the secrets of CI, wherever that environment is to be used."
			}
			lines = append(lines, cmp.Or(name, "without --env")+": "+cmp.Or(problem, "no variable is missing"))
		}
	}
	found.state = strings.Join(lines, "\n")
	return found
}

func problemIn(config workspace.Config) string {
	if unset := config.UnsetVariables(); len(unset) > 0 {
		return "not set: " + strings.Join(unset, ", ")
	}
	if keys := slices.Sorted(maps.Keys(config.Unusable)); len(keys) > 0 {
		return config.Unusable[keys[0]].Error()
	}
	return ""
}
