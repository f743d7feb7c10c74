package playwright

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/fileio"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// Config gives the playwright.config for a workspace's settings, as it must read in the folder out.
func Config(config workspace.Config, out string) string {
	var w jsgen.Writer
	w.Comment(jsgen.ExportedMark + workspace.ConfigName + ".")
	w.Import([]string{"defineConfig"}, "@playwright/test")
	entries := []jsgen.Entry{entry("testMatch", jsgen.String("**/*.spec.ts")), entry("fullyParallel", jsgen.Literal(true))}
	if config.Jobs > 0 {
		entries = append(entries, entry("workers", jsgen.Number(float64(config.Jobs))))
	}
	if config.Before != "" {
		entries = append(entries, entry("globalSetup", jsgen.String("./"+table.SetUpName)))
	}
	entries = append(entries, projectEntries(config)...)
	var projects []jsgen.Code
	for _, project := range config.Projects {
		projects = append(projects, projectCode(project, config))
	}
	if len(projects) > 0 {
		entries = append(entries, entry("projects", jsgen.Array(projects...)))
	}
	if config.Server.Command != "" {
		entries = append(entries, entry("webServer", webServer(config, out)))
	}
	text := jsgen.Call("defineConfig", jsgen.Object(entries...)).Text
	if strings.Contains(text, "deviceOptions(") {
		w.Import([]string{"deviceOptions"}, "./"+table.SupportName)
	}
	w.Blank()
	w.Line("export default ", text, ";")
	return w.String()
}

func milliseconds(d time.Duration) jsgen.Code { return jsgen.Number(float64(d.Milliseconds())) }

// projectEntries gives the settings that a project may have for itself.
func projectEntries(config workspace.Config) []jsgen.Entry {
	entries := []jsgen.Entry{entry("timeout", jsgen.Number(cmp.Or(float64(config.Timeouts.Run.Milliseconds()), table.RunLimit)))}
	if config.Retries > 0 {
		entries = append(entries, entry("retries", jsgen.Number(float64(config.Retries))))
	}
	if limit := config.Timeouts.Expect; limit > 0 {
		entries = append(entries, entry("expect", jsgen.Object(entry("timeout", milliseconds(limit)))))
	}
	if use := useEntries(config); len(use) > 0 {
		entries = append(entries, entry("use", jsgen.Object(use...)))
	}
	return entries
}

// projectCode spells a project with what it changes of the workspace's settings.
func projectCode(project workspace.Project, shared workspace.Config) jsgen.Code {
	entries := []jsgen.Entry{entry("name", jsgen.String(project.Name))}
	if len(project.Tags) > 0 {
		entries = append(entries, entry("grep", tagsRegex(project.Tags)))
	}
	if len(project.NotTags) > 0 {
		entries = append(entries, entry("grepInvert", tagsRegex(project.NotTags)))
	}
	changed := func(own, inherited []jsgen.Entry) []jsgen.Entry {
		return slices.DeleteFunc(own, func(e jsgen.Entry) bool { return e.Key == "use" || slices.Contains(inherited, e) })
	}
	entries = append(entries, changed(projectEntries(project.Config), projectEntries(shared))...)
	if use := changed(useEntries(project.Config), useEntries(shared)); len(use) > 0 {
		entries = append(entries, entry("use", jsgen.Object(use...)))
	}
	return jsgen.Object(entries...)
}

func tagsRegex(tags []string) jsgen.Code {
	quoted := make([]string, len(tags))
	for i, tag := range tags {
		quoted[i] = strings.ReplaceAll(regexp.QuoteMeta(tag), "/", `\/`)
	}
	return jsgen.Regex("@("+strings.Join(quoted, "|")+")( |$)", "")
}

func useEntries(config workspace.Config) (use []jsgen.Entry) {
	if base, found := jsgen.Address(config, "baseUrl", "server.url"); found {
		use = append(use, entry("baseURL", base))
	}
	if config.Engine != "" {
		use = append(use, entry("browserName", jsgen.String(config.Engine)))
	}
	if config.TestIDAttribute != "" {
		use = append(use, entry("testIdAttribute", jsgen.Setting(config, "testIdAttribute", config.TestIDAttribute)))
	}
	if size := config.Viewport; size != (workspace.Viewport{}) {
		width, height := float64(cmp.Or(size.Width, 1280)), float64(cmp.Or(size.Height, 720))
		use = append(use, entry("viewport", jsgen.Object(entry("width", jsgen.Number(width)), entry("height", jsgen.Number(height)))))
	}
	if limit := config.Timeouts.Target; limit > 0 {
		use = append(use, entry("actionTimeout", milliseconds(limit)))
	}
	native, emulate := emulationEntries(config)
	credentials, origins := originEntries(config)
	use = slices.Concat(use, native, credentials)
	own := jsgen.SupportSettings(config)
	if len(emulate) > 0 {
		own = append(own, entry("emulate", jsgen.Object(emulate...)))
	}
	if len(origins) > 0 {
		own = append(own, entry("origins", jsgen.Object(origins...)))
	}
	if len(own) > 0 {
		use = append(use, entry("seq", jsgen.Object(own...)))
	}
	return use
}

