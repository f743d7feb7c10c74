package reader

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// config is what import takes from playwright.config for one spec.
type config struct {
	// module is nil if there is none. folder is where it lies, and where Playwright is run.
	module       *module
	folder, spec string
	// whole is what it exports, and project the one that runs the spec.
	whole, project value
	// use holds the options of that project. Of them, emulated are for seq.toml, and options for each test.
	use, options *object
	emulated     tomlTable
	// These are in milliseconds.
	expectTimeout, testTimeout float64
	// exported is the whole config if export wrote it, and else nil.
	exported value
}

// usualTestTimeout is Playwright's own.
const usualTestTimeout = 30_000

var (
	httpAddress = regexp.MustCompile(`(?i)^https?://[^/?#\s]+`)
	configName  = regexp.MustCompile(`\bconfig\.[cm]?[jt]s$`)
	// buildsOnPlaywright matches the import of Playwright Test, or of another of its configs.
	buildsOnPlaywright = regexp.MustCompile(`@playwright/test|(?:from |require\()['"]\.[^'"]*playwright[^'"/]*config`)
)

// IsConfig tells a config of Playwright Test from other code.
func IsConfig(src *diag.Source) bool {
	name := filepath.Base(src.Path)
	return configName.MatchString(name) && (strings.HasPrefix(name, "playwright") || buildsOnPlaywright.MatchString(src.Text))
}

func (c *config) pathOf(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(c.folder, name)
}

// readConfig gives the config of a spec: the first that the user has named and that runs it, or else the nearest.
func (r *reader) readConfig(spec string) *config {
	spec = fileio.Absolute(spec)
	for _, path := range r.givenConfigs {
		if c := r.configAt(path, spec); !isUndefined(c.project) || len(r.projectsOf(c)) == 0 && r.runs(c, undefined{}, spec) {
			return c
		}
	}
	_, folder := r.nearest(filepath.Dir(spec), "playwright.config")
	if folder == "" {
		return r.configAt("", spec)
	}
	return r.configAt(sourceFile(filepath.Join(folder, "playwright.config")), spec)
}

func (r *reader) configAt(path, spec string) *config {
	c := &config{spec: spec, folder: filepath.Dir(cmp.Or(path, spec)), whole: undefined{}, project: undefined{}}
	r.config = c
	if path != "" {
		c.whole = r.exportsOf(path)
		c.module = r.modules[path]
	}
	if exports, ok := c.whole.(*object); ok && slices.Contains(exports.keys, "default") {
		c.whole = r.at(exports, "default")
	}
	if _, isRead := c.whole.(*object); !isRead && path != "" {
		r.warnOfConfig(path, c.whole)
	}
	if c.module != nil && c.module.exported {
		c.exported, c.options, c.use = c.whole, r.newObject(), r.contextOptionsOf(c, undefined{})
		return c
	}
	c.project = r.projectOf(c, spec)
	c.use = r.contextOptionsOf(c, c.project)
	r.sortOptions(c)
	c.expectTimeout, _ = constant[float64](r.inProject(c, c.project, "expect", "timeout"))
	c.testTimeout = usualTestTimeout
	if limit, given := constant[float64](r.inProject(c, c.project, "timeout")); given {
		c.testTimeout = limit
	}
	return c
}

func (r *reader) warnOfConfig(path string, whole value) {
	why := "it exports no object"
	if failure, ok := whole.(unknown); ok {
		why = failure.why
	}
	message := "the config " + path + " was not imported: " + why
	if !slices.ContainsFunc(r.warnings, func(d diag.Diagnostic) bool { return d.Message == message }) {
		r.warn(diag.NewSource(path, ""), diag.Span{}, message, "The sequences run without its settings. Write them in seq.toml.")
	}
}

// mergeConfigs reads defineConfig, which lays each config over the one before.
func (r *reader) mergeConfigs(configs []value) value {
	if len(configs) == 1 {
		return configs[0]
	}
	merged := r.newObject()
	for _, each := range configs {
		tables := map[string]*object{"use": r.newObject(), "expect": r.newObject()}
		for key, table := range tables {
			r.spread(table, r.at(merged, key))
			r.spread(table, r.at(each, key))
		}
		r.spread(merged, each)
		merged.put("use", tables["use"])
		merged.put("expect", tables["expect"])
	}
	return merged
}

