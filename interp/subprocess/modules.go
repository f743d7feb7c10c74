package subprocess

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"seq/interp/value"
)

// The project's modules load as they do under Playwright Test, since that is where most of them come from. What Node can
// run is left to it. TypeScript, JSX, and `import` in a package that is not of type "module" are compiled a file at a time,
// so that each module has one instance: to an ES module where Node's rules say so, and else to CommonJS, which forgives
// `__dirname`, `require` and the re-export of a type. A module that awaits at its top, or imports one that does, can only be
// an ES module.

// moduleQuestion comes from hooks.mjs.
type moduleQuestion struct {
	// Ask is "resolve" or "load", and Kind "import" or "require".
	Ask, Kind string
	// Path is the file to load, or the one in which Specifier stands.
	Path, Specifier, URL string
}

// moduleAnswer is empty where Node should do as it would by itself.
type moduleAnswer struct {
	Path   string `json:"path,omitempty"`
	Source string `json:"source,omitempty"`
	Error  string `json:"error,omitempty"`
}

func serveModules(questions *bufio.Scanner, to io.Writer) {
	answers := json.NewEncoder(to)
	for questions.Scan() {
		var q moduleQuestion
		var answer moduleAnswer
		err := json.Unmarshal(questions.Bytes(), &q)
		switch {
		case err != nil:
		case q.Ask == "resolve":
			answer.Path = q.resolve()
		default:
			answer.Source, err = q.load()
		}
		if err != nil {
			answer.Error = err.Error()
		}
		if answers.Encode(answer) != nil {
			return
		}
	}
}

// resolve finds a file as TypeScript does: by tsconfig.json's paths, and without its extension or with that of its output.
func (q moduleQuestion) resolve() (path string) {
	kind := api.ResolveJSImportStatement
	if q.Kind == "require" {
		kind = api.ResolveJSRequireCall
	}
	// Only a plugin can reach the resolver.
	asker := api.Plugin{Name: "resolve", Setup: func(build api.PluginBuild) {
		build.OnStart(func() (api.OnStartResult, error) {
			found := build.Resolve(q.Specifier, api.ResolveOptions{Importer: q.Path, ResolveDir: filepath.Dir(q.Path), Kind: kind})
			if found.Namespace == "file" && found.Suffix == "" && !found.External {
				path = found.Path
			}
			return api.OnStartResult{}, nil
		})
	}}
	options := q.options()
	options.EntryPoints, options.Bundle, options.Plugins = nil, true, []api.Plugin{asker}
	api.Build(options)
	return path
}

func (q moduleQuestion) options() api.BuildOptions {
	return api.BuildOptions{
		EntryPoints:       []string{q.Path},
		AbsWorkingDir:     filepath.Dir(q.Path),
		Outfile:           q.Path + ".js",
		Platform:          api.PlatformNode,
		Engines:           []api.Engine{{Name: api.EngineNode, Version: "20.6"}},
		Conditions:        []string{},
		MainFields:        []string{"main"},
		ResolveExtensions: []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"},
		Metafile:          true,
		LogLevel:          api.LogLevelSilent,
	}
}

// load returns the source that Node should run for a file, or "" for the file's own.
func (q moduleQuestion) load() (string, error) {
	extension := filepath.Ext(q.Path)
	isModule := extension == ".mts" || extension != ".cts" && inModulePackage(q.Path)
	switch {
	case extension == ".js" && isModule:
		return "", nil
	case q.Kind == "require":
		source, summary, err := q.compile(api.FormatCommonJS)
		if extension == ".js" && !summary.hasModuleSyntax() && err == nil {
			return "", nil
		}
		return source, err
	}
	source, summary, err := q.compile(api.FormatESModule)
	switch {
	case err != nil && extension == ".js": // It may be CommonJS that strict mode refuses.
		_, _, err = q.compile(api.FormatCommonJS)
		return "", err
	case err != nil || isModule:
		return source, err
	case !summary.hasModuleSyntax() && extension == ".js":
		return "", nil
	case !summary.hasModuleSyntax():
		return q.wrapper(nil), nil
	}
	whole := q.bundle()
	if slices.ContainsFunc(whole.Errors, func(m api.Message) bool { return strings.HasPrefix(m.Text, "Top-level await") }) {
		return source, nil
	}
	// The bundle also knows the names that come from `export *`.
	return q.wrapper(append(summary.exports(), summaryOf(whole).exports()...)), nil
}

