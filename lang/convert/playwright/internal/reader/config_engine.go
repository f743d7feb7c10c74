package reader

import (
	"cmp"
	"regexp"
	"slices"

	"seq/lang/schema"
)

func (r *configReader) browserOf(c *config, project value) string {
	named := func(key string) string {
		name, _ := constant[string](r.withoutEnv(r.inProject(c, project, "use", key)))
		return name
	}
	return cmp.Or(named("browserName"), named("defaultBrowserType"), schema.Chromium)
}

// engineSettings gives the sequences their project's engine, or a second project if the config runs them in Firefox too.
func (r *configReader) engineSettings(values tomlTable, c *config) {
	if r.browserOf(c, c.project) == schema.Firefox {
		values["engine"] = schema.Firefox
	} else if twin := r.firefoxTwin(c); !isUndefined(twin) {
		set(values, tomlTable{}, "projects", r.textAt(c.project, "name"))
		set(values, schema.Firefox, "projects", r.textAt(twin, "name"), "engine")
	}
}

var (
	projectName = regexp.MustCompile(`^[\w-]+$`)
	// dependsOnEngine matches code that asks which browser it is in, or for what seq's Firefox lacks.
	dependsOnEngine = regexp.MustCompile(
		`browserName|project\.name|emulateMedia|colorScheme|reducedMotion|forcedColors|hasTouch|isMobile|devices\[`)
)

// firefoxTwin gives the project that differs from the spec's only in that it is for Firefox. The specs are read once, as for
// Chromium, so there is none if they depend on the engine.
func (r *configReader) firefoxTwin(c *config) value {
	if len(c.emulated) > 0 || !projectName.MatchString(r.textAt(c.project, "name")) || r.browserOf(c, c.project) != schema.Chromium {
		return undefined{}
	}
	for _, m := range r.loader.modules {
		if m != c.module && dependsOnEngine.MatchString(m.script.Source.Text) {
			return undefined{}
		}
	}
	choosesTests := func(project value) bool {
		keys := []string{"testDir", "testMatch", "testIgnore", "grep", "grepInvert"}
		return slices.ContainsFunc(keys, func(key string) bool { return !isUndefined(r.at(project, key)) })
	}
	for _, other := range r.projectsOf(c) {
		isTwin := r.browserOf(c, other) == schema.Firefox && !choosesTests(other) && !choosesTests(c.project)
		if isTwin && projectName.MatchString(r.textAt(other, "name")) {
			return other
		}
	}
	return undefined{}
}
