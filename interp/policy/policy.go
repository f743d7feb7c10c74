// Package policy says what a run may reach and do.
package policy

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"seq/interp/fault"
)

// Policy restricts a run. The zero value allows all but the browser's own pages.
type Policy struct {
	// Allow holds lists of origins. An address must be in each, so adding a list never allows more.
	Allow [][]Origin `json:"allow,omitempty"`
	Deny  []Origin   `json:"deny,omitempty"`
	// ReadOnly allows only navigation and reading.
	ReadOnly bool `json:"readOnly,omitempty"`
	// NoEval refuses every way to run the author's JavaScript.
	NoEval bool `json:"noEval,omitempty"`
	// NoExec refuses programs, Node and files of this machine, as an MCP server does unless it is told otherwise.
	NoExec bool `json:"noExec,omitempty"`
}

// New reads a policy from flags or from a settings file. With an error it gives one that allows no origin.
func New(allow, deny []string, readOnly, noEval bool) (Policy, error) {
	p := Policy{ReadOnly: readOnly, NoEval: noEval}
	allowed, errAllow := parseOrigins(allow)
	denied, errDeny := parseOrigins(deny)
	if err := errors.Join(errAllow, errDeny); err != nil {
		p.Allow = [][]Origin{{}}
		return p, err
	}
	p.Deny = denied
	if allowed != nil {
		p.Allow = [][]Origin{allowed}
	}
	return p, nil
}

// And returns the policy that allows only what both do.
func (p Policy) And(other Policy) Policy {
	return Policy{
		Allow:    slices.Concat(p.Allow, other.Allow),
		Deny:     slices.Concat(p.Deny, other.Deny),
		ReadOnly: p.ReadOnly || other.ReadOnly,
		NoEval:   p.NoEval || other.NoEval,
		NoExec:   p.NoExec || other.NoExec,
	}
}

// LimitsOrigins reports whether some origin is out of bounds.
func (p Policy) LimitsOrigins() bool { return len(p.Allow)+len(p.Deny) > 0 }

func (p Policy) String() string {
	var rules []string
	for _, list := range p.Allow {
		rules = append(rules, fmt.Sprint("only ", list))
	}
	if len(p.Deny) > 0 {
		rules = append(rules, fmt.Sprint("never ", p.Deny))
	}
	if p.ReadOnly {
		rules = append(rules, "read-only")
	}
	if p.NoEval {
		rules = append(rules, "no JavaScript")
	}
	if rules == nil {
		return "no restriction"
	}
	return strings.Join(rules, "; ")
}

// CheckScript says whether the author's JavaScript may run. A script can change anything, so read-only refuses it too.
func (p Policy) CheckScript(what string) error {
	switch {
	case p.NoEval:
		return fault.New(fault.EvalBlocked, "%s would run JavaScript of the sequence's own, and the policy forbids that", what).
			WithNext("Read the page with `text of`, `snapshot` or `find`, and drive it with input steps.")
	case p.ReadOnly:
		return readOnly(what + " would run JavaScript, which can change the page")
	}
	return nil
}

// CheckExec says whether `exec`, `node` or `readFile` may reach this machine's programs and files.
func (p Policy) CheckExec(name string) error {
	why := "`" + name + "` would reach this machine's programs or files"
	switch {
	case p.NoEval:
		return fault.New(fault.EvalBlocked, "%s, and the policy forbids that", why).
			WithNext("It needs a run without --no-eval, and without noEval under [policy] in seq.toml.")
	case p.ReadOnly:
		return readOnly(why)
	case p.NoExec:
		return fault.New(fault.EvalBlocked, "%s, and this server forbids that", why).
			WithNext("Whoever starts the server can allow it, with `seq mcp --allow-exec`.")
	}
	return nil
}

// CheckChange says whether a step may change a page or a server.
func (p Policy) CheckChange(step string) error {
	if p.ReadOnly {
		return readOnly("`" + step + "` would change something")
	}
	return nil
}

func readOnly(why string) error {
	return fault.New(fault.ReadOnly, "%s, and the policy is read-only", why).
		WithNext("Only navigation and reading are allowed under --read-only.")
}

