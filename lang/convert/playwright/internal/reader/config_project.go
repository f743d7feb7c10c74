package reader

import (
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/jsregex"
)

// purpose says what a project of the config is for.
type purpose int

const (
	holdsTests purpose = iota
	setsUp
	tearsDown
)

func (r *configReader) projectsOf(c *config) []value { return r.itemsOf(r.at(c.whole, "projects")) }

func (r *configReader) textAt(v value, path ...string) string {
	written, _ := constant[string](r.withoutEnv(r.at(v, path...)))
	return written
}

// inProject gives a key of a project, or else that of the whole config.
func (r *configReader) inProject(c *config, project value, path ...string) value {
	if own := r.at(project, path...); !isUndefined(own) {
		return own
	}
	return r.at(c.whole, path...)
}

func (r *configReader) runs(c *config, project value, spec string) bool {
	home, _ := constant[string](r.inProject(c, project, "testDir"))
	wanted := r.inProject(c, project, "testMatch")
	return strings.HasPrefix(spec, c.pathOf(home)) && !r.namesFile(r.inProject(c, project, "testIgnore"), spec) &&
		(isUndefined(wanted) || r.namesFile(wanted, spec))
}

// projectOf gives the project that runs a spec. Of several, one that asks for it by name wins, and then one for Chromium on a desktop.
func (r *configReader) projectOf(c *config, spec string) value {
	running := slices.DeleteFunc(slices.Clone(r.projectsOf(c)), func(project value) bool { return !r.runs(c, project, spec) })
	rank := func(project value) (n int) {
		browser := r.browserOf(c, project)
		for _, lacks := range []bool{
			isUndefined(r.at(project, "testMatch")), browser != "chromium", !isUndefined(r.at(project, "use", "device")),
		} {
			n *= 2
			if lacks {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(running, func(a, b value) int { return rank(a) - rank(b) })
	return arg(running, 0)
}

func (r *configReader) purposeOf(c *config) purpose {
	name := r.textAt(c.project, "name")
	for _, other := range r.projectsOf(c) {
		switch {
		case name == "":
		case r.textAt(other, "teardown") == name:
			return tearsDown
		case slices.ContainsFunc(r.itemsOf(r.at(other, "dependencies")), func(v value) bool { return literalIs(v, name) }):
			return setsUp
		}
	}
	return holdsTests
}

// namesFile reports whether a glob or a regex, or one of a list of them, matches a file.
func (r *configReader) namesFile(patterns value, path string) bool {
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

// contextOptionsOf gives the options that a project's pages have.
func (r *configReader) contextOptionsOf(c *config, project value) *object {
	all := r.newObject()
	shared, own := r.at(c.whole, "use"), r.at(project, "use")
	for _, use := range []value{r.at(shared, "contextOptions"), r.at(own, "contextOptions"), shared, own} {
		options, _ := use.(*object)
		for i := 0; options != nil && i < len(options.keys); i++ {
			if options.keys[i] != "contextOptions" && !isUndefined(options.values[i]) {
				all.put(options.keys[i], options.values[i])
			}
		}
	}
	return all
}

// sortOptions says which options go into seq.toml, and which each test takes as a step.
func (r *configReader) sortOptions(c *config) {
	c.options, c.emulated = r.newObject(), tomlTable{}
	for i, name := range c.use.keys {
		v := c.use.values[i]
		switch setting := r.tomlValue(r.withoutEnv(v)); {
		case name == "storageState":
			c.options.put(name, v)
		case emulated(name) == "":
		case setting != nil && name != "device" && name != "extraHTTPHeaders" && r.isSameForAll(c, name, setting):
			c.emulated[emulated(name)] = setting
		default:
			c.options.put(name, v)
		}
	}
}

// isSameForAll reports whether an option has this value in each project that a spec is imported from.
func (r *configReader) isSameForAll(c *config, name string, setting any) bool {
	return every(r.sources, func(spec string) bool {
		other, _ := r.contextOptionsOf(c, r.projectOf(c, spec)).get(name)
		return reflect.DeepEqual(r.tomlValue(r.withoutEnv(other)), setting)
	})
}
