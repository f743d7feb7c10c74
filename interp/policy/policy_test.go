package policy_test

import (
	"strings"
	"testing"

	"seq/interp/fault"
	"seq/interp/policy"
	"seq/lang/jsregex"
)

func must(t *testing.T, allow, deny []string, readOnly, noEval bool) policy.Policy {
	t.Helper()
	p, err := policy.New(allow, deny, readOnly, noEval)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func check(t *testing.T, p policy.Policy, want fault.Code, addresses ...string) {
	t.Helper()
	for _, address := range addresses {
		if got := fault.CodeOf(p.CheckVisit(address)); got != want {
			t.Errorf("under %v, %q gives %q, want %q", p, address, got, want)
		}
	}
}

func TestOrigins(t *testing.T) {
	p := must(t, []string{"https://App.test/", "*.shop.test", "localhost:3000", "http://[::1]:*", "bücher.test"}, []string{"admin.shop.test"},
		false, false)
	check(t, p, "", "https://app.test/a?b", "HTTPS://APP.TEST:443", "http://a.b.shop.test:81/", "https://localhost:3000", "http://[::1]:9/",
		"about:blank", "blob:https://app.test/1", "https://xn--bcher-kva.test/", "https://other.test@app.test/")
	check(t, p, fault.OriginBlocked, "http://app.test/", "https://app.test:444/", "https://app.test.other.test/",
		"https://app.test@other.test/",
		`https://other.test\@app.test/`, "https://shop.test/", "https://myshop.test/", "https://admin.shop.test./", "http://localhost:30000/",
		"file:///etc/hosts", "data:text/html,hi", "https://other.test/?https://app.test/", "https://%zz/")
}

func TestASecondPolicyCannotLoosenTheFirst(t *testing.T) {
	p := must(t, []string{"a.test", "b.test"}, nil, true, false).And(must(t, []string{"b.test", "c.test"}, nil, false, false))
	check(t, p, "", "http://b.test/")
	check(t, p, fault.OriginBlocked, "http://a.test/", "http://c.test/")
	if fault.CodeOf(p.CheckChange("click")) != fault.ReadOnly {
		t.Error("read-only was lost")
	}
}

func TestAddressesThatAreNoOrdinaryPage(t *testing.T) {
	check(t, policy.Policy{}, fault.RestrictedPage, "chrome://settings", " Chrome://version", "about:version", "view-source:http://a.test/",
		"https://chromewebstore.google.com/x")
	check(t, policy.Policy{}, "", "data:text/html,hi", "file:///a.html")
	check(t, must(t, nil, nil, false, true), fault.EvalBlocked, "javascript:1", "java\tscript:1", "data:text/html,<script>", "file:///a.html")
}

func TestWhatIsNoOriginIsRefused(t *testing.T) {
	for _, text := range []string{"", "https://a.test/path", "a b", "ftp://a.test", "a.*.test"} {
		if _, err := policy.New([]string{text}, nil, false, false); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

// TestPagesJudgeAsThePolicyDoes holds the regex that pages get to CheckRequest, for sockets too.
func TestPagesJudgeAsThePolicyDoes(t *testing.T) {
	allow := []string{"https://app.test", "*.shop.test", "localhost:3000", "http://[::1]:*", "file:"}
	hosts := strings.Fields("app.test app.test. appxtest my.app.test shop.test a.shop.test admin.shop.test localhost [::1] 127.0.0.1")
	listed := must(t, allow, []string{"admin.shop.test"}, false, false)
	unreadable, _ := policy.New([]string{"a/b"}, nil, false, false)
	for _, p := range []policy.Policy{
		listed, unreadable, listed.And(must(t, []string{"*:443"}, nil, false, false)),
		must(t, nil, []string{"127.0.0.1:81", "app.test"}, false, false),
	} {
		allowed, err := jsregex.Compile(p.AllowedOrigins(), "")
		if err != nil {
			t.Fatal(err)
		}
		for _, host := range hosts {
			for _, form := range []string{"http://HOST:81", "http://HOST:3000", "https://HOST:443", "https://HOST:4430"} {
				origin := strings.Replace(form, "HOST", host, 1)
				inPage, err := allowed.Matches(origin)
				if want := p.CheckRequest(strings.Replace(origin, "http", "ws", 1)) == nil; err != nil || inPage != want {
					t.Errorf("under %v a page allows %s: %v (%v), want %v", p, origin, inPage, err, want)
				}
			}
		}
	}
}

func TestRequestsToTheBrowsersOwnSitesAreJudgedToo(t *testing.T) {
	if must(t, []string{"app.test"}, nil, false, false).CheckRequest("https://chromewebstore.google.com/a") == nil {
		t.Error("it is allowed")
	}
}
