package reader

import (
	"cmp"
	_ "embed"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/diag"
	"seq/lang/fileio"
)

// loader finds and reads modules.
type loader struct {
	*evaluator
	modules map[string]*module
	// own is own.ts, once it has been read.
	own *module
}

// module is one file of code.
type module struct {
	script *script.Script
	// object is CommonJS's `module`.
	object           *object
	isSpec, isConfig bool
	// exported is set on a file that export wrote, and names maps its identifiers to their names in seq.
	exported bool
	names    map[string]string
	// guards lists those that fail its tests.
	guards []string
	// assigned holds the variables that are set again after their declaration, and mutated those whose parts are changed.
	assigned map[*ast.Identifier]bool
	mutated  map[string]bool
	// needsPlaywright is set if it works only under Playwright Test, or sets the environment for that.
	needsPlaywright bool
	// sendsRequests is set if all that it takes from Playwright also works in Node alone.
	sendsRequests bool
	// exposes is set if it hands a page a function.
	exposes bool
	helpers []*helper
	scope   *scope
	bodies  map[ast.Expression][]ast.Statement
	// sources holds the code of the functions that are handed to a page.
	sources map[ast.Node]string
}

// interop lists the functions with which esbuild turns imports into CommonJS. They are known by name.
var interop = []string{
	"__create", "__defProp", "__getOwnPropDesc", "__getOwnPropNames", "__getProtoOf", "__hasOwnProp", "__copyProps",
	"__export", "__toCommonJS", "__toESM", "__reExport", "__decorateClass", "__decorateParam",
}

// supportPath starts the path of what our own support file exports.
const supportPath = "seq:"

var (
	extensions   = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json"}
	testPackages = []string{
		"@playwright/test", "playwright/test", "playwright", "playwright-core",
		// These wrap Playwright Test to record more, and check nothing themselves.
		"@chromatic-com/playwright", "playwright-test-coverage", "@bgotink/playwright-coverage",
	}
	namePair = regexp.MustCompile(`(\S+) is ("(?:\\.|[^"\\])*")`)
)

func (m *module) exports() value {
	v, _ := m.object.get("exports")
	return v
}

// returning gives an arrow's expression as a body, the same one each time.
func (m *module) returning(e ast.Expression) []ast.Statement {
	if m.bodies[e] == nil {
		m.bodies[e] = []ast.Statement{&ast.ReturnStatement{Return: e.Idx0(), Argument: e}}
	}
	return m.bodies[e]
}

// load reads a module's top level, once.
func (r *loader) load(src *diag.Source, isSpec bool) (*module, *script.Error) {
	if known := r.modules[fileio.Absolute(src.Path)]; known != nil && !isSpec {
		return known, nil
	}
	parsed, err := script.Parse(src)
	if failure, failed := errors.AsType[*script.Error](err); failed {
		return nil, failure
	}
	m := &module{
		script: parsed, object: &object{}, isSpec: isSpec, isConfig: IsConfig(src),
		names: map[string]string{}, assigned: script.Reassigned(parsed.Body), bodies: map[ast.Expression][]ast.Statement{},
		sources: map[ast.Node]string{},
	}
	m.object.put("exports", &object{})
	m.scope = &scope{module: m, bindings: map[string]*binding{}}
	m.mutated, m.needsPlaywright = script.Mutated(parsed.Body), parsed.Mentions(playwrightCode)
	m.exposes = parsed.Mentions(exposes)
	m.readHeader()
	m.sendsRequests = m.onlySendsRequests()
	r.modules[fileio.Absolute(src.Path)] = m

	// What a module's top level does is never undone, not even if the statement that asked for it is.
	outer, journal, revisions := r.position, r.journal, r.revisions
	r.position, r.journal, r.revisions = position{scope: m.scope, group: outer.group}, nil, nil
	r.flow.statements(parsed.Body, falls)
	r.position, r.journal, r.revisions = outer, journal, revisions
	return m, nil
}

