package page_test

import (
	"net/http"
	"strings"
	"testing"

	"seq/interp/page"
	"seq/interp/page/pagetest"
)

func TestCacheStaysOnUnderRoutesAndHidesNoRequest(t *testing.T) {
	ctx, site := pagetest.Deadline(t), newTellingSite(t)
	tab := pagetest.Open(t, site.URL)
	mock := func(path, body string) (remove func()) {
		reply := &page.Reply{Status: http.StatusOK, Headers: http.Header{"Cache-Control": {"max-age=999"}}, Body: []byte(body)}
		route := page.Route{Wildcard: "*" + path, Answer: func(page.Request) *page.Reply { return reply }}
		removing, err := tab.Context().Intercept(ctx, route)
		succeed(t, err)
		return func() { succeed(t, removing(ctx)) }
	}
	wantAfterLoad := func(code, want string) {
		t.Helper()
		succeed(t, tab.Goto(ctx, site.URL+"?again"))
		wantValue(t, tab, code, want)
	}

	wantValue(t, tab, `fetch("/api/who").then((r) => r.json())`, "0")
	site.serve(earlierUser)
	mock("/api/who", "7")
	wantAfterLoad(`fetch("/api/who").then((r) => r.json())`, "7")
	if asked := strings.Join(site.serve(earlierUser), "\n"); strings.Contains(asked, "who.js") {
		t.Errorf("a cached script was asked for again:\n%s", asked)
	}

	remove := mock("/who.js", "scriptFor = 9")
	wantAfterLoad("scriptFor", "9")
	remove()
	wantAfterLoad("scriptFor === 9", "false")
}
