package page_test

import (
	"net"
	"testing"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

func TestEvalOnAHostilePage(t *testing.T) {
	tab := pagetest.Show(t, `<script>let taken = 1; JSON.stringify = window.eval = Array.prototype.toJSON = () => 'no'</script>
		<meta http-equiv="Content-Security-Policy" content="script-src 'none'"><p id=p>`)
	for _, c := range [][2]string{
		{`const taken = 2; taken + 1 // comment`, `3`},
		{`const taken = 3; taken + 1`, `4`},
		{`taken`, `1`},
		{`Promise.resolve([1, 'a', null, undefined, NaN, -0, 7n])`, `[1,"a",null,null,null,0,7]`},
		{`const n = await Promise.resolve(2); Promise.resolve(n * 2)`, `4`},
		{`{z: 1, a: new Date(0), f() {}}`, `{"z":1,"a":"1970-01-01T00:00:00.000Z"}`},
		{`{ const a = 1; a }`, `1`},
		{`const o = {}; [o, o, new Set([1]), new Map([[1, /a/g]])]`, `[{},{},[1],{"1":"/a/g"}]`},
		{`p`, `"[HTMLParagraphElement]"`},
		{`[p]`, `[{"nodeType":1,"localName":"p","attributes":{"id":"p"}}]`},
		{`let nothing`, `null`},
	} {
		wantValue(t, tab, c[0], c[1])
	}
	ctx := pagetest.Deadline(t)
	got, err := tab.Scripts.Evaluate(ctx, `[a.x, b, Object.keys(window).filter((key) => /seq/.test(key))]`,
		map[string]any{"a": map[string]string{"x": "`});"}, "b": nil})
	if want := "[\"`});\",null,[]]"; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	for code, text := range map[string]string{
		`missing.x`: "ReferenceError: missing is not defined", `Promise.reject('why')`: "why", `1 +`: "SyntaxError",
		`const o = {}; o.o = o`: "contains itself",
	} {
		_, err := tab.Scripts.Evaluate(ctx, code, nil)
		wantFault(t, err, fault.EvalError, text)
	}
}

func TestReadFollowsFramesAndIsStrict(t *testing.T) {
	site, ctx := pagetest.NewSite(t), pagetest.Deadline(t)
	site.Page("/inner", `<b>deep</b>`)
	site.Page("/middle", `<iframe src="`+site.URL+`/inner"></iframe>`)
	tab := pagetest.Open(t, site.Page("/", `<p>one<p>two<iframe src="OTHER_SITE/middle"></iframe>`))
	read := func(target locator.Locator, what string) (string, error) {
		answer, err := tab.Read(ctx, locator.Query{Target: target, What: what})
		return string(answer.Value), err
	}
	for _, c := range []struct {
		target     locator.Locator
		what, want string
	}{
		{inFrame("iframe", inFrame("iframe", css("b"))), "text", `"deep"`},
		{locator.FromSelector("p"), "text", `"one"`},
		{css("p"), "count", `2`},
		{inFrame("#none", css("b")), "absent", `true`},
		{css("i"), "visible", `false`},
	} {
		if got, err := read(c.target, c.what); got != c.want || err != nil {
			t.Errorf("%s of %s: got %s, %v; want %s", c.what, c.target, got, err, c.want)
		}
	}
	_, err := read(css("p"), "visible")
	wantFault(t, err, fault.Ambiguous, "two")
	_, err = read(css("i"), "text")
	wantFault(t, err, fault.NotFound, `css("i")`)
	_, err = read(css("p["), "absent")
	wantFault(t, err, fault.BadArgs, "p[")
}

func TestNavigation(t *testing.T) {
	site, ctx := pagetest.NewSite(t), pagetest.Deadline(t)
	site.Page("/end", `<title>End</title>`)
	tab := pagetest.Open(t, site.Page("/", `<script>location.replace('OTHER_SITE/end?delay=50')</script>`))
	wantValue(t, tab, `document.title`, `"End"`)
	succeed(t, tab.Goto(ctx, tab.URL()+"#part"))
	succeed(t, tab.Goto(ctx, site.URL+"/missing"))
	if tab.Status() != 404 {
		t.Errorf("status %d", tab.Status())
	}
	for _, want := range []string{`"#part"`, `""`} {
		_, err := tab.Navigator.Traverse(ctx, -1)
		succeed(t, err)
		wantValue(t, tab, `location.hash`, want)
	}
	wantValue(t, tab, `window.mark = 1`, `1`)
	succeed(t, tab.Navigator.Reload(ctx, true, page.Load))
	wantValue(t, tab, `window.mark`, `null`)
	succeed(t, tab.Goto(ctx, site.URL+"/api/download"))
	wantValue(t, tab, `document.title`, `"End"`)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	succeed(t, err)
	succeed(t, listener.Close())
	wantFault(t, tab.Goto(ctx, "http://"+listener.Addr().String()), fault.NavigationFailed, listener.Addr().String())
}

func TestScriptIsLoadedOnDemandEvenInABlankTab(t *testing.T) {
	ctx := pagetest.Deadline(t)
	tab, err := pagetest.Context(t).NewTab(ctx)
	succeed(t, err)
	script := &page.Script{Name: "probe", Source: "exports.rootTag = (suffix) => require('core').tagOf(document.documentElement) + suffix"}
	var got string
	succeed(t, tab.Scripts.Call(ctx, script, "rootTag", &got, "!"))
	if got != "html!" {
		t.Errorf("got %q", got)
	}
}

func TestDialogOnLoadIsTheNavigationsEffect(t *testing.T) {
	ctx := pagetest.Deadline(t)
	tab := pagetest.Show(t, `<script>window.got = prompt('Name?', 'Ada')</script>`)
	_, err := tab.Scripts.Evaluate(ctx, `1`, nil)
	wantFault(t, err, fault.DialogOpen, "Name?")
	_, err = tab.Dialogs.Answer(ctx, true, nil)
	succeed(t, err)
	succeed(t, tab.Settle(ctx))
	wantValue(t, tab, `got`, `"Ada"`)
}