// CheckVisit says whether a step may open an address.
func (p Policy) CheckVisit(address string) error {
	// These addresses bring a document or a script of the author's with them.
	if scheme := schemeOf(address); scheme == "javascript" || p.NoEval && slices.Contains([]string{"data", "blob", "file"}, scheme) {
		if err := p.CheckScript("a " + scheme + ": address"); err != nil {
			return err
		}
	}
	return p.CheckPage(address)
}

var (
	browserSchemes = []string{
		"about", "brave", "chrome", "chrome-extension", "chrome-native", "chrome-search", "chrome-untrusted", "devtools", "edge", "extension",
		"isolated-app", "view-source",
	}
	stores = []string{
		"https://chromewebstore.google.com", "https://chrome.google.com/webstore", "https://microsoftedge.microsoft.com/addons",
	}
)

// Remedy is what to do about a blocked origin.
const Remedy = "If it should be reached, change --allow-origin or --deny-origin, or [policy] in seq.toml."

// CheckPage says whether a run may use a page, or make a request, at an address.
func (p Policy) CheckPage(address string) error {
	address = normal(address)
	scheme, lower := schemeOf(address), strings.ToLower(address)
	if address == "" || scheme == "chrome-error" || strings.HasPrefix(lower, "about:blank") || strings.HasPrefix(lower, "about:srcdoc") {
		return nil
	}
	if slices.Contains(browserSchemes, scheme) ||
		slices.ContainsFunc(stores, func(store string) bool { return strings.HasPrefix(lower+"/", store+"/") }) {
		return fault.New(fault.RestrictedPage, "%s is a page of the browser itself, which seq does not drive", address).
			WithNext("Open an ordinary http or https page.")
	}
	return p.CheckRequest(address)
}

// CheckRequest says whether a page may send to an address. A WebSocket has the origin of its handshake.
func (p Policy) CheckRequest(address string) error {
	if !p.LimitsOrigins() {
		return nil
	}
	site, ok := siteOf(normal(address))
	covers := func(origin Origin) bool { return origin.covers(site) }
	if !ok || slices.ContainsFunc(p.Deny, covers) ||
		slices.ContainsFunc(p.Allow, func(list []Origin) bool { return !slices.ContainsFunc(list, covers) }) {
		return fault.New(fault.OriginBlocked, "the policy blocks %s", site).WithFound(p.String()).WithNext(Remedy)
	}
	return nil
}

// AllowedOrigins returns the source of a JavaScript regex for what CheckRequest allows, among origins that are spelled
// scheme://host:port with http or https. It is for the checks that a page must make without asking.
func (p Policy) AllowedOrigins() string {
	// An IPv4 address in IPv6's spelling is not told from others, and so is refused.
	source := `^(?!\w+://\[::ffff:)(?!` + anyOf(p.Deny) + ")"
	for _, list := range p.Allow {
		source += "(?=" + anyOf(list) + ")"
	}
	return source
}

var withoutBreaks = strings.NewReplacer("\t", "", "\n", "", "\r", "")

// normal drops what a browser passes over in an address, so that both read the same one.
func normal(address string) string {
	return withoutBreaks.Replace(strings.TrimFunc(address, func(r rune) bool { return r <= ' ' }))
}

func schemeOf(address string) string {
	scheme, _, _ := strings.Cut(normal(address), ":")
	return strings.ToLower(scheme)
}

// siteOf returns the origin of an address. One that cannot be read is blocked by any policy on origins.
func siteOf(address string) (Origin, bool) {
	scheme := schemeOf(address)
	_, rest, _ := strings.Cut(address, ":")
	if scheme == "blob" || scheme == "filesystem" {
		return siteOf(rest)
	}
	if rest, isSocket := strings.CutPrefix(scheme, "ws"); isSocket && (rest == "" || rest == "s") {
		scheme = "http" + rest
	}
	if _, isWeb := defaultPorts[scheme]; !isWeb {
		return Origin{scheme: scheme}, true
	}
	authority := strings.TrimLeft(rest, `/\`)
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority = authority[:end]
	}
	parsed, err := url.Parse("//" + authority[strings.LastIndex(authority, "@")+1:])
	if err != nil || parsed.Hostname() == "" {
		return Origin{scheme: scheme}, false
	}
	return newOrigin(scheme, parsed.Hostname(), parsed.Port()), true
}
