package reader

import (
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// address puts a URL under the base URL that test.use gives.
func (r *pageReader) address(v value) value {
	v = r.withoutBase(v)
	used, _ := r.test.options.get("baseURL")
	base, _ := constant[string](r.configs.withoutEnv(used))
	start := r.knownPart(v)
	switch origin := httpAddress.FindString(base); {
	case origin != "" && strings.HasPrefix(start, "/"):
		return r.join(text(origin), v)
	case isLiteral(v) && start == "":
		return text(r.basePath())
	}
	return v
}

// baseURL gives that fixture. It follows the base URL of the run, and ends in a slash only if the config's does.
func (r *pageReader) baseURL() value {
	var address ir.Expr = apply(nil, "fullUrl", text(r.basePath()))
	if written, _ := constant[string](r.configs.setting("baseURL")); r.basePath() == "/" && !strings.HasSuffix(written, "/") {
		address = apply(nil, "replace", address, &ir.Regex{Pattern: `\/$`}, text(""))
	}
	return r.note(address, fact{kind: schema.KindString, class: "baseURL"})
}

// withoutBase gives an address that starts with the baseURL fixture as a path, and any other as it is.
func (r *pageReader) withoutBase(v value) value {
	if r.fact(v).class == "baseURL" {
		return text(r.basePath())
	}
	template, _ := v.(*ir.Template)
	if template == nil || len(template.Parts) < 2 || r.fact(template.Parts[0].Hole).class != "baseURL" {
		return v
	}
	if !strings.HasPrefix(template.Parts[1].Text, "/") {
		return v
	}
	return r.join(text(strings.TrimSuffix(r.basePath(), "/")), &ir.Template{Parts: template.Parts[1:]})
}

// basePath gives the path of the config's base URL.
func (r *pageReader) basePath() string {
	base, _ := constant[string](r.configs.setting("baseURL"))
	if origin := httpAddress.FindString(base); origin != "" && origin != base {
		return base[len(origin):]
	}
	return "/"
}

// urlFits gives the test that waitForURL and its kin make of an address: by glob, regex or function.
func (r *pageReader) urlFits(url ir.Expr, pattern value) ir.Expr {
	if f, ok := pattern.(*function); ok {
		return r.lookAgain(func() ir.Expr { return r.truth(r.callback(f, r.parsedURL(url))) })
	}
	if r.is(pattern, schema.KindRegex) {
		return r.library.matches(url, pattern)
	}
	if glob, known := constant[string](r.knownValue(pattern)); known && strings.ContainsAny(glob, "*{") {
		return binary(url, "matches", &ir.Regex{Pattern: globSource(glob)})
	}
	if template, ok := pattern.(*ir.Template); ok && strings.Contains(r.titleText(template), "*") {
		return binary(url, "matches", r.mapText(template, globSource))
	}
	return r.urlIs(url, pattern)
}

func (r *pageReader) urlIs(url ir.Expr, wanted value) ir.Expr {
	address, known := constant[string](wanted)
	switch origin := httpAddress.FindString(address); {
	case known && origin == address && origin != "":
		return binary(url, "==", text(origin+"/"))
	case known && (origin != "" || strings.HasPrefix(address, "about:")):
		return binary(url, "==", text(address))
	}
	return binary(url, "==", apply(nil, "fullUrl", r.data(r.address(wanted))))
}

// globSource gives the regex that one of Playwright's URL globs means.
func globSource(glob string) string {
	var source strings.Builder
	source.WriteString("^")
	if strings.HasPrefix(glob, "/") {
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

func (r *pageReader) parsedURL(address ir.Expr) value { return host{path: "URL", of: address} }

// newURL reads `new URL(text)`, which throws on what is no address, and spells the rest as a browser does.
func (r *pageReader) newURL(address value) value {
	e := r.data(addressOf(address))
	_, isPages := r.origin(e).(*ir.Global)
	read, isField := r.origin(e).(*ir.Field)
	_, isResolved := isCall(r.origin(e), "fullUrl")
	if isPages || isResolved || isField && read.Name.Text == "url" || r.fact(e).class == "baseURL" || r.frame == nil || r.route != nil || r.live {
		return r.parsedURL(e)
	}
	parsed := r.keep(r.compute(schema.KindString, "new URL(", e, ").href"), "address")
	r.nameCapture(parsed.(*ir.Var))
	return r.parsedURL(parsed)
}

// addressOf gives the text of a URL, and any other value as it is.
func addressOf(v value) value {
	if parsed, ok := v.(host); ok && parsed.path == "URL" {
		return parsed.of
	}
	return v
}

var urlParts = map[string]string{
	"pathname": `^[^/]*\/\/[^/]*([^?#]*)`, "search": `^[^?#]*(\?[^#]+|)`, "hash": `^[^#]*(#.+|)`,
	"origin": `^[^/]*\/\/[^/]*`, "host": `\/\/([^/]*)`, "hostname": `\/\/([^/:]*)`,
}

func (r *pageReader) urlPart(address ir.Expr, name string) value {
	switch current, _ := address.(*ir.Global); {
	case name == "href":
		return address
	case name == "pathname" && current != nil:
		return &ir.Global{Name: "path"}
	case urlParts[name] != "":
		return r.definitions.simpleTerm(name+"Of", "address", "match(address, /"+urlParts[name]+"/)", schema.KindString, address)
	}
	return host{path: "URL." + name, of: address}
}

func (r *pageReader) urlCall(address ir.Expr, path string, args []value) value {
	switch path {
	case "URL.toString":
		return address
	case "URL.searchParams.get":
		return r.compute(schema.KindString|schema.KindNull, "new URL(", address, ").searchParams.get(", arg(args, 0), ")")
	case "URL.searchParams.getAll":
		return r.compute(schema.KindList, "new URL(", address, ").searchParams.getAll(", arg(args, 0), ")")
	case "URL.searchParams.toString":
		return r.compute(schema.KindString, "new URL(", address, ").searchParams.toString()")
	case "URL.searchParams.has":
		return r.compute(schema.KindBoolean, "new URL(", address, ").searchParams.has(", arg(args, 0), ")")
	}
	return cannot("seq has nothing like %s", path)
}

// lookAgain reads a condition that is tried again and again, so that what it reads must not be fixed first.
func (r *pageReader) lookAgain(read func() ir.Expr) (condition ir.Expr) {
	outer := r.live
	r.live = true
	steps := r.block(func() { condition = read() })
	r.live = outer
	if len(steps) > 0 {
		cannot("seq cannot repeat this condition")
	}
	return condition
}
