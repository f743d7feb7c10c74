package reader

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// A function that cannot be read, and uses nothing of Playwright's, may stand in a module that does. Node then gets a copy of it.

// copiedToNode reads a call, or lets Node make it if anything is missed.
func (r *libraryReader) copiedToNode(f *function, args []value, read func() value) (result value) {
	if f.name == "" || f.scope.parent != nil || r.route != nil {
		return read()
	}
	start := r.mark()
	steps := r.block(func() { result = read() })
	if _, unread := result.(unknown); unread || r.missesIn(steps) > 0 {
		if code := r.standalone(f); code != "" {
			r.undo(start)
			return r.nodeCall(code, args)
		}
	}
	r.emit(steps...)
	return result
}

// standalone gives code for a function together with all that it needs of its module, or "" if Node cannot have that.
func (r *libraryReader) standalone(f *function) (code string) {
	r.try(func() {
		needs := &copied{}
		if declared, ok := f.node.(*ast.FunctionLiteral); ok && declared.Name != nil {
			needs.names = []string{declared.Name.Name.String()}
		}
		r.copyNeeds(f, needs)
		code = "(" + f.scope.module.script.Code(f.node) + ")"
		if len(needs.declarations) > 0 {
			code = "(await (async () => {\n" + strings.Join(needs.declarations, "\n") + "\nreturn " + code + ";\n})())"
		}
		code = strings.ReplaceAll(code, "\n", "\n    ")
		if strings.Contains(code, "`") { // Its lines must stay as they are.
			code = strings.ReplaceAll(code, "\n    ", "\n")
		}
		r.script(code)
	})
	if strings.Contains(code, "```") || strings.Contains(code, "{{") {
		return ""
	}
	return code
}

// copied is what a function needs of its module.
type copied struct {
	names, declarations []string
}

func (r *libraryReader) copyNeeds(f *function, needs *copied) {
	m := f.scope.module
	for _, name := range script.FreeNames(f.node, func() { cannot("it needs `this`") }) {
		b := f.scope.lookup(name)
		if slices.Contains(needs.names, name) || b == nil && name != "__dirname" && name != "__filename" {
			continue
		}
		needs.names = append(needs.names, name)
		var code string
		switch {
		case b == nil:
			path := fileio.Absolute(m.script.Source.Path)
			if name == "__dirname" {
				path = filepath.Dir(path)
			}
			code = `require("path").resolve(` + strconv.Quote(r.knownText(r.fromNodeFolder(text(path)), "the path")) + ")"
		case m.assigned[b.id] || m.mutated[name] || m.scope.lookup(name) != b:
			cannot("a copy would not see it change")
		default:
			code = r.copyOf(b.value, m, needs)
		}
		needs.declarations = append(needs.declarations, "const "+name+" = "+code+";")
	}
}

func (r *libraryReader) copyOf(v value, m *module, needs *copied) string {
	switch v := v.(type) {
	case *function:
		if v.scope.module == m {
			r.copyNeeds(v, needs)
			return m.script.Code(v.node)
		}
	case host:
		if from, ok := v.of.(nodePackage); ok && from.root == v.path && !strings.Contains(from.specifier, "playwright") {
			return "await import(" + strconv.Quote(from.specifier) + ").then((all) => ({ ...all.default, ...all }))"
		}
	case *object:
		if v.module != nil && v.module.runsInNode() {
			return strings.TrimSuffix(r.exportInNode(v.module, "default").Parts[0].Text, ".default")
		}
	}
	return r.asSource(v)
}

// asSource spells data that is known.
func (r *libraryReader) asSource(v value) string {
	var parts []string
	switch v := v.(type) {
	case *ir.Literal:
		return jsgen.Literal(v.Value).At(jsgen.Primary)
	case *ir.Regex:
		return jsgen.Regex(v.Pattern, v.Flags).Text
	case *array:
		for _, item := range v.items {
			parts = append(parts, r.asSource(item))
		}
		if !v.isSet {
			return "[" + strings.Join(parts, ", ") + "]"
		}
	case *object:
		if r.isData(v) {
			for i, key := range v.keys {
				parts = append(parts, jsgen.Key(key)+": "+r.asSource(v.values[i]))
			}
			return "{ " + strings.Join(parts, ", ") + " }"
		}
	case *ir.Apply:
		if v.Name.Text == "env" {
			for _, given := range v.Args {
				parts = append(parts, r.asSource(given.Value))
			}
			return strings.Join(slices.Replace(parts, 0, 1, "process.env["+parts[0]+"]"), " ?? ")
		}
	case undefined:
		return "undefined"
	}
	cannot("Node cannot have it")
	return ""
}

// fixtureInNode sets up a fixture that needs only data, and lets it go on from its `use` in a teardown.
func (r *fixtureReader) fixtureInNode(name string, f *function, needs *object, use *fixtureUse) {
	code := r.library.standalone(f)
	if code == "" || !r.isData(needs) || len(f.params.List) > 2 {
		cannot("Node cannot have it")
	}
	end := "globalThis" + memberSource(plainName(name)+"End")
	r.library.callsNode = true
	const start = `new Promise((ready, failed) => {
    const whole = fixture(needs, (value) => new Promise((goOn) => {
      END = () => (goOn(), whole);
      ready(value);
    }));
    whole.catch(failed);
  })`
	made := r.hold(r.library.nodeScript("((fixture, needs) => "+strings.Replace(start, "END", end, 1)+")("+code+", ", needs, ")"), name)
	r.library.objectInNode(r.data(made)) // A test may call its methods.
	r.useFixture(use, made)
	r.emit(&ir.RunNode{Code: r.library.nodeScript(end + "()")})
}
