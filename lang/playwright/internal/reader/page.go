package reader

import (
	"slices"
	"strconv"
	"strings"

	"seq/lang/ir"
	"seq/lang/playwright/internal/table"
	"seq/lang/schema"
)

// page is a tab. The one that a run starts with has no name.
type page struct {
	name    *ir.Literal
	context *browserContext
	// declared is its `browser` declaration, if it has one. labelled is set once it has the spec's own name.
	declared *ir.Browser
	labelled bool
	// visited is set once it has left about:blank.
	visited bool
}

type browserContext struct {
	// first is its first page, and taken is set once the spec has asked for that.
	first   *page
	taken   bool
	options *object
}

// probe notes which page a condition is about.
type probe struct{ page *page }

// look gives a read of the page that subject belongs to. One of another page is made there and then.
func (r *reader) look(subject value, e ir.Expr) ir.Expr {
	p, ok := subject.(*page)
	if !ok {
		p = r.fact(subject).page
	}
	switch {
	case p == nil || r.exact():
		return e
	case r.probing != nil && r.probing.page != nil && r.probing.page != p:
		return cannot("one condition of seq looks at one page")
	case r.probing != nil:
		r.probing.page = p
		return e
	case p == r.page:
		return e
	}
	let := &ir.Let{Value: e}
	r.emitOn(p, let)
	return r.capture("seen", fact{kind: r.kind(e)}, &let.Name)
}

func (r *reader) newPage(hint string, context *browserContext) *page {
	p := &page{name: &ir.Literal{Value: ""}, context: context}
	r.rename(p, hint)
	change(r, &r.test.pages, append(slices.Clip(r.test.pages), p))
	return p
}

func (r *reader) rename(p *page, base string) {
	name := base
	for i := 2; slices.ContainsFunc(r.test.pages, func(other *page) bool { return other != p && other.name.Value == name }); i++ {
		name = base + "-" + strconv.Itoa(i)
	}
	if p.name.Value = name; p.declared != nil {
		p.declared.Name.Text = name
	}
}

// namePage lets a page take the name of the first variable that holds it.
func (r *reader) namePage(p *page, variable string) {
	if name := table.KebabCase(variable); p.name != nil && !p.labelled && name != "" {
		p.labelled = true
		r.rename(p, name)
	}
}

func (r *reader) pageMember(owner value, name string) value {
	p, isPage := owner.(*page)
	if !isPage {
		p = owner.(*browserContext).first
	}
	switch {
	case p == nil:
	case name == "request":
		return host{path: "api", of: &api{page: p}}
	case slices.Contains([]string{"keyboard", "mouse", "touchscreen", "clock"}, name):
		return host{path: name, of: p}
	}
	return cannot("import cannot follow the property `%s`", name)
}

func (r *reader) pageMethod(p *page, name string, args []value) value {
	if found, ok := r.finder(p, nil, name, args); ok {
		return found
	}
	if result, ok := r.pageEvent(p, name, args); ok {
		return result
	}
	if result, ok := r.evaluation(p, name, args); ok {
		return result
	}
	switch name {
	case "url":
		return r.look(p, &ir.Global{Name: "url"})
	case "title":
		return r.look(p, &ir.Global{Name: "title"})
	case "content":
		return r.look(p, read("html", text("html")))
	case "context":
		return p.context
	case "mainFrame":
		return p
	case "viewportSize":
		return r.look(p, r.script("({ width: innerWidth, height: innerHeight })"))
	case "goto", "reload", "goBack", "goForward":
		return r.navigate(p, name, args)
	case "waitForNavigation":
		return r.waitForNavigation(p, r.options(arg(args, 0)))
	case "waitForLoadState", "pause", "setDefaultTimeout", "setDefaultNavigationTimeout", "bringToFront":
		// seq lets the page finish what an action began before it looks.
	case "waitForURL":
		wait := &ir.WaitUntil{Condition: r.urlFits(&ir.Global{Name: "url"}, arg(args, 0))}
		addOption(wait, "timeout", r.timeout(r.options(arg(args, 1))))
		return r.later(func() value { r.emitOn(p, wait); return undefined{} })
	case "emulateMedia":
		r.contextOptions(p, r.options(arg(args, 0)))
	case "setExtraHTTPHeaders":
		r.contextOption(p, "extraHTTPHeaders", arg(args, 0))
	case "route":
		r.mock(p, args)
	case "unroute":
		r.emitOn(p, r.step("unmock", "url", r.urlPattern(arg(args, 0))))
	case "unrouteAll":
		r.emitOn(p, r.step("unmock"))
	case "addInitScript":
		code := arg(args, 0)
		if content := r.at(code, "content"); !isUndefined(content) {
			code = content
		}
		r.emitOn(p, r.step("initScript", "script", r.pageScript(code, arg(args, 1))))
	case "close":
		if p.name != nil && p.declared == nil {
			r.emit(r.step("closeTab", "reference", p.name))
		}
	default:
		return r.pageShorthand(p, name, args)
	}
	return undefined{}
}

// later makes a promise whose step is written where it is awaited.
func (r *reader) later(settle func() value) value { return &pending{settle: settle} }

