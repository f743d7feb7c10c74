package reader

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/jsregex"
)

// projectOf gives the project of the config that runs a spec. Of several, the first for a desktop wins.
func (r *reader) projectOf(exports value, folder, spec string) value {
	projects, _ := r.at(exports, "projects").(*array)
	if projects == nil {
		return undefined{}
	}
	running := slices.DeleteFunc(slices.Clone(projects.items), func(project value) bool {
		home, _ := constant[string](r.at(project, "testDir"))
		if !filepath.IsAbs(home) {
			home = filepath.Join(folder, home)
		}
		wanted := r.at(project, "testMatch")
		return !strings.HasPrefix(spec, filepath.Clean(home)) || r.namesFile(r.at(project, "testIgnore"), spec) ||
			!isUndefined(wanted) && !r.namesFile(wanted, spec)
	})
	// One that asks for this file comes before one that takes any.
	if i := slices.IndexFunc(running, func(project value) bool { return !isUndefined(r.at(project, "testMatch")) }); i >= 0 {
		return running[i]
	}
	return arg(running, max(0, slices.IndexFunc(running, func(project value) bool { return isUndefined(r.at(project, "use", "device")) })))
}

// namesFile reports whether a glob or a regex, or one of a list of them, matches a file.
func (r *reader) namesFile(patterns value, path string) bool {
	path = filepath.ToSlash(path)
	switch pattern := patterns.(type) {
	case *array:
		return slices.ContainsFunc(pattern.items, func(each value) bool { return r.namesFile(each, path) })
	case *ir.Regex:
		regex, err := jsregex.Compile(pattern.Pattern, pattern.Flags)
		if err != nil {
			return false
		}
		found, _ := regex.Matches(path)
		return found
	}
	glob, known := constant[string](patterns)
	found, _ := regexp.MatchString(strings.ReplaceAll(globSource("**/"+strings.TrimPrefix(glob, "**/")), `\/.*\/`, `\/(?:.*\/)?`), path)
	return known && found
}

// inherited picks the options of the config that each test takes, and warns of what seq cannot do.
func (r *reader) inherited(c *config, exports value) *object {
	taken := r.newObject()
	for _, use := range slices.Backward(c.use) {
		options, _ := use.(*object)
		for i := 0; options != nil && i < len(options.keys); i++ {
			name, v := options.keys[i], options.values[i]
			switch {
			case name == "storageState" || emulated(name) != "" && name != "device" && r.isData(v):
				taken.put(name, v)
			case slices.Contains(unsupportedOptions, name) && !isUndefined(v):
				r.warnOfSetting(c, name)
			}
		}
	}
	if !isUndefined(r.at(exports, "globalSetup")) {
		r.warnOfSetting(c, "globalSetup")
	}
	return taken
}

// unsupportedOptions lists the options that change what a page sees, and that no import can take from a config.
var unsupportedOptions = []string{
	"device", "httpCredentials", "javaScriptEnabled", "proxy", "bypassCSP", "serviceWorkers", "clientCertificates",
	"contextOptions",
}

func (r *reader) warnOfSetting(c *config, name string) {
	src := r.modules[sourceFile(filepath.Join(c.folder, "playwright.config"))].script.Source
	message := "the config's `" + name + "` was not imported"
	if slices.ContainsFunc(r.warnings, func(d diag.Diagnostic) bool { return d.Source == src && d.Message == message }) {
		return
	}
	var span diag.Span
	if at := strings.Index(src.Text, name); at >= 0 {
		span = diag.Span{Start: at, End: at + len(name)}
	}
	r.warn(src, span, message, "The sequences run without it. See whether they need it.")
}
