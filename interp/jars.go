package interp

import (
	"net/http"
	"net/url"
	"slices"
)

// SetCookie is a cookie as an answer from that address set it.
type SetCookie struct {
	From   *url.URL
	Cookie *http.Cookie
}

// jars holds, for each name that a `request` has given its cookies, all that its answers have set, oldest first.
type jars map[string][]SetCookie

// Jar returns what the answers to the requests with this jar have set, also in the sequences that the run was given.
func (c *Call) Jar(name string) []SetCookie { return c.scope.session.jars[name] }

// AddToJar keeps a cookie for the run's later requests with this jar.
func (c *Call) AddToJar(name string, cookie SetCookie) {
	c.scope.session.jars[name] = append(slices.Clip(c.Jar(name)), cookie)
}

// GivenStorage returns what the run's own browser starts from, as a Page's SaveStorage gave it, or nil.
func (c *Call) GivenStorage() any { return c.scope.session.pages.ownStorage }
