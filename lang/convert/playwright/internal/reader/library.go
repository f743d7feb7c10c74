package reader

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// libraryReader reads the functions of JavaScript itself, of Node and of npm packages. It hands Playwright's to their readers.
type libraryReader struct {
	*evaluator
	// callsNode is set once some code is left to Node.
	callsNode bool
	// stateful holds the regexes in variables that remember their last match, and whether there may have been one.
	stateful map[*ir.Regex]bool
}

func (r *libraryReader) hostMember(h host, name string) value {
	switch full := h.path + "." + name; {
	case h.path == supportPath && name == "test":
		return host{path: "test", of: (*fixtures)(nil)}
	case h.path == supportPath && name == "expect":
		return host{path: "expect"}
	case h.path == supportPath:
		return host{path: supportPath + name}
	case h.path == supportPath+"vars":
		return &ir.Var{Name: name}
	case h.path == "process.env":
		return r.note(apply(nil, "env", text(name)), fact{kind: schema.KindString})
	case h.path == eventPath+"pageerror" && name == "message":
		return apply(nil, "match", field(h.of.(*logged).entry, "text"), &ir.Regex{Pattern: uncaught + `(?:[\w.]+: )?` + untilStack, Flags: "s"})
	case h.path == eventPath+"pageerror" && (name == "name" || name == "stack"):
		return r.note(field(r.data(h), name), fact{kind: schema.KindString})
	case h.path == fileURLPath && name == "pathname":
		return text((&url.URL{Path: h.of.(string)}).EscapedPath())
	case h.path == "URL":
		return r.pages.urlPart(h.of.(ir.Expr), name)
	case h.path == "globalThis" || h.path == "global":
		return host{path: name, of: h.of}
	case h.path == "devices":
		return r.configs.device(name)
	case name == "default":
		if from, ok := h.of.(nodePackage); ok {
			from.byDefault = true
			h.of = from
		}
		return h
	case full == "test.expect":
		return host{path: "expect"}
	case full == "process.platform":
		return text(strings.Replace(runtime.GOOS, "windows", "win32", 1))
	case full == "testInfo.title" && r.test.declared != nil:
		return r.suite.ownTitle("testTitle", r.test.declared.title)
	case full == "testInfo.titlePath" && r.test.declared != nil:
		return r.suite.ownTitle("testTitles", r.suite.titlePath(r.test.declared))
	case full == "testInfo.status", full == "testInfo.expectedStatus":
		return text("passed") // What a hook does after a failure changes no verdict.
	case full == "testInfo.error":
		return undefined{}
	case full == "testInfo.errors":
		return r.newArray()
	case full == "testInfo.project.name":
		return text(cmp.Or(r.configs.textAt(r.config.project, "name"), "chromium"))
	case full == "testInfo.timeout":
		return number(r.config.testTimeout)
	case full == "testInfo.retry", full == "testInfo.workerIndex", full == "testInfo.parallelIndex":
		return number(0)
	default:
		return host{path: full, of: h.of}
	}
}

// callHost calls a function of Playwright, of the support file, or of JavaScript itself.
func (r *libraryReader) callHost(h host, args []value) value {
	if name, ok := strings.CutPrefix(h.path, supportPath); ok {
		return r.exports.supportCall(name, args)
	}
	switch root, name, _ := strings.Cut(h.path, "."); root {
	case "test":
		return r.suite.testCall(h, args)
	case "testInfo":
		return r.testInfoCall(name, args)
	case "expect":
		return r.expects.expectCall(h, args)
	case "use":
		r.fixtures.useFixture(h.of.(*fixtureUse), arg(args, 0))
		return undefined{}
	case "browser", "chromium":
		return r.pages.browserCall(name, args)
	case "keyboard", "mouse", "touchscreen", "clock":
		if p, ok := h.of.(*page); ok {
			return r.pages.deviceCall(p, root, name, args)
		}
	}
	switch of := h.of.(type) {
	case *listenedFor:
		r.events.fulfil(of, arg(args, 0))
		return undefined{}
	case *pageMethod:
		return r.pages.pageMethod(of.page, of.name, args)
	case *gate:
		r.network.openGate(of)
		return undefined{}
	case *api:
		return r.network.apiCall(of, strings.TrimPrefix(h.path, "api."), args)
	case *route:
		return r.network.routeCall(of, strings.TrimPrefix(h.path, "route."), args)
	case *dialog:
		return r.events.dialogCall(of, strings.TrimPrefix(h.path, "dialog."), args)
	case *logged:
		return r.events.eventCall(of, h.path)
	case *chooser:
		if h.path == "chooser.setFiles" {
			r.events.chooseFiles(of, arg(args, 0))
			return undefined{}
		}
	case *navigation:
		return r.pages.navigationCall(of, strings.TrimPrefix(h.path, "navigation."))
	case ir.Expr:
		if name, ok := strings.CutPrefix(h.path, "exchange."); ok {
			return r.network.requestMethod(of, name)
		}
		if strings.HasPrefix(h.path, handlePath) {
			return r.pages.handleCall(of, h.path, args)
		}
		return r.pages.urlCall(of, h.path, args)
	}
	return r.globalCall(h, args)
}

