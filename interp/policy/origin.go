package policy

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

// Origin is a scheme, a host and a port. As a pattern, an empty scheme or port fits any, and a host may start with `*.`.
type Origin struct{ scheme, host, port string }

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func newOrigin(scheme, host, port string) Origin {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		host = ip.Unmap().String()
	} else if ascii, err := idna.Lookup.ToASCII(strings.TrimPrefix(host, "*.")); err == nil {
		host = host[:len(host)-len(strings.TrimPrefix(host, "*."))] + ascii
	}
	return Origin{scheme, host, cmp.Or(strings.TrimLeft(port, "0"), defaultPorts[scheme])}
}

var originPattern = regexp.MustCompile(`^(?:(https?)://)?(?:\[([0-9a-f:.]+)\]|(\*|(?:\*\.)?[^\s*/:@?#\[\]]+))(?::(\d+|\*))?/?$`)

func parseOrigins(texts []string) (origins []Origin, err error) {
	for _, text := range texts {
		text = strings.ToLower(strings.TrimSpace(text))
		if scheme := strings.TrimSuffix(text, "//"); scheme == "file:" || scheme == "data:" {
			origins = append(origins, Origin{scheme: strings.TrimSuffix(scheme, ":")})
			continue
		}
		parts := originPattern.FindStringSubmatch(text)
		if parts == nil {
			return nil, fmt.Errorf("%q is not an origin; write one like https://example.com, localhost:3000 or *.example.com, with no path", text)
		}
		origins = append(origins, newOrigin(parts[1], parts[2]+parts[3], parts[4]))
	}
	return origins, nil
}

func (o Origin) covers(site Origin) bool {
	domain, isWildcard := strings.CutPrefix(o.host, "*")
	return (o.scheme == site.scheme || o.scheme == "" && site.host != "") &&
		(o.host == site.host || isWildcard && strings.HasSuffix(site.host, domain)) &&
		(o.port == "" || o.port == "*" || o.port == site.port)
}

// anyOf returns a regex for what one of the patterns covers.
func anyOf(patterns []Origin) string {
	sources := []string{"$."} // It matches nothing, as an empty list must.
	for _, o := range patterns {
		domain, isWildcard := strings.CutPrefix(o.host, "*")
		host := `\[?` + regexp.QuoteMeta(domain) + `\]?\.?`
		if isWildcard {
			host = ".*" + host
		}
		port := cmp.Or(strings.TrimPrefix(o.port, "*"), `\d+`)
		sources = append(sources, cmp.Or(o.scheme, "https?")+"://"+host+":"+port+"$")
	}
	return strings.Join(sources, "|")
}

func (o Origin) String() string {
	text := o.host
	if strings.Contains(text, ":") {
		text = "[" + text + "]"
	}
	if o.port != "" && o.port != defaultPorts[o.scheme] {
		text += ":" + o.port
	}
	if o.scheme != "" {
		text = o.scheme + "://" + text
	}
	return text
}

// MarshalText spells the origin as it is read.
func (o Origin) MarshalText() ([]byte, error) { return []byte(o.String()), nil }
