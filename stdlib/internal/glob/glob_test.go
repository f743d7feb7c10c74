package glob

import (
	"regexp"
	"strings"
	"testing"
)

func TestGlobs(t *testing.T) {
	for _, c := range []struct {
		glob, address string
		want          bool
	}{
		{"**/api/items", "http://a.test/api/items", true},
		{"**/api/items", "http://a.test/api/items?page=2", false},
		{"**/api/items*", "http://a.test/api/items?page=2", true},
		{"**/api/items?page=2", "http://a.test/api/itemsXpage=2", false},
		{"**/api/*", "http://a.test/api/a/b", false},
		{"**/api/**", "http://a.test/api/a/b", true},
		{"http://a.test/**/x.js", "http://a.test/x.js", true},
		{"http://a.test/**/x.js", "http://a.test/a/b/x.js", true},
		{"http://a.test/**/x.js", "http://a.test/ax.js", false},
		{"**/*.{png,jp*g}", "http://a.test/a/b.jpeg", true},
		{"**/*.{png,jpg}", "http://a.test/a/b.gif", false},
		{"**/a,b", "http://a.test/a,b", true},
		{`**/\{id\}`, "http://a.test/{id}", true},
		{"**/[ab].js", "http://a.test/a.js", false},
		{"**/é", "http://a.test/é", true},
	} {
		pattern, err := Compile(c.glob)
		if err != nil || pattern.MatchString(c.address) != c.want {
			t.Errorf("%s on %s: want %v (%v)", c.glob, c.address, c.want, err)
		}
		wildcard := "^" + strings.ReplaceAll(regexp.QuoteMeta(Wildcard(c.glob)), `\*`, ".*") + "$"
		if c.want && !regexp.MustCompile(wildcard).MatchString(c.address) {
			t.Errorf("the wildcard %s of %s misses %s", Wildcard(c.glob), c.glob, c.address)
		}
	}
	for _, glob := range []string{"{a", "a}", "{a,{b}}"} {
		if _, err := Compile(glob); err == nil {
			t.Errorf("%s is accepted", glob)
		}
	}
}
