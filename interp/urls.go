package interp

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"regexp"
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

func (s *Session) newURLs() *urls {
	settings, sequence := s.settings, s.result.Sequence
	sites := ir.SitesOf(s.options.Resolver, sequence)
	u := &urls{base: settings.Site(), moves: map[string]string{}, firstPage: sites.FirstPage}
	target := originPattern.FindString(settings.BaseURL)
	own := OriginOf(cmp.Or(settings.WorkspaceURL, sites.Own))
	switch {
	case target != "" && sequence.File.Foreign:
		u.everywhere = target
		for _, origin := range sites.Named {
			u.moves[OriginOf(origin)] = target
		}
	case target != "" && own != "":
		u.moves[own] = target
	}
	maps.Copy(u.moves, settings.MovedOrigins)
	return u
}

// site returns the origin of the sequence's own site, if that is known before a page is open.
func (u *urls) site() string {
	return cmp.Or(OriginOf(u.base), OriginOf(u.start), OriginOf(u.moved(u.firstPage)))
}

// moved returns where an origin goes, which is itself unless it moves.
func (u *urls) moved(origin string) string { return cmp.Or(u.moves[OriginOf(origin)], origin) }

// rebaseWritten moves an address that is to be opened.
func (u *urls) rebaseWritten(e ir.Expr, address string) string {
	origin := ir.WrittenOrigin(e)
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
		if u.moves[OriginOf(ir.WrittenOrigin(e))] != "" {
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