func inModulePackage(path string) bool {
	for folder := filepath.Dir(path); ; folder = filepath.Dir(folder) {
		if data, err := os.ReadFile(filepath.Join(folder, "package.json")); err == nil {
			var manifest struct{ Type string }
			return json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &manifest) == nil && manifest.Type == "module"
		}
		if folder == filepath.Dir(folder) {
			return false
		}
	}
}

func (q moduleQuestion) compile(format api.Format) (string, buildSummary, error) {
	options := q.options()
	options.Format, options.Sourcemap, options.SourcesContent = format, api.SourceMapInline, api.SourcesContentExclude
	folder, file := value.Show(filepath.Dir(q.Path)), value.Show(q.Path)
	// Each kind of module gets the other's words for where it lies.
	options.Define = map[string]string{"__dirname": folder, "__filename": file}
	if format == api.FormatCommonJS {
		options.Define = map[string]string{"import.meta.dirname": folder, "import.meta.filename": file, "import.meta.url": value.Show(q.URL)}
	}
	result := api.Build(options)
	if len(result.Errors) == 0 {
		return string(result.OutputFiles[0].Contents), summaryOf(result), nil
	}
	first := result.Errors[0]
	if at := first.Location; at != nil {
		return "", buildSummary{}, fmt.Errorf("%s:%d:%d: %s", filepath.Join(filepath.Dir(q.Path), at.File), at.Line, at.Column+1, first.Text)
	}
	return "", buildSummary{}, fmt.Errorf("%s: %s", q.Path, first.Text)
}

// bundle reads a module with all of the project that must load before it runs, and refuses a top-level await.
func (q moduleQuestion) bundle() api.BuildResult {
	onlyStatic := api.Plugin{Name: "static", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{External: args.Kind != api.ResolveEntryPoint && args.Kind != api.ResolveJSImportStatement}, nil
		})
	}}
	options := q.options()
	options.Bundle, options.Format, options.Packages = true, api.FormatESModule, api.PackagesExternal
	options.Supported, options.Plugins = map[string]bool{"top-level-await": false}, []api.Plugin{onlyStatic}
	return api.Build(options)
}

// wrapper returns an ES module that requires the file, and exports these of its names.
func (q moduleQuestion) wrapper(names []string) string {
	var source strings.Builder
	fmt.Fprintf(&source, `import { createRequire } from "node:module";
const all = createRequire(import.meta.url)(%s);
export { all as "module.exports" };
export default all?.__esModule ? all.default : all;
`, value.Show(q.Path))
	slices.Sort(names)
	for i, name := range slices.Compact(names) {
		if name != "default" {
			fmt.Fprintf(&source, "const e%d = all[%s];\nexport { e%[1]d as %[2]s };\n", i, value.Show(name))
		}
	}
	return source.String()
}

// buildSummary is a part of esbuild's metafile.
type buildSummary struct {
	Inputs  map[string]struct{ Format string }
	Outputs map[string]struct{ Exports []string }
}

func summaryOf(result api.BuildResult) (summary buildSummary) {
	_ = json.Unmarshal([]byte(result.Metafile), &summary) // A build that failed has none.
	return summary
}

func (s buildSummary) hasModuleSyntax() bool {
	for _, input := range s.Inputs {
		if input.Format == "esm" {
			return true
		}
	}
	return false
}

func (s buildSummary) exports() (names []string) {
	for _, output := range s.Outputs {
		names = append(names, output.Exports...)
	}
	return names
}
