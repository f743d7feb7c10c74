package reader

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
)

// tomlTable is a table of seq.toml.
type tomlTable = map[string]any

// set puts a value at a path of keys, unless it is nil.
func set(t tomlTable, value any, path ...string) {
	if value == nil {
		return
	}
	for _, key := range path[:len(path)-1] {
		if _, isTable := t[key].(tomlTable); !isTable {
			t[key] = tomlTable{}
		}
		t = t[key].(tomlTable)
	}
	t[path[len(path)-1]] = value
}

// settings gives the seq.toml under which the sequences give the specs' verdicts.
func (r *configReader) settings(c *config, ofExport bool) string {
	r.config = c
	values := tomlTable{}
	switch {
	case c.exported != nil:
		values = r.exportedSettings(c.exported)
	case ofExport:
		r.commonSettings(values, r.setting, number(c.expectTimeout))
	default:
		r.ownSettings(values, c)
	}
	text, _ := toml.Marshal(values) // It holds only what TOML can.
	if ofExport {
		return string(text)
	}
	const clicks = `
[clickValidation]
# Playwright ignores console errors. With "error", one that follows a click fails it.
consoleErrors = "warn"
`
	return strings.TrimPrefix(string(text)+clicks, "\n")
}

// ownSettings reads a config that a person wrote.
func (r *configReader) ownSettings(values tomlTable, c *config) {
	values["conventions"] = "playwright"
	// An action and a wait may take as long as the test.
	set(values, tomlDuration(number(c.testTimeout)), "timeouts", "target")
	set(values, tomlDuration(number(c.testTimeout)), "timeouts", "wait")
	set(values, tomlDuration(number(runLimit(c.testTimeout))), "timeouts", "run")
	r.commonSettings(values, r.setting, number(c.expectTimeout))
	if retries, _ := constant[float64](r.inProject(c, c.project, "retries")); retries > 0 {
		values["retries"] = int(retries)
	}
	if workers, _ := constant[float64](r.at(c.whole, "workers")); !literalIs(r.inProject(c, c.project, "fullyParallel"), true) {
		values["jobs"] = 1 // The tests of a file may count on their order.
	} else if workers >= 1 {
		values["jobs"] = int(workers)
	}
	if len(c.emulated) > 0 {
		values["emulate"] = c.emulated
	}
	if r.library.callsNode && c.folder != "" {
		// Relative paths in such code count from where Playwright is run.
		folder := filepath.ToSlash(c.workFolder) + "/." // Spelled so, it is not taken for the same path in a sequence.
		values["nodeFolder"], r.places = folder, append(r.places, folder)
	}
	if r.suite.around.helper() != nil {
		set(values, suiteHelper, "suite", "before")
	}
	for i, server := range r.itemsOf(r.at(c.whole, "webServer")) {
		if i > 0 || !r.serverSettings(values, server) {
			r.warnOfSetting(c, "webServer")
		}
	}
	r.originSettings(values, c)
	r.engineSettings(values, c)
}

// runLimit gives a sequence the time that its test had, and as much again for seq's proofs.
func runLimit(test float64) float64 {
	const least = 10_000
	if test <= 0 {
		return 0
	}
	return max(2*test, least)
}

// serverSettings reports whether a webServer can be carried over.
func (r *configReader) serverSettings(values tomlTable, server value) bool {
	command, url := r.textAt(server, "command"), r.tomlValue(r.withoutEnv(r.at(server, "url")))
	if port := r.tomlValue(r.withoutEnv(r.at(server, "port"))); port != nil {
		url = fmt.Sprint("http://localhost:", port)
		// Playwright only asks whether the port is open. The base URL says what is spoken there.
		if strings.HasSuffix(r.baseOrigin(), fmt.Sprint(":", port)) {
			url = r.baseOrigin()
		}
	}
	if command == "" || url == nil {
		return false
	}
	folder := filepath.ToSlash(r.config.pathOf(r.textAt(server, "cwd")))
	r.places = append(r.places, folder)
	values["server"] = tomlTable{"command": command, "url": url, "cwd": folder}
	set(values, r.tomlValue(r.at(server, "env")), "server", "env")
	set(values, tomlDuration(r.at(server, "timeout")), "server", "timeout")
	if reuse := r.at(server, "reuseExistingServer"); isUndefined(reuse) || literalIs(reuse, false) {
		set(values, false, "server", "reuse")
	}
	return true
}