// emulationEntries gives [emulate] as Playwright's own options, and what is left for the support file.
func emulationEntries(config workspace.Config) (native, others []jsgen.Entry) {
	values := jsgen.Settings(config, "emulate", config.Emulate)
	for _, value := range values {
		switch theirs := table.ContextOptions[value.Key]; {
		case value.Key == "device":
			native = slices.Insert(native, 0, jsgen.Spread(jsgen.Call("deviceOptions", value.Value)))
		case theirs != "":
			native = append(native, entry(theirs, value.Value))
		default:
			others = append(others, value)
		}
	}
	if config.Emulate["geolocation"] != nil {
		// In seq, a page may read an emulated position without asking.
		granted, _ := config.Emulate["permissions"].([]any)
		native = slices.DeleteFunc(native, func(e jsgen.Entry) bool { return e.Key == "permissions" })
		native = append(native, entry("permissions", jsgen.Setting(config, "", append(slices.Clip(granted), "geolocation"))))
	}
	return native, others
}

// originEntries gives [origins] as Playwright's own options, and what is left for the support file.
func originEntries(config workspace.Config) (native, others []jsgen.Entry) {
	var accounts []jsgen.Code
	for _, name := range slices.Sorted(maps.Keys(config.Origins)) {
		origin := config.Origins[name]
		if origin.User != "" || origin.Password != "" {
			accounts = append(accounts, jsgen.Object(entry("origin", jsgen.String(strings.TrimSuffix(name, "/"))),
				entry("username", jsgen.Expanded(origin.User, true)), entry("password", jsgen.Expanded(origin.Password, true))))
		}
		var own []jsgen.Entry
		if len(origin.Headers) > 0 {
			own = append(own, entry("headers", expandedTexts(origin.Headers)))
		}
		if origin.IgnoreCertificateErrors {
			own = append(own, entry("ignoreCertificateErrors", jsgen.Literal(true)))
		}
		if len(own) > 0 {
			others = append(others, entry(name, jsgen.Object(own...)))
		}
	}
	if len(accounts) > 0 {
		native = append(native, entry("httpCredentials", jsgen.Array(accounts...)))
	}
	return native, others
}

// unmetInFirefox names a setting of an origin that Playwright can give Firefox only for all sites, or is "".
func unmetInFirefox(config workspace.Config) string {
	for _, project := range config.Projects {
		if setting := unmetInFirefox(project.Config); setting != "" {
			return setting
		}
	}
	if config.Engine != schema.Firefox || len(config.Projects) > 0 {
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(config.Origins)) {
		switch origin := config.Origins[name]; {
		case origin.IgnoreCertificateErrors:
			return fmt.Sprintf("`ignoreCertificateErrors` of [origins.%q]", name)
		case len(origin.Headers) > 0:
			return fmt.Sprintf("`headers` of [origins.%q]", name)
		}
	}
	return ""
}

func expandedTexts(texts map[string]string) jsgen.Code {
	var entries []jsgen.Entry
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		entries = append(entries, entry(name, jsgen.Expanded(texts[name], true)))
	}
	return jsgen.Object(entries...)
}

func webServer(config workspace.Config, out string) jsgen.Code {
	server := config.Server
	url, _ := jsgen.Address(config, "server.url", "baseUrl")
	folder, err := filepath.Rel(fileio.Absolute(out), server.Cwd)
	if err != nil {
		folder = server.Cwd
	}
	reuse := jsgen.Raw("!process.env.CI")
	if server.Reuse != nil {
		reuse = jsgen.Literal(*server.Reuse)
	}
	entries := []jsgen.Entry{
		entry("command", jsgen.String(server.Command)), entry("url", url),
		entry("cwd", jsgen.String(filepath.ToSlash(folder))), entry("reuseExistingServer", reuse),
	}
	if server.Timeout > 0 {
		entries = append(entries, entry("timeout", milliseconds(server.Timeout)))
	}
	env := map[string]any{}
	for name, value := range server.Env {
		env[name] = value
	}
	if set := jsgen.Settings(config, "server.env", env); len(set) > 0 {
		entries = append(entries, entry("env", jsgen.Object(set...)))
	}
	return jsgen.Object(entries...)
}