func (r *libraryReader) testInfoCall(name string, args []value) value {
	switch name {
	case "skip", "fixme":
		r.suite.skip(args)
	case "fail":
		r.suite.expectFailure(args)
	case "setTimeout":
		r.suite.setTimeout(arg(args, 0))
	case "outputPath":
		return r.joinPath(args)
	case "slow":
		r.suite.slow(args)
	case "attach", "annotations.push":
	default:
		cannot("seq has nothing like testInfo.%s", name)
	}
	return undefined{}
}

func (r *libraryReader) globalCall(h host, args []value) value {
	if file, ok := arg(args, 0).(host); ok && file.path == fileURLPath && takesFileURL(h.path) {
		args = append([]value{text(file.of.(string))}, afterFirst(args)...)
	}
	first := arg(args, 0)
	if slices.Contains(interop, h.path) {
		return r.loader.interopCall(h.path, args)
	}
	if assertions[h.path] != "" {
		return r.expects.assert(h.path, args)
	}
	switch h.path {
	case "require":
		return r.loader.require(h.of.(*module), r.knownText(first, "the module"))
	case "defineConfig":
		return r.configs.mergeConfigs(args)
	case "Object.freeze", "Promise.resolve", "structuredClone", "url.fileURLToPath":
		return first
	case "mergeTests":
		return mergeFixtures(args)
	case "mergeExpects":
		return host{path: "expect"}
	case "request.newContext", "playwright.request.newContext":
		return r.network.newAPI(r.options(first))
	case "dotenv.config":
		return undefined{}
	case "console.log":
		r.emit(r.step("log", "value", r.data(first)))
		return undefined{}
	case "Promise.all":
		return r.awaitAll(first)
	case "new Promise":
		return r.promise(first)
	case "setTimeout":
		if r.onlyResolves(first) {
			r.emit(r.step("wait", "ms", duration(r.data(arg(args, 1)))))
			return undefined{}
		}
	case "path.join", "path.resolve":
		return r.joinPath(args)
	case "path.dirname", "path.basename":
		if known, ok := constant[string](r.knownValue(first)); ok && len(args) == 1 {
			return text(map[string]func(string) string{"path.dirname": path.Dir, "path.basename": path.Base}[h.path](known))
		}
	case "fetch":
		return r.network.fetch(first, r.options(arg(args, 1)))
	case "fs.readFileSync", "fs.readFile", "fs.promises.readFile":
		if name, _ := constant[string](r.knownValue(first)); strings.HasSuffix(name, ".json") && sourceFile(r.config.workPath(name)) != "" {
			return host{path: "the contents of a file", of: r.newArray(first)}
		}
	case "fs.statSync", "fs.stat", "fs.promises.stat", "fs.existsSync":
		if facts := r.fileFacts(first, h.path == "fs.existsSync"); facts != nil {
			return facts
		}
	case "require.resolve":
		return text(r.loader.resolve(filepath.Dir(fileio.Absolute(r.scope.module.script.Source.Path)), r.knownText(first, "the module")))
	case "process.cwd":
		return text(r.config.workFolder)
	}
	if inNode(h) == "" {
		return r.dataCall(h.path, args)
	}
	var known value
	if r.try(func() { known = r.dataCall(h.path, args) }) == "" {
		return known
	}
	if strings.TrimPrefix(h.path, "buffer.") == "Buffer.from" && len(args) == 1 && r.is(first, schema.KindString) {
		from := r.data(r.hold(first, "contents"))
		return r.note(r.nodeCall(inNode(h), []value{from}), fact{bufferOf: from})
	}
	return r.nodeCall(inNode(h), args)
}

// onlyResolves reports whether a timer's function does nothing but fulfil the promise around it.
func (r *libraryReader) onlyResolves(timer value) bool {
	if f, ok := timer.(*function); ok && len(f.body) == 1 {
		var called ast.Expression
		switch s := f.body[0].(type) {
		case *ast.ReturnStatement:
			called = s.Argument
		case *ast.ExpressionStatement:
			called = s.Expression
		}
		if call, ok := called.(*ast.CallExpression); ok && f.scope.lookup(script.NameOf(call.Callee)) != nil {
			timer = f.scope.lookup(script.NameOf(call.Callee)).value
		}
	}
	done, ok := timer.(host)
	return ok && done.path == "resolve"
}

// promise reads those that people write by hand: a pause, and one that the test fulfils later.
func (r *libraryReader) promise(executor value) value {
	if f, ok := executor.(*function); ok && r.frame != nil && script.CallsMethod(f.node, listens) {
		return r.events.promiseOfEvent(f)
	}
	made := &gate{}
	steps := r.block(func() { r.callback(executor, host{path: "resolve", of: made}) })
	if len(steps) == 0 && r.frame != nil {
		return made
	}
	if len(steps) != 1 || r.missesIn(steps) > 0 || !isPause(steps[0]) {
		cannot("import cannot follow a promise made by hand")
	}
	r.emit(steps...)
	return undefined{}
}

func isPause(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	return ok && call.Name.Text == "wait"
}
