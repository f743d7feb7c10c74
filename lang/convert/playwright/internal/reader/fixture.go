package reader

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
)

// fixtureReader sets up a test's fixtures, its options and its saved storage.
type fixtureReader struct {
	*evaluator
	// savers holds the sequence that saves each file of storage, and stateUsers the pages that start from one.
	savers     map[string]*ir.Sequence
	stateUsers []stateUser
}

// fixtures is what one test.extend adds.
type fixtures struct {
	parent      *fixtures
	definitions *object
}

// fixtureKey tells a fixture from the one of the same name that it overrides.
type fixtureKey struct {
	definition value
	name       string
}

// fixtureUse is the `use` function of a fixture.
type fixtureUse struct {
	frame    *frame
	branches int
	value    value
}

// ignoredOptions change how Playwright runs or records a test, and not what the page sees.
var ignoredOptions = []string{
	"headless", "trace", "video", "screenshot", "actionTimeout", "navigationTimeout", "launchOptions", "acceptDownloads",
	"channel", "browserName", "defaultBrowserType", "recordVideo", "recordHar", "testIdAttribute", "baseURL", "ignoreHTTPSErrors",
}

// emulated gives the parameter of `emulate` that stands for one of Playwright's options for a context, or "".
func emulated(option string) string {
	param, _ := table.KeyOf(table.ContextOptions, option)
	return cmp.Or(param, map[string]string{"media": "media", "device": "device", "extraHTTPHeaders": "headers"}[option])
}

// fixtureArgs sets up the fixtures that a function's first parameter names, and gives its arguments.
func (r *fixtureReader) fixtureArgs(f *function, set *fixtures) []value {
	wanted := r.newObject()
	for _, name := range r.fixtureNames(f) {
		wanted.put(name, r.fixture(name, set, set))
	}
	return []value{wanted, host{path: "testInfo"}}
}

func (r *fixtureReader) fixtureNames(f *function) (names []string) {
	if len(f.params.List) > 0 {
		if pattern, ok := f.params.List[0].Target.(*ast.ObjectPattern); ok {
			for _, property := range pattern.Properties {
				name, _, _ := r.patternField(property)
				names = append(names, name)
			}
		}
	}
	return names
}

// fixture gives a fixture's value, looking for its definition from one extension upwards.
func (r *fixtureReader) fixture(name string, from, all *fixtures) value {
	for from != nil && !slices.Contains(from.definitions.keys, name) {
		from = from.parent
	}
	if from == nil && name == "page" && all.defines("context") {
		return r.pageOfContext(all)
	}
	if from == nil {
		return r.builtinFixture(name)
	}
	definition, _ := from.definitions.get(name)
	if pair, ok := definition.(*array); ok && len(pair.items) == 2 {
		if _, hasOptions := pair.items[1].(*object); hasOptions {
			definition = pair.items[0]
			if configured, given := r.config.use.get(name); given && literalIs(r.at(pair.items[1], "option"), true) {
				definition, r.configs.usedOptions[name] = configured, true
			}
		}
	}
	if override, used := r.test.options.get(name); used {
		definition = override
	}
	f, ok := definition.(*function)
	if !ok {
		return definition
	}
	key := fixtureKey{f, name}
	if r.test.fixtures[key] == nil {
		r.test.fixtures[key] = unknown{"the fixture " + name + " depends on itself"}
		r.journal = append(r.journal, func() { delete(r.test.fixtures, key) })
		r.test.fixtures[key] = r.setUp(name, f, from, all)
	}
	return r.test.fixtures[key]
}