func (m *module) readHeader() {
	src := m.script.Source
	m.exported = strings.HasPrefix(src.Text, "// "+jsgen.ExportedMark)
	for line := range strings.Lines(src.Text) {
		text, isComment := strings.CutPrefix(strings.TrimSpace(line), "// ")
		if !isComment || !m.exported {
			return
		}
		if pairs, found := strings.CutPrefix(text, jsgen.NamesMark); found {
			for _, pair := range namePair.FindAllStringSubmatch(pairs, -1) {
				m.names[pair[1]], _ = strconv.Unquote(pair[2])
			}
		}
		if guards, found := strings.CutPrefix(text, jsgen.GuardsMark); found {
			m.guards = strings.Split(strings.TrimSuffix(guards, "."), ", ")
		}
	}
}

func (r *loader) require(from *module, specifier string) value {
	name := strings.TrimPrefix(specifier, "node:")
	switch {
	case slices.Contains(testPackages, name):
		return r.playwright()
	case strings.HasPrefix(name, ".") && fileio.Stem(name) == table.SupportName:
		return host{path: supportPath}
	}
	path := r.resolve(filepath.Dir(from.script.Source.Path), name)
	if path == "" && strings.HasPrefix(name, ".") {
		return unknown{"the module " + strconv.Quote(specifier) + " was not found"}
	}
	if path == "" {
		root := cmp.Or(packages[name], name)
		return host{path: root, of: nodePackage{specifier: specifier, root: root}}
	}
	return r.exportsOf(path)
}

func (r *loader) exportsOf(path string) value {
	src, _, err := fileio.ReadSource(path)
	if err != nil {
		return unknown{err.Error()}
	}
	m, failure := r.load(src, false)
	if failure != nil {
		return unknown{path + " cannot be parsed: " + failure.Message}
	}
	return m.exports()
}

// packages gives short names to those whose functions import knows.
var packages = map[string]string{"assert/strict": "assert", "fs/promises": "fs", "@axe-core/playwright": "axe"}

func (r *loader) playwright() value {
	test := host{path: "test", of: (*fixtures)(nil)}
	exports := &object{}
	exports.put("test", test)
	exports.put("default", test)
	for _, name := range []string{"expect", "defineConfig", "devices", "request", "mergeTests", "mergeExpects", "chromium", "selectors"} {
		exports.put(name, host{path: name})
	}
	return exports
}

// interopCall does what esbuild's own functions do.
func (r *loader) interopCall(name string, args []value) value {
	target, _ := arg(args, 0).(*object)
	switch name {
	case "__export":
		getters := r.options(arg(args, 1))
		if target != nil {
			target.module = r.scope.module
		}
		for i, key := range getters.keys {
			if getter, ok := getters.values[i].(*function); ok && target != nil {
				getter.getter = true
				target.put(key, getter)
			}
		}
	case "__reExport":
		if from, ok := arg(args, 1).(*object); ok && target != nil {
			for i, key := range from.keys {
				if _, own := target.get(key); !own && key != "default" {
					target.put(key, from.values[i])
				}
			}
		}
	case "__toESM":
		if target == nil {
			return r.withDefault(arg(args, 0))
		}
		if _, has := target.get("default"); !has {
			whole := *target
			whole.put("default", target)
			return &whole
		}
	case "__decorateClass":
		return arg(args, 1)
	}
	return arg(args, 0)
}

func (r *loader) withDefault(exports value) value {
	switch exports.(type) {
	case host, unknown:
		return exports
	}
	wrapper := &object{}
	wrapper.put("default", exports)
	return wrapper
}

//go:embed own.ts
var ownCode string

// ownFunction gives one of own.ts. Its helper stands in a file beside the first spec that needs one.
func (r *loader) ownFunction(name string) *function {
	if r.own == nil {
		beside := filepath.Dir(cmp.Or(r.test.spec, r.scope.module).script.Source.Path)
		r.own, _ = r.load(diag.NewSource(filepath.Join(beside, "playwright-features.ts"), ownCode), false)
		r.own.needsPlaywright = true
	}
	return r.asFunction(r.member(r.own.exports(), name))
}
