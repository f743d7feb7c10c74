package reader

import (
	"path"
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

func (r *reader) hostMember(h host, name string) value {
	switch full := h.path + "." + name; {
	case h.path == supportPath && name == "test":
		return host{path: "test", of: (*fixtures)(nil)}
	case h.path == supportPath:
		return host{path: supportPath + name}
	case h.path == supportPath+"vars":
		return &ir.Var{Name: name}
	case h.path == "process.env":
		return r.note(apply(nil, "env", text(name)), fact{kind: schema.KindString})
	case h.path == eventPath+"pageerror" && name == "message":
		return apply(nil, "match", field(h.of.(*logged).entry, "text"), &ir.Regex{Pattern: uncaught + `(?:\w*Error: )?(.*)`})
	case h.path == "URL":
		return r.urlPart(h.of.(ir.Expr), name)
	case h.path == "devices":
		return r.device(name)
	case name == "default", full == "faker.faker":
		return h
	case full == "test.expect":
		return host{path: "expect"}
	case full == "process.platform":
		return text("linux")
	case full == "testInfo.title":
		return text(r.test.title)
	case full == "testInfo.status", full == "testInfo.expectedStatus":
		return text("passed") // What a hook does after a failure changes no verdict.
	case full == "testInfo.error":
		return undefined{}
	case full == "testInfo.errors":
		return r.newArray()
	case full == "testInfo.project.name":
		return text("chromium")
	case full == "testInfo.retry", full == "testInfo.workerIndex", full == "testInfo.parallelIndex":
		return number(0)
	default:
		return host{path: full, of: h.of}
	}
}

// callHost calls a function of Playwright, of the support file, or of JavaScript itself.
func (r *reader) callHost(h host, args []value) value {
	if name, ok := strings.CutPrefix(h.path, supportPath); ok {
		return r.supportCall(name, args)
	}
	switch root, name, _ := strings.Cut(h.path, "."); root {
	case "test":
		return r.testCall(h, args)
	case "testInfo":
		return r.testInfoCall(name, args)
	case "expect":
		return r.expectCall(h, args)
	case "use":
		r.handOver(h.of.(*handover), arg(args, 0))
		return undefined{}
	case "browser", "chromium":
		return r.browserCall(name, args)
	case "keyboard", "mouse", "touchscreen", "clock":
		if p, ok := h.of.(*page); ok {
			return r.deviceCall(p, root, name, args)
		}
	}
	switch of := h.of.(type) {
	case *api:
		return r.apiCall(of, strings.TrimPrefix(h.path, "api."), args)
	case *route:
		return r.routeCall(of, strings.TrimPrefix(h.path, "route."), args)
	case *dialog:
		return r.dialogCall(of, strings.TrimPrefix(h.path, "dialog."), args)
	case *logged:
		return r.eventCall(of, h.path)
	case *chooser:
		if h.path == "chooser.setFiles" {
			r.chooseFiles(of, arg(args, 0))
			return undefined{}
		}
	case *navigation:
		return r.navigationCall(of, strings.TrimPrefix(h.path, "navigation."))
	case ir.Expr:
		if name, ok := strings.CutPrefix(h.path, "exchange."); ok {
			return r.requestMethod(of, name)
		}
		return r.urlCall(of, h.path, args)
	}
	return r.globalCall(h, args)
}

func (r *reader) testInfoCall(name string, args []value) value {
	switch name {
	case "skip", "fixme":
		r.skip(args)
	case "outputPath":
		return r.joinPath(args)
	case "setTimeout", "slow", "attach", "annotations.push":
	default:
		cannot("seq has nothing like testInfo.%s", name)
	}
	return undefined{}
}

func (r *reader) globalCall(h host, args []value) value {
	first := arg(args, 0)
	if slices.Contains(interop, h.path) {
		return r.interopCall(h.path, args)
	}
	if assertions[h.path] != "" {
		return r.assert(h.path, args)
	}
	switch h.path {
	case "require":
		return r.require(h.of.(*module), r.settledText(first, "the module"))
	case "defineConfig", "Object.freeze", "Promise.resolve", "structuredClone", "url.fileURLToPath":
		return first
	case "mergeTests":
		return mergeFixtures(args)
	case "mergeExpects":
		return host{path: "expect"}
	case "request.newContext", "playwright.request.newContext":
		return r.newAPI(r.options(first))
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
		if done, ok := first.(host); ok && done.path == "resolve" {
			r.emit(r.step("wait", "ms", duration(r.data(arg(args, 1)))))
			return undefined{}
		}
	case "path.join", "path.resolve":
		return r.joinPath(args)
	case "path.dirname":
		return text(path.Dir(r.settledText(first, "the path")))
	case "path.basename":
		return text(path.Base(r.settledText(first, "the path")))
	case "fetch":
		return r.fetch(first, r.options(arg(args, 1)))
	case "fs.readFileSync", "fs.readFile", "fs.promises.readFile":
		return host{path: "the contents of a file", of: r.newArray(first)}
	case "fs.statSync", "fs.stat", "fs.promises.stat", "fs.existsSync":
		return r.fileFacts(first, h.path == "fs.existsSync")
	case "process.cwd":
		return text(r.config.folder)
	}
	return r.dataCall(h.path, args)
}

func (r *reader) joinPath(parts []value) value {
	var pieces []value
	for i, part := range parts {
		if i > 0 {
			pieces = append(pieces, text("/"))
		}
		pieces = append(pieces, part)
	}
	return r.mapText(r.join(pieces...), path.Clean)
}

// awaitAll reads Promise.all. The actions have been written by now, so the waits follow them.
func (r *reader) awaitAll(promises value) value {
	list, ok := promises.(*array)
	if !ok {
		return promises
	}
	results := r.newArray()
	for _, promise := range list.items {
		results.items = append(results.items, r.await(promise))
	}
	return results
}

// promise reads the one that people write by hand: a pause.
func (r *reader) promise(executor value) value {
	steps := r.block(func() { r.callback(executor, host{path: "resolve"}) })
	if len(steps) != 1 || r.missesIn(steps) > 0 {
		cannot("import cannot follow a promise made by hand")
	}
	r.emit(steps...)
	return undefined{}
}

// dataCall reads JavaScript's own functions of plain data.
func (r *reader) dataCall(name string, args []value) value {
	first := arg(args, 0)
	switch name {
	case "Date.now", "performance.now":
		return r.now()
	case "new Date":
		return r.date(args)
	case "Math.random":
		return r.note(r.script("Math.random()"), fact{kind: schema.KindNumber, class: "random"})
	case "crypto.randomUUID", "uuid.v4", "nanoid.nanoid":
		return apply(nil, "random")
	case "String":
		return r.asText(first)
	case "Number":
		return r.toNumber(first)
	case "parseInt", "Number.parseInt", "parseFloat", "Number.parseFloat":
		return r.leadingNumber(first, strings.HasSuffix(name, "Float"))
	case "Boolean":
		return r.truth(first)
	case "RegExp", "new RegExp":
		return r.regex(r.data(first), arg(args, 1))
	case "new URL":
		if len(args) == 1 {
			return r.parsedURL(r.data(first))
		}
	case "JSON.stringify":
		if len(args) == 1 && r.is(first, schema.KindList|schema.KindObject) {
			return apply(nil, "string", r.data(first))
		}
	case "JSON.parse":
		if spelled, ok := isCall(first, "string"); ok && r.exact() {
			return spelled.Args[0].Value
		}
		if file, ok := first.(host); ok && file.path == "the contents of a file" {
			return r.jsonFile(r.index(file.of, number(0)))
		}
	case "Object.keys", "Object.values", "Object.entries":
		if o, ok := r.shape(first).(*object); ok {
			return r.partsOf(o, strings.TrimPrefix(name, "Object."))
		}
	case "Object.assign":
		for _, source := range args[min(1, len(args)):] {
			fields := r.options(source)
			for i, key := range fields.keys {
				r.setMember(first, key, fields.values[i])
			}
		}
		return first
	case "Array.isArray":
		if _, isData := first.(ir.Expr); !isData || r.kind(first) == schema.KindList || r.kind(first)&schema.KindList == 0 {
			return literal(r.kind(first) == schema.KindList)
		}
	case "Array.from", "Array", "new Array":
		if list := r.madeArray(name, args); list != nil {
			return list
		}
	}
	if made, ok := strings.CutPrefix(name, "faker."); ok {
		return r.fakeValue(made, first)
	}
	return r.computeCall(name, args)
}

func (r *reader) partsOf(o *object, which string) *array {
	parts := r.newArray()
	for _, key := range o.keys {
		switch v := r.member(o, key); which {
		case "keys":
			parts.items = append(parts.items, text(key))
		case "values":
			parts.items = append(parts.items, v)
		default:
			parts.items = append(parts.items, r.newArray(text(key), v))
		}
	}
	return parts
}

func (r *reader) madeArray(name string, args []value) value {
	size := arg(args, 0)
	list, _ := r.shape(size).(*array)
	if name == "Array.from" {
		size = r.at(size, "length")
	}
	if n, known := constant[float64](r.settled(size)); list == nil && known && n >= 0 && n <= mostRounds {
		list = r.newArray(slices.Repeat([]value{undefined{}}, int(n))...)
	}
	switch {
	case list == nil:
		return nil
	case len(args) > 1:
		return r.arrayMethod(list, "map", args[1:])
	}
	return list
}

// fakeValue stands in for faker's made-up words and numbers with random ones.
func (r *reader) fakeValue(name string, options value) value {
	word := apply(nil, "random")
	switch area, what, _ := strings.Cut(name, "."); {
	case name == "number.int":
		least, most := r.orText(r.at(options, "min"), ""), r.at(options, "max")
		if literalIs(least, "") {
			least = number(0)
		}
		if isUndefined(most) {
			most = number(1e9)
		}
		return r.compute(schema.KindNumber, least, " + Math.floor(Math.random() * (", most, " - ", least, " + 1))")
	case what == "email":
		return &ir.Template{Parts: []ir.Part{{Hole: word}, {Text: "@example.com"}}}
	case slices.Contains([]string{"person", "name", "lorem", "word", "company"}, area), slices.Contains([]string{"userName", "username", "password", "productName", "city"}, what):
		return word
	}
	return cannot("seq has nothing like faker.%s", name)
}

func (r *reader) toNumber(v value) ir.Expr {
	if r.is(v, schema.KindNumber) {
		return r.data(v)
	}
	if s, known := constant[string](v); known {
		if n, ok := parseNumber(s); ok {
			return number(n)
		}
	}
	return apply(nil, "number", r.data(v))
}

func (r *reader) leadingNumber(v value, fraction bool) ir.Expr {
	pattern := `^\s*(-?\d+)`
	if fraction {
		pattern = `^\s*(-?\d*\.?\d+)`
	}
	if s, known := constant[string](v); known && !strings.Contains(s, ".") {
		return r.toNumber(v)
	}
	return apply(nil, "number", apply(nil, "match", r.asText(v), &ir.Regex{Pattern: pattern}))
}

// date stands for a Date by its milliseconds.
func (r *reader) date(args []value) value {
	var ms ir.Expr
	if len(args) == 0 {
		ms = r.now()
	} else {
		ms = r.compute(schema.KindNumber, slices.Concat([]value{"new Date("}, commaSeparated(args), []value{").getTime()"})...)
		if len(args) == 1 {
			r.fact(ms).origin = r.data(args[0])
		}
	}
	f := *r.fact(ms)
	f.kind, f.class = schema.KindNumber, "date"
	return r.note(ms, f)
}

func (r *reader) parsedURL(address ir.Expr) value { return host{path: "URL", of: address} }

var urlParts = map[string]string{
	"pathname": `^[^/]*\/\/[^/]*([^?#]*)`, "search": `^[^?#]*([^#]*)`, "hash": `^[^#]*(.*)`, "origin": `^[^/]*\/\/[^/]*`, "host": `\/\/([^/]*)`, "hostname": `\/\/([^/:]*)`,
}

func (r *reader) urlPart(address ir.Expr, name string) value {
	switch current, _ := address.(*ir.Global); {
	case name == "href":
		return address
	case name == "pathname" && current != nil:
		return &ir.Global{Name: "path"}
	case urlParts[name] != "":
		return apply(nil, "match", address, &ir.Regex{Pattern: urlParts[name]})
	}
	return host{path: "URL." + name, of: address}
}

func (r *reader) urlCall(address ir.Expr, path string, args []value) value {
	switch path {
	case "URL.toString":
		return address
	case "URL.searchParams.get":
		return r.compute(schema.KindString|schema.KindNull, "new URL(", address, ").searchParams.get(", arg(args, 0), ")")
	case "URL.searchParams.has":
		return r.compute(schema.KindBoolean, "new URL(", address, ").searchParams.has(", arg(args, 0), ")")
	}
	return cannot("seq has nothing like %s", path)
}

// ordering is the support file's compare(), which is always compared with 0.
type ordering struct{ left, right ir.Expr }
