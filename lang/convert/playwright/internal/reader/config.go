package reader

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// configReader reads playwright.config, and writes the seq.toml that stands for it.
type configReader struct {
	*evaluator
	// sources holds the absolute path of each spec, and givenConfigs that of each config that the user has named.
	sources, givenConfigs []string
	// unusedKeys holds the keys of a config that are about Playwright itself, and usedOptions those of `use` that a fixture has read.
	unusedKeys, usedOptions map[string]bool
	// before is the helper that an exported config runs before all tests, or nil.
	before *helper
}

// config is what import takes from playwright.config for one spec.
type config struct {
	// module is nil if there is none. folder is where it lies, and workFolder where Playwright is run.
	module                   *module
	folder, workFolder, spec string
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

// pathOf resolves a path that counts from the config, and workPath one that counts from where Playwright is run.
func (c *config) pathOf(name string) string   { return pathFrom(c.folder, name) }
func (c *config) workPath(name string) string { return pathFrom(c.workFolder, name) }

func pathFrom(folder, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(folder, name)
}

// workFolderOf gives the folder of a config's package, where npm runs its scripts, if import is run there too. Else it gives its own.
func (r *configReader) workFolderOf(c *config) string {
	_, root := r.loader.nearest(c.folder, "package.json")
	if root != "" && fileio.Canonical(root) == fileio.Canonical(".") {
		return root
	}
	return c.folder
}

// readConfig gives the config of a spec: the first that the user has named and that runs it, or else the nearest.
func (r *configReader) readConfig(spec string) *config {
	spec = fileio.Absolute(spec)
	for _, path := range r.givenConfigs {
		if c := r.configAt(path, spec); !isUndefined(c.project) || len(r.projectsOf(c)) == 0 && r.runs(c, undefined{}, spec) {
			return c
		}
	}
	_, folder := r.loader.nearest(filepath.Dir(spec), "playwright.config")
	if folder == "" {
		return r.configAt("", spec)
	}
	return r.configAt(sourceFile(filepath.Join(folder, "playwright.config")), spec)
}

func (r *configReader) configAt(path, spec string) *config {
	c := &config{spec: spec, folder: filepath.Dir(cmp.Or(path, spec)), whole: undefined{}, project: undefined{}}
	r.config, c.workFolder = c, c.folder
	if path != "" {
		c.workFolder = r.workFolderOf(c)
		c.whole = r.loader.exportsOf(path)
		c.module = r.loader.modules[path]
	}
	if exports, ok := c.whole.(*object); ok && slices.Contains(exports.keys, "default") {
		c.whole = r.at(exports, "default")
	}
	if _, isRead := c.whole.(*object); !isRead && path != "" {
		r.warnOfConfig(path, c.whole)
	}
	if c.module != nil && c.module.exported {
		c.workFolder = c.folder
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

func (r *configReader) warnOfConfig(path string, whole value) {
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
func (r *configReader) mergeConfigs(configs []value) value {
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

// setting gives an option of the config, taking an environment variable for unset.
func (r *configReader) setting(path ...string) value {
	return r.withoutEnv(r.at(r.config.use, path...))
}

func (r *configReader) withoutEnv(v value) value {
	if env, ok := isCall(v, "env"); ok && len(env.Args) > 1 {
		return r.withoutEnv(env.Args[1].Value)
	}
	if template, ok := v.(*ir.Template); ok {
		return r.mapHoles(template, r.withoutEnv)
	}
	return v
}

// device gives an entry of Playwright's `devices` as options for a context.
func (r *configReader) device(name string) value {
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
