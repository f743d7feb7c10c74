package reader

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// Code that never touches the page, and that seq has no words for, is run in Node.

// nodePackage is the npm package, or the module of Node, that a host's path starts in.
type nodePackage struct {
	specifier, root string
	// byDefault is set once its default export has been taken.
	byDefault bool
}

// nodeGlobals lists the names under which Node has more than a page does.
var nodeGlobals = []string{"Buffer", "crypto", "process", "Intl", "TextEncoder", "TextDecoder", "BigInt"}

// inNode gives the code that a host is in Node, or "".
func inNode(h host) string {
	path, makes := strings.CutPrefix(h.path, "new ")
	root, _, _ := strings.Cut(path, ".")
	from, isPackage := h.of.(nodePackage)
	_, isGlobal := h.of.(*module)
	switch {
	case isPackage && from.byDefault:
		path = "(await import(" + strconv.Quote(from.specifier) + ")).default" + strings.TrimPrefix(path, from.root)
	case isPackage:
		path = "require(" + strconv.Quote(from.specifier) + ")" + strings.TrimPrefix(path, from.root)
	case !isGlobal || !slices.Contains(nodeGlobals, root):
		return ""
	}
	if makes {
		return "new (" + path + ")"
	}
	return path
}

// nodeScript is script for Node.
func (r *libraryReader) nodeScript(pieces ...value) *ir.NodeJS {
	for i, piece := range pieces {
		if code, ok := piece.(*ir.NodeJS); ok {
			pieces[i] = sourceParts(code.Parts)
		}
	}
	return &ir.NodeJS{Parts: r.script(pieces...).Parts}
}

// sourceParts is a piece of a script that is its source, and no value.
type sourceParts []ir.Part

// nodeCall calls what the callee, which is source text or code, gives.
func (r *libraryReader) nodeCall(callee value, args []value) *ir.NodeJS {
	r.callsNode = true
	var given []value
	for _, v := range args {
		switch v := v.(type) {
		case *ir.NodeJS:
			given = append(given, sourceParts(r.nodeScript("await ", v).Parts))
		case host:
			given = append(given, sourceParts(r.hostInNode(v).Parts))
		default:
			if _, isFunction := v.(*function); r.fact(v).page != nil || !r.isData(v) && !isUndefined(v) && !isFunction {
				r.usable(v)
				cannot("code in Node cannot be handed a page or its parts")
			}
			given = append(given, r.hold(r.fromNodeFolder(v), "argument"))
		}
	}
	return r.nodeScript(slices.Concat([]value{callee, "("}, commaSeparated(given), []value{")"})...)
}

// fromNodeFolder spells a path in the project from the folder in which Node works. Any other value stays.
func (r *libraryReader) fromNodeFolder(v value) value {
	path, _ := constant[string](r.knownValue(v))
	relative, err := filepath.Rel(r.config.workFolder, path)
	if err != nil || !filepath.IsAbs(path) || !fileio.IsWithin(path, r.config.workFolder) {
		return v
	}
	return text("./" + filepath.ToSlash(relative))
}

func (r *libraryReader) hostInNode(h host) *ir.NodeJS {
	code := inNode(h)
	if code == "" {
		cannot("seq has nothing like `%s`", h.path)
	}
	return r.nodeScript(code)
}

func memberSource(name string) string {
	if syntax.IsWord(name) && !strings.Contains(name, "-") {
		return "." + name
	}
	return "[" + strconv.Quote(name) + "]"
}

// objectInNode gives the code for the object that a value was copied from, or nil. From then on, Node keeps that object.
func (r *libraryReader) objectInNode(e ir.Expr) *ir.NodeJS {
	switch e := e.(type) {
	case *ir.NodeJS:
		return e
	case *ir.Field:
		if whole := r.objectInNode(e.X); whole != nil {
			return r.nodeScript(whole, memberSource(e.Name.Text))
		}
	case *ir.Var:
		made, ok := r.origin(e).(*ir.NodeJS)
		if !ok {
			return nil
		}
		r.nameCapture(e)
		kept := "globalThis" + memberSource(e.Name+"Object")
		if r.fact(e).frame == nil {
			return r.nodeScript("("+kept+" ??= await ", made, ")")
		}
		if !strings.HasPrefix(made.Parts[0].Text, kept) {
			revise(r, &made.Parts, r.nodeScript(kept+" = await ", made).Parts)
		}
		return r.nodeScript(kept)
	}
	return nil
}

// exportInNode gives the code for what a module of the project exports.
func (r *libraryReader) exportInNode(m *module, name string) *ir.NodeJS {
	path := filepath.ToSlash(fileio.Absolute(m.script.Source.Path))
	if !slices.Contains(r.places, path) {
		r.places = append(r.places, path)
	}
	return r.nodeScript("(await import(" + strconv.Quote(path) + "))" + memberSource(name))
}

// exported notes that a value is an export, so that Node can be asked for the module's own.
func (r *libraryReader) exported(m *module, name string, v value) value {
	if f, ok := v.(*function); ok && f.scope.module == m && f.exportedAs == "" {
		f.exportedAs = name
	}
	if _, madeInNode := r.origin(v).(*ir.NodeJS); madeInNode && m.runsInNode() {
		return r.exportInNode(m, name)
	}
	return v
}

var playwrightCode = regexp.MustCompile(`playwright|process\.env\.\w+ = `)

func (m *module) runsInNode() bool { return !m.isSpec && !m.exported && !m.needsPlaywright }

var (
	sendsRequests = regexp.MustCompile(`\.request\.newContext\(`)
	needsRunner   = regexp.MustCompile(`import_test\d*\.(?:test|expect|chromium|firefox|webkit|default)\b|process\.env\.\w+ = `)
)

// onlySendsRequests reports whether a module takes from Playwright nothing but what Node can run without a browser or a test.
func (m *module) onlySendsRequests() bool {
	return !m.isSpec && !m.exported && m.script.Mentions(sendsRequests) && !m.script.Mentions(needsRunner)
}

// inOwnModule reads a call. If the function needs Node, or cannot be read, its own module runs it there instead.
func (r *libraryReader) inOwnModule(f *function, args []value, read func() value) (result value) {
	isPlain := func(v value) bool { return isUndefined(v) || r.isData(v) && r.fact(v).page == nil }
	m := f.scope.module
	if r.frame == nil || r.inExport() || !every(args, isPlain) {
		return read()
	}
	if f.exportedAs == "" || !m.runsInNode() && !m.sendsRequests {
		return r.copiedToNode(f, args, read)
	}
	start := r.mark()
	steps := r.block(func() { result = read() })
	_, unread := result.(unknown)
	e, _ := result.(ir.Expr)
	needsNode := m.runsInNode() && (ir.Contains(e, isNode) || r.usesNode(steps))
	if !needsNode && !unread && r.missesIn(steps) == 0 {
		r.emit(steps...)
		return result
	}
	r.undo(start)
	return r.nodeCall(r.exportInNode(f.scope.module, f.exportedAs), args)
}

func isNode(e ir.Expr) bool {
	_, ok := e.(*ir.NodeJS)
	return ok
}

func (r *writer) usesNode(steps []ir.Step) (found bool) {
	r.allSteps(func(step ir.Step) {
		found = found || slices.ContainsFunc(ir.Exprs(step), func(e ir.Expr) bool { return ir.Contains(e, isNode) })
	}, steps)
	return found
}