// setUp reads a fixture as a helper: what follows `use` is its teardown.
func (r *fixtureReader) setUp(name string, f *function, from, all *fixtures) value {
	needs, options := r.newObject(), map[string]value{}
	for _, need := range r.fixtureNames(f) {
		if need == name {
			needs.put(need, r.fixture(need, from.parent, all))
		} else {
			needs.put(need, r.fixture(need, all, all))
		}
		if given, _ := needs.get(need); r.defaultOf(need, all) != nil && r.isData(given) {
			options[need] = r.defaultOf(need, all)
		}
	}
	var made value
	if len(options) > 0 && r.attempt(func() { made = r.runFixture(name, f, *needs, options) }) {
		return made
	}
	return r.runFixture(name, f, *needs, nil)
}

// runFixture writes the call of a fixture's helper. Those of its needs that are options, with these defaults, become params.
func (r *fixtureReader) runFixture(name string, f *function, needs object, options map[string]value) value {
	run := &ir.Run{}
	use := &fixtureUse{branches: r.branches, value: unknown{"the fixture " + name + " cannot be read up to its `use`"}}
	h := r.suite.hookHelper(f, jsgen.KebabCase(name)+"-fixture", func() {
		for _, key := range needs.keys {
			if given, _ := needs.get(key); options[key] != nil {
				if given == options[key] {
					given = undefined{}
				}
				needs.put(key, r.helpers.param(plainName(key), given, options[key], run))
			}
		}
		listeners := len(r.test.listeners)
		use.frame = r.frame
		read := func() { r.inline(f, undefined{}, []value{&needs, host{path: "use", of: use}, host{path: "testInfo"}}) }
		if !r.attempt(read) && !r.attempt(func() { r.fixtureInNode(name, f, &needs, use) }) {
			read()
		}
		if r.frame.teardownFrom != nil {
			r.events.replayInTeardown(listeners)
		}
	})
	if h != nil {
		run.Name = h.sequence.Name
		run.Args = slices.DeleteFunc(run.Args, func(given ir.Arg) bool { return h.sequence.Param(given.Name.Text) == nil })
		r.emit(run)
	}
	return use.value
}

// defaultOf gives the value that a fixture is defined as, if that is plain data and no function. Else it gives nil.
func (r *fixtureReader) defaultOf(name string, set *fixtures) value {
	if set == nil {
		return nil
	}
	definition, defined := set.definitions.get(name)
	if !defined {
		return r.defaultOf(name, set.parent)
	}
	pair, _ := definition.(*array)
	if pair == nil || len(pair.items) != 2 || !literalIs(r.at(pair.items[1], "option"), true) || !r.isData(pair.items[0]) {
		return nil
	}
	return pair.items[0]
}

func (r *fixtureReader) useFixture(use *fixtureUse, v value) {
	if r.frame != use.frame {
		panic(needsCaller{})
	}
	if r.branches > use.branches {
		cannot("the fixture calls `use` only on some paths")
	}
	v = r.hold(v, "fixture")
	r.frame.escapes = append(r.frame.escapes, v)
	change(r, &use.value, v)
	r.suite.startTeardown()
}

func (set *fixtures) defines(name string) bool {
	return set != nil && (slices.Contains(set.definitions.keys, name) || set.parent.defines(name))
}

// pageOfContext gives the page that Playwright opens in the context which a fixture has handed it.
func (r *fixtureReader) pageOfContext(all *fixtures) value {
	key := fixtureKey{name: "page"}
	if r.test.fixtures[key] == nil {
		given := r.fixture("context", all, all)
		context, ok := given.(*browserContext)
		if !ok {
			r.usable(given)
			cannot("import cannot tell the context of this page")
		}
		r.journal = append(r.journal, func() { delete(r.test.fixtures, key) })
		r.test.fixtures[key] = r.pages.openPage(context)
	}
	return r.test.fixtures[key]
}

// overriddenOptions gives the test's page those of Playwright's options for which there are fixtures.
func (r *fixtureReader) overriddenOptions(all *fixtures) {
	options := r.newObject()
	for set := all; set != nil; set = set.parent {
		for _, name := range set.definitions.keys {
			isEmulated := emulated(name) != "" && name != "device" && name != "media"
			if isEmulated || slices.Contains([]string{"viewport", "storageState", "baseURL"}, name) {
				options.put(name, r.fixture(name, all, all))
			}
		}
	}
	if base, given := options.get("baseURL"); given {
		r.test.options.put("baseURL", r.knownValue(base))
	}
	r.contextOptions(r.test.own, options)
}