func (r *configReader) baseOrigin() string {
	base, _ := constant[string](r.setting("baseURL"))
	return httpAddress.FindString(base)
}

// originSettings gives the site its password, and accepts its certificate. seq does either for one origin only.
func (r *configReader) originSettings(values tomlTable, c *config) {
	site, account := r.baseOrigin(), r.setting("httpCredentials")
	if !isUndefined(account) {
		origin := cmp.Or(r.textAt(account, "origin"), site)
		user, password := r.tomlValue(r.withoutEnv(r.at(account, "username"))), r.tomlValue(r.withoutEnv(r.at(account, "password")))
		if origin == "" || user == nil || password == nil {
			r.warnOfSetting(c, "use.httpCredentials")
		} else {
			set(values, tomlTable{"user": user, "password": password}, "origins", origin, "auth")
		}
	}
	if !literalIs(r.setting("ignoreHTTPSErrors"), true) {
		return
	}
	origins := r.secureOrigins()
	if strings.HasPrefix(site, "https:") {
		origins = append(origins, site)
	}
	for _, origin := range origins {
		set(values, true, "origins", origin, "ignoreCertificateErrors")
	}
}

var secureOrigin = regexp.MustCompile(`['"` + "`" + `](https://[\w.-]+(?::\d+)?)[/'"` + "`" + `]`)

// secureOrigins lists the https origins that the code names.
func (r *configReader) secureOrigins() (origins []string) {
	for _, m := range r.loader.modules {
		for _, found := range secureOrigin.FindAllStringSubmatch(m.script.Source.Text, -1) {
			origins = append(origins, found[1])
		}
	}
	return origins
}

// commonSettings takes what any config may have. use gives one of its options.
func (r *configReader) commonSettings(values tomlTable, use func(path ...string) value, expectTimeout value) {
	base, _ := r.tomlValue(use("baseURL")).(string)
	if httpAddress.MatchString(base) || strings.HasPrefix(base, "${") {
		values["baseUrl"] = base
	}
	if attribute, _ := r.tomlValue(use("testIdAttribute")).(string); attribute != "" && attribute != usualTestID {
		values["testIdAttribute"] = attribute
	}
	width, _ := constant[float64](use("viewport", "width"))
	if height, _ := constant[float64](use("viewport", "height")); width >= 1 && height >= 1 {
		values["viewport"] = tomlTable{"width": int(width), "height": int(height)}
	}
	set(values, tomlDuration(expectTimeout), "timeouts", "expect")
	set(values, tomlDuration(use("actionTimeout")), "timeouts", "target")
}

func tomlDuration(v value) any {
	if ms, _ := constant[float64](v); ms >= 1 {
		return (time.Duration(ms) * time.Millisecond).String()
	}
	return nil
}

// tomlValue gives data as a setting, in which the environment is read by ${NAME}. It gives nil for what cannot be one.
func (r *configReader) tomlValue(v value) any {
	switch v := v.(type) {
	case *ir.Literal:
		if n, isNumber := v.Value.(float64); isNumber && n == float64(int64(n)) {
			return int64(n)
		} else if text, isText := v.Value.(string); isText {
			return strings.ReplaceAll(text, "${", "$${")
		}
		return v.Value
	case *ir.Apply:
		if name, known := ir.Text(v.Args.Get("name")); known && v.Name.Text == "env" {
			return "${" + name + "}"
		}
	case *ir.Template:
		return r.tomlText(v)
	case *array:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = r.tomlValue(item)
			if items[i] == nil {
				return nil
			}
		}
		return items
	case *object:
		fields := tomlTable{}
		for i, key := range v.keys {
			set(fields, r.tomlValue(v.values[i]), key)
		}
		return fields
	}
	return nil
}

