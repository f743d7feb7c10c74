package devharness

import (
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

//go:embed mainworld/parser.js
var parserRunner string

func parseAction() interp.Action {
	return interp.NewAction(parseWithPlugin, schema.Action{
		Name: "parse", Settles: true, Result: schema.Any,
		Doc:     "Runs a parser plugin in the page, and gives what it extracts. With no name, lists the plugins.",
		Example: `let prices = content.parse name: "prices"`,
	})
}

type parseArgs struct {
	Name   string  `doc:"The plugin: a module in the workspace's [parsers] folder."`
	WaitMs float64 `default:"8000" doc:"How long to wait for the plugin's [waitFor]; 0 does not ask it."`
}

// parserOutcome is what mainworld/parser.js gives.
type parserOutcome struct {
	About struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Matches     bool   `json:"matches"`
	}
	Ran, TimedOut bool
	Value         json.RawMessage
}

func parseWithPlugin(ctx context.Context, call *interp.Call, args parseArgs) (interp.Answer, error) {
	if err := call.Settings().Policy.CheckScript("a parser plugin"); err != nil {
		return interp.Done(err)
	}
	tab, err := tool.TabFor(ctx, call)
	if err != nil {
		return interp.Done(err)
	}
	wanted, folders := args.Name, parserFolders(call.Settings().Root)
	var names []string
	listed := []any{}
	for _, path := range parserFiles(folders) {
		outcome, err := runParser(ctx, tab, path, args)
		switch {
		case fault.CodeOf(err) == fault.EvalError || fault.CodeOf(err) == fault.BadArgs:
			// A broken plugin fails the step only if it may be the one that is wanted.
			if wanted != "" && mayBeNamed(path, wanted) {
				return interp.Done(err)
			}
			call.Warn("BROKEN_PARSER", path+": "+err.Error())
		case err != nil:
			return interp.Done(err)
		case outcome.TimedOut:
			waited := interp.Milliseconds(args.WaitMs)
			return interp.Done(fault.New(fault.WaitTimeout, "after %v, the `waitFor` of parser `%s` is still false", waited, wanted).
				WithNext("If the page needs longer, raise `waitMs`."))
		case outcome.Ran:
			return interp.Gives(outcome.Value, nil)
		case !slices.Contains(names, outcome.About.Name):
			names, listed = append(names, outcome.About.Name), append(listed, outcome.About)
		}
	}
	if wanted == "" {
		return interp.Gives(listed, nil)
	}
	return interp.Done(fault.New(fault.NotFound, "there is no parser `%s`%s", wanted, diag.DidYouMean(wanted, names)).
		WithNext("Put it in %s.", folders[0]))
}

// parserFolders lists where plugins are looked for. In a devharness workspace they lie beside the sequences.
func parserFolders(root string) []string {
	folders := []string{filepath.Join(root, "parsers")}
	if filepath.Base(root) == "sequences" {
		folders = []string{filepath.Join(filepath.Dir(root), "parsers")}
	}
	bases := []string{root}
	if home, err := os.UserHomeDir(); err == nil {
		bases = append(bases, home)
	}
	for _, base := range bases {
		folders = append(folders, filepath.Join(base, devharness.Folder, "parsers"), filepath.Join(base, devharness.FormerFolder, "parsers"))
	}
	return folders
}

func parserFiles(folders []string) []string {
	var paths []string
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // Most of these folders do not exist.
		for _, entry := range entries {
			if slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(entry.Name())) {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return paths
}

func parserFileName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func mayBeNamed(path, name string) bool {
	text, _ := os.ReadFile(path)
	return parserFileName(path) == name || strings.Contains(string(text), name)
}

func runParser(ctx context.Context, tab *page.Tab, path string, args parseArgs) (parserOutcome, error) {
	var outcome parserOutcome
	source, _, err := fileio.ReadSource(path)
	if err != nil {
		return outcome, fault.New(fault.BadArgs, "%w", err)
	}
	module := api.Transform(source.Text, api.TransformOptions{Format: api.FormatCommonJS})
	if len(module.Errors) > 0 {
		first := module.Errors[0]
		return outcome, fault.New(fault.BadArgs, "%s:%d: %s", path, first.Location.Line, first.Text)
	}
	code := parserRunner + "\nuseParser((module, exports) => {\n" + string(module.Code) + "\n}, parserFile, parserWanted, parserWait)"
	answer, err := tab.Scripts.Evaluate(ctx, code, map[string]any{
		"parserFile": parserFileName(path), "parserWanted": args.Name, "parserWait": args.WaitMs,
	})
	if err == nil {
		err = json.Unmarshal(answer, &outcome)
	}
	return outcome, err
}