func (r *reader) contextOption(p *page, name string, v value) {
	options := r.newObject()
	options.put(name, v)
	r.contextOptions(p, options)
}

func (r *reader) navigate(p *page, name string, args []value) value {
	if name == "goto" && len(args) > 0 && !r.exact() {
		args = slices.Concat([]value{r.address(args[0])}, args[1:])
	}
	r.action(table.OnPage, p, name, args)
	change(r, &p.visited, true)
	return r.arrival(p)
}

// address puts a URL under the base URL that test.use gives.
func (r *reader) address(v value) value {
	used, _ := r.test.options.get("baseURL")
	base, _ := constant[string](r.withoutEnv(used))
	start := r.titleText(r.settled(v))
	switch origin := httpAddress.FindString(base); {
	case origin != "" && strings.HasPrefix(start, "/"):
		return r.join(text(origin), v)
	case isLiteral(v) && start == "":
		return text(r.basePath())
	}
	return v
}

// basePath gives the path of the config's base URL.
func (r *reader) basePath() string {
	base, _ := constant[string](r.setting("baseURL"))
	if origin := httpAddress.FindString(base); origin != "" && origin != base {
		return base[len(origin):]
	}
	return "/"
}

// pageShorthand reads the older page.click(selector) and its kin, which take the first match.
func (r *reader) pageShorthand(p *page, name string, args []value) value {
	if findRow(table.OnPage, name) != nil {
		return r.action(table.OnPage, p, name, args)
	}
	if len(args) == 0 || !slices.Contains(shorthands, name) {
		return cannot("seq has nothing like page.%s", name)
	}
	all := r.selector(p, nil, args[0])
	if name == "dragAndDrop" {
		name, args = "dragTo", []value{nil, r.first(r.selector(p, nil, arg(args, 1)))}
	}
	return r.shorthand(all, name, args[1:])
}

var shorthands = strings.Fields(`click dblclick tap hover focus fill type press check uncheck setChecked selectOption setInputFiles dragAndDrop
	dispatchEvent textContent innerText innerHTML inputValue getAttribute isVisible isHidden isEnabled isDisabled isChecked isEditable
	waitForSelector $ $$ $eval $$eval`)

func (r *reader) shorthand(all ir.Expr, name string, args []value) value {
	switch name {
	case "$$":
		return &matches{locator: all}
	case "$$eval":
		return r.locatorMethod(all, "evaluateAll", args)
	case "$eval":
		return r.locatorMethod(r.first(all), "evaluate", args)
	case "$", "waitForSelector":
		handle := r.first(all)
		if name != "$" {
			r.locatorMethod(handle, "waitFor", args)
		}
		f := *r.fact(handle)
		f.class = "handle"
		return r.note(handle, f)
	}
	return r.locatorMethod(r.first(all), name, args)
}

func (r *reader) contextMethod(context *browserContext, name string, args []value) value {
	p := context.first
	switch name {
	case "newPage":
		return r.openPage(context)
	case "close", "setDefaultTimeout", "setDefaultNavigationTimeout", "clearPermissions":
		return undefined{}
	case "browser":
		return host{path: "browser"}
	}
	if p == nil {
		p = r.firstPage(context)
	}
	if option := map[string]string{"setGeolocation": "geolocation", "grantPermissions": "permissions", "setExtraHTTPHeaders": "extraHTTPHeaders"}[name]; option != "" {
		r.contextOption(p, option, arg(args, 0))
		return undefined{}
	}
	switch name {
	case "route", "unroute", "unrouteAll", "waitForEvent", "addInitScript":
		return r.pageMethod(p, name, args)
	case "storageState":
		return r.saveState(p, r.options(arg(args, 0)))
	case "cookies":
		return r.perform(p, r.step("storage.getCookies", "revealValues", literal(true)))
	case "addCookies":
		for _, each := range r.itemsOf(arg(args, 0)) {
			r.emitOn(p, r.stepFrom("storage.setCookie", r.options(each)))
		}
		return undefined{}
	case "clearCookies":
		only(r.options(arg(args, 0)), "name")
		if cookie := r.option(r.options(arg(args, 0)), "name"); cookie != nil {
			return r.perform(p, r.step("storage.removeCookie", "name", cookie))
		}
		return r.perform(p, r.step("storage.clear", "types", r.data(r.newArray(text("cookies")))))
	}
	return r.action(table.OnContext, p, name, args)
}

// stepFrom makes a step whose parameters are named as the fields of an object are.
func (r *reader) stepFrom(verb string, fields *object) *ir.Call {
	step := r.step(verb)
	only(fields, step.Verb.Action.Params.Names()...)
	for _, key := range fields.keys {
		if e := r.option(fields, key); e != nil {
			setArg(step, key, e)
		}
	}
	return step
}

// openPage reads context.newPage(). A context's first page is a browser; the others are its tabs.
func (r *reader) openPage(context *browserContext) *page {
	switch first := context.first; {
	case first == nil:
		p := r.firstPage(context)
		change(r, &context.taken, true)
		return p
	case context == r.test.own.context && !r.test.ownTaken:
		change(r, &r.test.ownTaken, true)
		return first
	case context != r.test.own.context && !context.taken:
		change(r, &context.taken, true)
		return first
	}
	p := r.newPage("tab", context)
	r.emitOn(context.first, r.step("openTab", "reference", p.name))
	return p
}