func (r *fixtureReader) automatic(set *fixtures) {
	for from := set; from != nil; from = from.parent {
		for i, name := range from.definitions.keys {
			if pair, ok := from.definitions.values[i].(*array); ok && len(pair.items) == 2 {
				if auto, _ := constant[bool](r.at(pair.items[1], "auto")); auto {
					r.fixture(name, set, set)
				}
			}
		}
	}
}

func mergeFixtures(tests []value) value {
	var merged *fixtures
	var add func(set *fixtures)
	add = func(set *fixtures) {
		if set != nil {
			add(set.parent)
			merged = &fixtures{parent: merged, definitions: set.definitions}
		}
	}
	for _, each := range tests {
		test, ok := each.(host)
		if !ok || test.path != "test" {
			cannot("mergeTests is given a test that import cannot read")
		}
		add(test.of.(*fixtures))
	}
	return host{path: "test", of: merged}
}

func (r *fixtureReader) builtinFixture(name string) value {
	if v, used := r.test.options.get(name); used {
		return v
	}
	switch name {
	case "page":
		change(r, &r.test.ownTaken, true)
		return r.test.own
	case "context":
		return r.test.own.context
	case "browser", "playwright":
		return host{path: name}
	case "request":
		if r.network.handsOnStorage() {
			return host{path: "api", of: &api{page: r.test.own}}
		}
		return host{path: "api", of: &api{jar: cmp.Or(r.test.fixtureJar, "api")}}
	case "baseURL":
		return r.pages.baseURL()
	case "browserName":
		return text(r.configs.browserOf(r.config, r.config.project))
	case "headless":
		return literal(true)
	}
	if v, configured := r.config.use.get(name); configured {
		return v
	}
	if name == "isMobile" || name == "hasTouch" {
		return literal(slices.Contains(r.config.use.keys, "device"))
	}
	return unknown{"the fixture " + name + " is not one that import knows"}
}

// use reads test.use.
func (r *fixtureReader) use(declared *test) {
	options, rest := r.options(declared.body), r.newObject()
	for i, name := range options.keys {
		r.test.options.put(name, options.values[i])
		if !declared.fixtures.defines(name) && name != "storageState" { // Only the last state counts.
			rest.put(name, options.values[i])
		}
	}
	r.contextOptions(r.test.own, rest)
}

// contextOptions writes the steps that give a page the options of a context.
func (r *fixtureReader) contextOptions(p *page, options *object) {
	emulate := r.step("emulate")
	for i, name := range options.keys {
		switch v := options.values[i]; {
		case slices.Contains(ignoredOptions, name) || isUndefined(v) || isNull(v):
		case name == "viewport":
			r.emitOn(p, r.step("viewport", "width", r.data(r.member(v, "width")), "height", r.data(r.member(v, "height"))))
		case name == "storageState":
			r.loadState(p, v)
		case name == "device" && !slices.Contains(emulate.Verb.Action.Params.Named(name).Type.Enum, r.knownText(v, "the device")):
			cannot("seq knows no device %q; write a `viewport`, and `emulate` with `mobile` and `touch`", r.knownText(v, "the device"))
		case name == "extraHTTPHeaders":
			setArg(emulate, "headers", r.data(v))
			setArg(emulate, "origins", r.data(r.newArray(text("*"))))
		case emulate.Verb.Action.Params.Named(emulated(name)) != nil:
			setArg(emulate, emulated(name), r.data(v))
		default:
			cannot("seq has nothing like the option `%s`", name)
		}
	}
	if len(emulate.Args) > 0 {
		r.emitOn(p, emulate)
	}
}