// inConfig gives a value by which a config chooses. An environment variable is then what it is now.
func (r *reader) inConfig(v value) value {
	env, ok := isCall(v, "env")
	if !ok || r.frame != nil || !r.scope.module.isConfig {
		return v
	}
	name, _ := constant[string](env.Args[0].Value)
	if now, isSet := os.LookupEnv(name); isSet {
		return text(now)
	}
	if len(env.Args) > 1 {
		return r.inConfig(env.Args[1].Value)
	}
	return undefined{}
}

// setting gives an option of the config, taking an environment variable for unset.
func (r *reader) setting(path ...string) value { return r.withoutEnv(r.at(r.config.use, path...)) }

func (r *reader) withoutEnv(v value) value {
	if env, ok := isCall(v, "env"); ok && len(env.Args) > 1 {
		return r.withoutEnv(env.Args[1].Value)
	}
	template, ok := v.(*ir.Template)
	if !ok {
		return v
	}
	var pieces []value
	for _, part := range template.Parts {
		if part.Hole == nil {
			pieces = append(pieces, text(part.Text))
		} else {
			pieces = append(pieces, r.withoutEnv(part.Hole))
		}
	}
	return r.join(pieces...)
}

// ownPath gives __dirname or __filename.
func (r *reader) ownPath(name string) value {
	path := fileio.Absolute(r.scope.module.script.Source.Path)
	if name == "__dirname" {
		path = filepath.Dir(path)
	}
	return text(filepath.ToSlash(path))
}

// inputFile spells the path of an upload from the folder of the file that the step will stand in.
func (r *reader) inputFile(v value) ir.Expr {
	if list, ok := r.shape(v).(*array); ok {
		paths := r.newArray()
		for _, item := range list.items {
			paths.items = append(paths.items, r.inputFile(item))
		}
		return r.data(paths)
	}
	if r.kind(v)&schema.KindString == 0 {
		cannot("seq uploads files from disk only")
	}
	from := filepath.Dir(fileio.Absolute(r.frame.module.script.Source.Path))
	relative := func(path string) string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.config.folder, path)
		}
		if found, err := filepath.Rel(from, path); err == nil {
			return filepath.ToSlash(found)
		}
		return path
	}
	if path, known := constant[string](r.knownValue(v)); known {
		return text(relative(path))
	}
	if template, ok := r.origin(v).(*ir.Template); ok && template.Parts[0].Hole == nil {
		if known := r.withKnownHoles(template); isLiteral(known) {
			return r.inputFile(known)
		}
	}
	return cannot("the path of the file is not known until the test runs")
}

// withKnownHoles fills in the holes whose values are known.
func (r *reader) withKnownHoles(template *ir.Template) ir.Expr {
	var pieces []value
	for _, part := range template.Parts {
		if part.Hole == nil {
			pieces = append(pieces, text(part.Text))
		} else {
			pieces = append(pieces, r.knownValue(part.Hole))
		}
	}
	return r.join(pieces...)
}

// jsonFile gives the data in a file that the spec reads for itself.
func (r *reader) jsonFile(name value) value {
	path := r.knownText(name, "the path of the file")
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.config.folder, path)
	}
	if filepath.Ext(path) != ".json" || sourceFile(path) != path {
		cannot("there is no JSON file %q", path)
	}
	return r.exportsOf(path)
}

// fileFacts reads fs.stat and fs.existsSync of a download, and gives nil for another file.
func (r *reader) fileFacts(path value, exists bool) value {
	file := r.test.lastDownload
	if saved, ok := r.origin(path).(*ir.Field); ok && saved.Name.Text == "path" && r.fact(saved.X).class == "download" {
		file = saved.X
	} else if file == nil || r.origin(path) != r.origin(r.test.savedAs) {
		return nil
	}
	if exists {
		return is(field(file, "path"), "defined")
	}
	return file
}

// device gives an entry of Playwright's `devices` as options for a context.
func (r *reader) device(name string) value {
	options := r.newObject()
	switch {
	case strings.Contains(name, "Firefox"):
		options.put("defaultBrowserType", text("firefox"))
	case strings.Contains(name, "Safari"), strings.HasPrefix(name, "iP"):
		options.put("defaultBrowserType", text("webkit"))
	}
	if !strings.HasPrefix(name, "Desktop ") {
		options.put("device", text(name))
	}
	return options
}
