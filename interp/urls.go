package interp

import (
	"context"
	"net/url"
	"regexp"
	"strings"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

// urls resolves relative addresses, and moves the absolute ones that a sequence spells out to the base URL's origin.
// An address that comes from a variable or from the page is never moved.
type urls struct {
	base, start string
	// origin is the base URL's, and recorded holds those that the sequence's steps open.
	origin   string
	recorded map[string]bool
}

var (
	originPattern = regexp.MustCompile(`(?i)^https?://[^/?#\s]+`)
	schemePattern = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
)

func newURLs(base string, reached []*ir.Sequence) *urls {
	u := &urls{base: base, origin: originPattern.FindString(base), recorded: map[string]bool{}}
	if u.origin == "" {
		return u
	}
	for _, s := range reached {
		u.recorded[writtenOrigin(s.Start)] = true
		for _, browser := range s.Browsers {
			u.recorded[writtenOrigin(browser.Args.Get("url"))] = true
		}
		for step := range ir.AllSteps(s.Steps, s.Teardown) {
			if call, ok := step.(*ir.Call); ok && call.Verb != nil {
				u.record(call)
			}
		}
	}
	delete(u.recorded, "")
	return u
}

func (u *urls) record(call *ir.Call) {
	for _, param := range call.Verb.Action.Params {
		if param.Use == schema.URL {
			u.recorded[writtenOrigin(call.Args.Get(param.Name))] = true
		}
	}
}

// writtenOrigin returns the origin that an expression spells out in full at its start, or "".
func writtenOrigin(e ir.Expr) string {
	switch e := e.(type) {
	case *ir.Binary:
		if origin := writtenOrigin(e.Left); e.Op.Text == "+" && !isWhole(e.Left, origin) {
			return origin
		}
	case *ir.Template:
		if len(e.Parts) > 0 {
			// A hole right after the origin may be the rest of its host, or its port.
			if origin := originPattern.FindString(e.Parts[0].Text); origin != e.Parts[0].Text {
				return origin
			}
		}
	case *ir.Literal:
		text, _ := ir.Text(e)
		return originPattern.FindString(text)
	}
	return ""
}

func isWhole(e ir.Expr, origin string) bool {
	text, _ := ir.Text(e)
	return text == origin
}

// rebaseWritten moves an address that is to be opened.
func (u *urls) rebaseWritten(e ir.Expr, address string) string {
	if origin := writtenOrigin(e); u.origin != "" && origin != "" && originPattern.FindString(address) == origin {
		return u.origin + address[len(origin):]
	}
	return address
}

// rebaseKnown moves any other text only if it names a site that is being moved: a link to elsewhere is data.
func (u *urls) rebaseKnown(e ir.Expr, v value.Value) value.Value {
	if len(u.recorded) == 0 {
		return v
	}
	switch v := v.(type) {
	case string:
		if u.recorded[writtenOrigin(e)] {
			return u.rebaseWritten(e, v)
		}
	case []value.Value:
		if list, ok := e.(*ir.List); ok {
			for i, item := range list.Items {
				v[i] = u.rebaseKnown(item, v[i])
			}
		}
	case *value.Object:
		if object, ok := e.(*ir.Object); ok {
			for _, field := range object.Fields {
				v.Set(field.Name.Text, u.rebaseKnown(field.Value, v.Get(field.Name.Text)))
			}
		}
	}
	return v
}

// rebaseCompared moves one side of a comparison. What the page's own address is compared with always moves.
func (u *urls) rebaseCompared(e ir.Expr, v value.Value, other ir.Expr) value.Value {
	global, isGlobal := other.(*ir.Global)
	if text, ok := v.(string); ok && isGlobal && global.Name == "url" && len(u.recorded) == 0 {
		return u.rebaseWritten(e, text)
	}
	return u.rebaseKnown(e, v)
}

func (sc *Scope) writtenURL(ctx context.Context, e ir.Expr) (string, error) {
	v, err := sc.Eval(ctx, e)
	if err == nil {
		err = Conform(v, schema.String, "url")
	}
	return sc.session.urls.rebaseWritten(e, value.Text(v)), err
}

// absolute resolves an address against the base URL, else `start`, else the current page's.
func (u *urls) absolute(address string, current func() string) (string, error) {
	address = strings.TrimSpace(address)
	if schemePattern.MatchString(address) {
		return address, nil
	}
	against := u.base
	if against == "" {
		against = u.start
	}
	if !schemePattern.MatchString(against) {
		against = current()
	}
	// A hash may hold what no URL may, such as a bare percent sign.
	against, _, _ = strings.Cut(against, "#")
	base, err := url.Parse(against)
	if err != nil || base.Host == "" && base.Scheme != "file" {
		return "", fault.New(fault.BadArgs, "%q is a relative URL, and there is nothing to resolve it against", address).
			WithNext("Pass --base-url, set baseUrl in seq.toml, or declare `start` with a full address.")
	}
	// The query and the hash stay exactly as typed.
	path, rest := address, ""
	if i := strings.IndexAny(address, "?#"); i >= 0 {
		path, rest = address[:i], address[i:]
	}
	relative, err := url.Parse(path)
	if err != nil {
		relative = &url.URL{Path: path}
	}
	resolved := base.ResolveReference(relative)
	if strings.HasPrefix(rest, "?") {
		resolved.RawQuery = ""
	}
	return resolved.String() + rest, nil
}

// pathOf returns the path of an address exactly as the browser spelled it.
func pathOf(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	path := address[len(schemePattern.FindString(address)):]
	if authority, ok := strings.CutPrefix(path, "//"); ok {
		_, path, _ = strings.Cut(authority, "/")
		return "/" + path
	}
	return path
}