func (r *reader) firstPage(context *browserContext) *page {
	p := r.test.own
	if _, own := context.options.get("storageState"); r.test.ownTaken || own && r.inherits() {
		if r.branches > 0 {
			cannot("a sequence declares its browsers before it starts")
		}
		p = r.newPage("user", context)
		p.declared = &ir.Browser{Name: ir.Name{Text: p.name.Value.(string)}}
		revise(r, &r.test.sequence.Browsers, append(slices.Clip(r.test.sequence.Browsers), p.declared))
	}
	change(r, &r.test.ownTaken, true)
	change(r, &context.first, p)
	r.contextOptions(p, context.options)
	if _, own := context.options.get("storageState"); !own && p.declared != nil {
		state, _ := r.test.options.get("storageState")
		r.loadState(p, state)
	}
	return p
}

func (r *reader) browserCall(name string, args []value) value {
	if r.frame == nil {
		return cannot("it acts outside a test")
	}
	switch name {
	case "newContext":
		return &browserContext{options: r.options(arg(args, 0))}
	case "newPage":
		return r.openPage(&browserContext{options: r.options(arg(args, 0))})
	case "launch":
		return host{path: "browser"}
	case "close":
		return undefined{}
	}
	return cannot("seq has nothing like browser.%s", name)
}

// urlFits gives the test that waitForURL and its kin make of an address: by glob, regex or function.
func (r *reader) urlFits(url ir.Expr, pattern value) ir.Expr {
	if f, ok := pattern.(*function); ok {
		return r.truth(r.callback(f, r.parsedURL(url)))
	}
	if r.is(pattern, schema.KindRegex) {
		return r.matches(url, pattern)
	}
	if glob, known := constant[string](r.settled(pattern)); known && strings.ContainsAny(glob, "*{") {
		return binary(url, "matches", &ir.Regex{Pattern: globSource(glob)})
	}
	if template, ok := pattern.(*ir.Template); ok && strings.Contains(r.titleText(template), "*") {
		return binary(url, "matches", r.mapText(template, globSource))
	}
	return r.urlIs(url, pattern)
}

// urlIs compares an address with one that may be relative to the base URL.
func (r *reader) urlIs(url ir.Expr, wanted value) ir.Expr {
	start := r.titleText(r.settled(wanted))
	if samples := r.fact(wanted).samples; len(samples) > 1 {
		start = r.titleText(samples[0])
	}
	if origin := httpAddress.FindString(start); origin == start && isLiteral(wanted) && origin != "" {
		wanted = text(origin + "/")
	}
	switch {
	case httpAddress.MatchString(start) || strings.HasPrefix(start, "about:"):
		return binary(url, "==", r.data(wanted))
	case strings.HasPrefix(start, "/") && isLiteral(wanted) && !strings.ContainsAny(start, "?#"):
		return both("and", binary(&ir.Global{Name: "path"}, "==", text(start)), negate(binary(url, "matches", &ir.Regex{Pattern: "[?#]"})))
	case strings.HasPrefix(start, "/"):
		return binary(r.afterOrigin(url), "==", r.data(wanted))
	}
	if base := r.basePath(); base != "/" {
		return r.compute(schema.KindBoolean, "new URL(", wanted, ", location.origin + ", text(base), ").href === ", url)
	}
	return r.compute(schema.KindBoolean, "new URL(", wanted, ", location.origin).href === ", url)
}

func (r *reader) afterOrigin(url ir.Expr) ir.Expr {
	return apply(nil, "match", url, &ir.Regex{Pattern: `^[^/]*\/\/[^/]*(.*)`})
}

// globSource gives the regex that one of Playwright's URL globs means.
func globSource(glob string) string {
	var source strings.Builder
	if source.WriteString("^"); strings.HasPrefix(glob, "/") {
		source.WriteString(`[^/]*\/\/[^/]*`)
	}
	for i, grouped := 0, false; i < len(glob); i++ {
		switch c := glob[i]; {
		case strings.HasPrefix(glob[i:], "**"):
			source.WriteString(".*")
			i++
		case c == '*':
			source.WriteString("[^/]*")
		case c == '{' || c == '}':
			grouped = c == '{'
			source.WriteString(map[bool]string{true: "(?:", false: ")"}[grouped])
		case c == ',' && grouped:
			source.WriteString("|")
		default:
			source.WriteString(quoteRegex(glob[i : i+1]))
		}
	}
	return strings.TrimSuffix(strings.TrimPrefix(source.String()+"$", "^.*"), ".*$")
}

var regexSigns = strings.NewReplacer(`\`, `\\`, `/`, `\/`, `.`, `\.`, `+`, `\+`, `*`, `\*`, `?`, `\?`, `(`, `\(`, `)`, `\)`,
	`|`, `\|`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`, `^`, `\^`, `$`, `\$`, "\n", `\n`)

func quoteRegex(s string) string { return regexSigns.Replace(s) }