func (r *configReader) tomlText(template *ir.Template) any {
	var whole strings.Builder
	for _, part := range template.Parts {
		var piece value = text(part.Text)
		if part.Hole != nil {
			piece = part.Hole
		}
		written, ok := r.tomlValue(piece).(string)
		if !ok {
			return nil
		}
		whole.WriteString(written)
	}
	return whole.String()
}

// exportedSettings reads back a config that export wrote.
func (r *configReader) exportedSettings(config value) tomlTable {
	values := r.projectSettings(config)
	set(values, r.tomlValue(r.at(config, "workers")), "jobs")
	for _, project := range r.itemsOf(r.at(config, "projects")) {
		own := r.projectSettings(project)
		set(own, tagsIn(r.at(project, "grep")), "tags")
		set(own, tagsIn(r.at(project, "grepInvert")), "notTags")
		name, _ := constant[string](r.at(project, "name"))
		set(values, own, "projects", name)
	}
	r.serverSettings(values, r.at(config, "webServer"))
	if !isUndefined(r.at(config, "globalSetup")) {
		r.readBefore()
	}
	if r.before != nil {
		set(values, r.before.name, "suite", "before")
	}
	return values
}

var tagsInGrep = regexp.MustCompile(`^@\((.*)\)\( \|\$\)$`)

// tagsIn gives the tags of a regex that export wrote, or nil.
func tagsIn(v value) any {
	if grep, ok := v.(*ir.Regex); ok {
		if found := tagsInGrep.FindStringSubmatch(grep.Pattern); found != nil {
			return strings.Split(backslashed.ReplaceAllString(found[1], "$1"), "|")
		}
	}
	return nil
}

func (r *configReader) readBefore() {
	setUp := r.at(r.loader.exportsOf(filepath.Join(r.config.folder, table.SetUpName+".ts")), "default")
	if r.try(func() { r.before = r.exports.exportedHelper(setUp) }) != "" {
		r.warnOfSetting(r.config, "globalSetup")
	}
}

// projectSettings reads what the top of an exported config, or one of its projects, may set.
func (r *configReader) projectSettings(project value) tomlTable {
	values := tomlTable{}
	use := func(path ...string) value { return r.at(r.at(project, "use"), path...) }
	r.commonSettings(values, use, r.at(project, "expect", "timeout"))
	set(values, r.tomlValue(use("browserName")), "engine")
	set(values, r.tomlValue(r.at(project, "retries")), "retries")
	if limit := r.at(project, "timeout"); !literalIs(limit, table.RunLimit) {
		set(values, tomlDuration(limit), "timeouts", "run")
	}
	set(values, tomlDuration(use("seq", "waitTimeout")), "timeouts", "wait")
	if literalIs(use("seq", "likePlaywright"), true) {
		values["conventions"] = "playwright"
	}
	for _, key := range []string{"vars", "emulate", "origins", "clickValidation"} {
		set(values, r.tomlValue(use("seq", key)), key)
	}
	options := maps.Clone(table.ContextOptions)
	options["device"] = "device"
	for ours, theirs := range options {
		set(values, r.tomlValue(use(theirs)), "emulate", ours)
	}
	for _, account := range r.itemsOf(use("httpCredentials")) {
		origin, _ := constant[string](r.at(account, "origin"))
		set(values, r.tomlValue(r.at(account, "username")), "origins", origin, "auth", "user")
		set(values, r.tomlValue(r.at(account, "password")), "origins", origin, "auth", "password")
	}
	return values
}
