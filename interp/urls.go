package interp

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

// urls resolves relative addresses, and moves the absolute ones that a sequence spells out as --base-url says.
// An address that comes from a variable or from the page is never moved.
type urls struct {
	base, start string
	// moves gives the new place of each origin that moves.
	moves map[string]string
	// everywhere, if set, is where all that a foreign file opens goes.
	everywhere string
	// firstPage is the origin of the first page that the sequence opens, if that is spelled out.
	firstPage string
}

var (
	originPattern = regexp.MustCompile(`(?i)^https?://[^/?#\s]+`)
	schemePattern = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
)

func (s *Session) newURLs(reached []*ir.Sequence) *urls {
	settings, sequence := s.settings, s.result.Sequence
	u := &urls{base: settings.Site(), moves: map[string]string{}}
	first := s.firstAddresses()
	u.firstPage = first.page
	if target := originPattern.FindString(settings.BaseURL); target != "" {
		named := namedOrigins(reached)
		own := cmp.Or(OriginOf(settings.WorkspaceURL), OriginOf(writtenOrigin(sequence.Start)))
		switch {
		case sequence.File.Foreign:
			u.everywhere = target
			for _, origin := range named {
				u.moves[origin] = target
			}
		case own != "":
			u.moves[own] = target
		case len(named) == 1 && (first.page != "" || !first.anyRelative):
			u.moves[named[0]] = target
		}
	}
	maps.Copy(u.moves, settings.MovedOrigins)
	return u
}

// namedOrigins lists those of the addresses that the sequences open or request.
func namedOrigins(sequences []*ir.Sequence) []string {
	named := map[string]bool{}
	for _, sequence := range sequences {
		addresses := declaredAddresses(sequence)
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			addresses = append(addresses, addressesOf(step)...)
		}
		for _, address := range addresses {
			named[OriginOf(writtenOrigin(address))] = true
		}
	}
	delete(named, "")
	return slices.Collect(maps.Keys(named))
}

func declaredAddresses(sequence *ir.Sequence) []ir.Expr {
	addresses := []ir.Expr{sequence.Start}
	for _, browser := range sequence.Browsers {
		addresses = append(addresses, browser.Args.Get("url"))
	}
	return slices.DeleteFunc(addresses, func(e ir.Expr) bool { return e == nil })
}

func addressesOf(step ir.Step) (addresses []ir.Expr) {
	if call, ok := step.(*ir.Call); ok && call.Verb != nil {
		for _, param := range call.Verb.Action.Params {
			if written := call.Args.Get(param.Name); param.Use == schema.URL && written != nil {
				addresses = append(addresses, written)
			}
		}
	}
	return addresses
}

// opening says how a sequence first reaches a site.
type opening struct {
	// page is the origin of its first page, if that is spelled out and no relative address comes before it.
	page string
	// anyRelative is set if it has an address that does not spell out its origin, and so may mean the base URL.
	anyRelative bool
}

func (s *Session) firstAddresses() (first opening) {
	note := func(address ir.Expr, isPage bool) {
		origin := OriginOf(writtenOrigin(address))
		first.anyRelative = first.anyRelative || origin == ""
		if isPage && first.page == "" && !first.anyRelative {
			first.page = origin
		}
	}
	for _, address := range declaredAddresses(s.result.Sequence) {
		note(address, true)
	}
	for _, step := range s.stepsInOrder(s.result.Sequence) {
		for _, address := range addressesOf(step) {
			note(address, step.(*ir.Call).Verb.Action.Effect == schema.Navigates)
		}
	}
	return first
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

// moved returns where an origin goes, which is itself unless it moves.
func (u *urls) moved(origin string) string { return cmp.Or(u.moves[OriginOf(origin)], origin) }

// rebaseWritten moves an address that is to be opened.
func (u *urls) rebaseWritten(e ir.Expr, address string) string {
	origin := writtenOrigin(e)
	if origin == "" || originPattern.FindString(address) != origin {
		return address
	}
	return cmp.Or(u.moves[OriginOf(origin)], u.everywhere, origin) + address[len(origin):]
}

// rebaseKnown moves any other text only if it names a site that is being moved: a link to elsewhere is data.
func (u *urls) rebaseKnown(e ir.Expr, v value.Value) value.Value {
	if len(u.moves) == 0 {
		return v
	}
	switch v := v.(type) {
	case string:
		if u.moves[OriginOf(writtenOrigin(e))] != "" {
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

// rebaseCompared moves one side of a comparison. In a foreign file that names no site, what `url` is compared with moves too.
func (u *urls) rebaseCompared(e ir.Expr, v value.Value, other ir.Expr) value.Value {
	global, isGlobal := other.(*ir.Global)
	if text, ok := v.(string); ok && isGlobal && global.Name == "url" && len(u.moves) == 0 {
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
