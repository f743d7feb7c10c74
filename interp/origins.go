package interp

import (
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

// Origins holds what the requests to each site need, by its origin as OriginOf gives it.
type Origins map[string]Origin

// Origin is what the requests to one site need, from pages and from `request` alike.
type Origin struct {
	// Auth may be nil.
	Auth                    *Credentials
	Headers                 map[string]string
	IgnoreCertificateErrors bool
	// Unusable is set when a value needs an environment variable that is not set. A step that goes to the site fails with it.
	Unusable error
}

// Credentials answer HTTP authentication.
type Credentials struct{ User, Password string }

// For returns the settings of the site that an address belongs to, which are zero if it has none.
func (o Origins) For(address string) (Origin, error) {
	origin := o[OriginOf(address)]
	return origin, origin.Unusable
}

// OriginOf returns the origin of an http or https address as a browser spells it, or "" for any other text.
func OriginOf(address string) string {
	parsed, err := url.Parse(originPattern.FindString(strings.TrimSpace(address)))
	if err != nil || parsed.Host == "" {
		return ""
	}
	defaultPorts := map[string]string{"http": ":80", "https": ":443"}
	host := strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPorts[parsed.Scheme])
	name := strings.ToLower(parsed.Hostname())
	if ascii, err := idna.Lookup.ToASCII(name); err == nil {
		host = strings.Replace(host, name, ascii, 1)
	}
	return parsed.Scheme + "://" + host
}
