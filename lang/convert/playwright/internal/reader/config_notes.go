package reader

import (
	"maps"
	"slices"
	"strings"

	"seq/lang/diag"
)

// Every key of a config is either carried over or named.

var (
	carriedKeys = strings.Fields(`use projects name testDir testMatch testIgnore dependencies teardown globalSetup globalTeardown
		webServer workers fullyParallel retries timeout expect expect.timeout use.baseURL use.viewport use.testIdAttribute
		use.actionTimeout use.navigationTimeout
		use.storageState use.httpCredentials use.ignoreHTTPSErrors use.defaultBrowserType use.browserName`)
	// toolKeys change how Playwright runs or records the tests, and no verdict.
	toolKeys = strings.Fields(`reporter outputDir forbidOnly maxFailures quiet preserveOutput metadata reportSlowTests updateSnapshots
		captureGitInfo use.trace use.video use.screenshot use.headless use.channel use.acceptDownloads`)
)

// leftOut notes the keys of the config, and of the spec's project, that nothing stands for.
func (r *configReader) leftOut(c *config) {
	note := func(prefix string, table value) {
		fields, _ := table.(*object)
		for i := 0; fields != nil && i < len(fields.keys); i++ {
			key, v := prefix+fields.keys[i], fields.values[i]
			_, unread := v.(unknown)
			switch {
			case isUndefined(v):
			case slices.Contains(toolKeys, key):
				r.unusedKeys[key] = true
			case unread:
				r.warnOfSetting(c, key)
			case slices.Contains(carriedKeys, key), prefix == "use." && (emulated(fields.keys[i]) != "" || r.usedOptions[fields.keys[i]]):
			default:
				r.warnOfSetting(c, key)
			}
		}
	}
	note("", c.whole)
	note("", c.project)
	note("expect.", r.inProject(c, c.project, "expect"))
	note("use.", c.use)
}

// configNotes names what was left out and changes no verdict.
func (r *configReader) configNotes(configs []*config) (notes []string) {
	var others []string
	taken := map[value]bool{}
	for _, c := range configs {
		if !taken[c.project] {
			taken[c.project], taken[r.firefoxTwin(c)] = true, true
		}
	}
	for _, c := range configs {
		for _, project := range r.projectsOf(c) {
			if name := r.textAt(project, "name"); !taken[project] && c.exported == nil && !slices.Contains(others, name) {
				others = append(others, name)
			}
		}
	}
	if len(others) > 0 {
		notes = append(notes, "no test was imported for these projects of the config: "+strings.Join(others, ", "))
	}
	if keys := slices.Sorted(maps.Keys(r.unusedKeys)); len(keys) > 0 {
		notes = append(notes, "these keys of the config are about Playwright itself, and were left out: "+strings.Join(keys, ", "))
	}
	return notes
}

func (r *configReader) warnOfSetting(c *config, key string) {
	src, message := c.module.script.Source, "the config's `"+key+"` was not imported"
	if slices.ContainsFunc(r.warnings, func(d diag.Diagnostic) bool { return d.Source == src && d.Message == message }) {
		return
	}
	var span diag.Span
	name := key[strings.LastIndex(key, ".")+1:]
	if at := strings.Index(src.Text, name); at >= 0 {
		span = diag.Span{Start: at, End: at + len(name)}
	}
	r.warn(src, span, message, "The sequences run without it. See whether they need it.")
}
