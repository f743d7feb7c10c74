package page_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

// link returns a link of any kind that takes a text or a selector. A text in slashes is a regex, and one after = is exact.
func link(kind locator.Kind, text string) locator.Link {
	if slices.Contains([]locator.Kind{locator.Selector, locator.CSS, locator.XPath, locator.Frame, locator.Ref}, kind) {
		return locator.Link{Kind: kind, Selector: text}
	}
	if source, ok := strings.CutPrefix(text, "/"); ok {
		source, flags, _ := strings.Cut(source, "/")
		return locator.Link{Kind: kind, Match: &locator.Match{Text: source, Regex: true, Flags: flags}}
	}
	text, exact := strings.CutPrefix(text, "=")
	return locator.Link{Kind: kind, Match: &locator.Match{Text: text, Exact: exact}}
}

func roleLink(role, name string) locator.Link {
	found := link(locator.Role, name)
	found.Role = role
	if name == "" {
		found.Match = nil
	}
	return found
}

func chain(links ...locator.Link) locator.Locator { return links }

func inner(kind locator.Kind, links ...locator.Link) locator.Link {
	return locator.Link{Kind: kind, Inner: links}
}

func withState(role, state string, on bool) locator.Link {
	return locator.Link{Kind: locator.Role, Role: role, States: map[string]bool{state: on}}
}

func matchedIDs(t *testing.T, tab *page.Tab, target locator.Locator) string {
	t.Helper()
	answer, err := tab.Read(pagetest.Deadline(t), locator.Query{Target: target, What: "all"})
	succeed(t, err)
	var elements []struct{ ID string }
	succeed(t, json.Unmarshal(answer.Value, &elements))
	ids := make([]string, len(elements))
	for i, element := range elements {
		ids[i] = element.ID
	}
	return strings.Join(ids, " ")
}

func openTargets(t *testing.T) *page.Tab {
	site := pagetest.NewSite(t)
	site.Page("/pay", `<label>Card <input id=card></label><button id=pay>Pay now</button>`)
	return pagetest.Open(t, site.Page("/", `<title>Save</title><style>.Save {}</style>
		<h1 id=h1>Shop</h1><h2 id=h2>Shop   <b id=b>news</b></h2>
		<style>#b { text-transform: uppercase }</style><article><aside>Aside</aside></article>
		<button id=save>Save</button><button id=all disabled><i id=icon>Save</i> all</button><button id=gone hidden>Save draft</button>
		<input id=send type=submit value=Send>
		<table><tr id=ada><td>Ada<td><button id=del-ada>Delete</button><tr id=bob><td>Bob<td><button id=del-bob>Delete</button></table>
		<ul id=list><li id=milk>Milk <a id=more href=/m title="Read more" aria-label=Details>…</a><li id=tea>Tea</ul>
		<form id=form aria-label=Account>
			<input name=parentNode><input name=firstChild><input name=shadowRoot><input name=getAttribute><input name=localName>
			<input name=querySelectorAll>
			<label id=mail-label>Email <input id=mail placeholder="you@example" value=a@b readonly></label>
			<input id=tick type=checkbox checked><label id=tick-label for=tick>Gift wrap</label>
		</form>
		<img id=logo alt="Our logo" data-testid=logo><span id=small data-testid=logo-small style="opacity: 0">s</span>
		<div id=host><template shadowrootmode=open><button id=deep>Deep <slot></slot></button></template>down</div>
		<iframe id=near src=/pay></iframe><iframe id=far src=OTHER_SITE/pay></iframe>`))
}

func TestLocatorsOfEveryKind(t *testing.T) {
	tab := openTargets(t)
	last := locator.Link{Kind: locator.Nth, Index: -1}
	for _, test := range []struct {
		target locator.Locator
		want   string
	}{
		{chain(roleLink("button", "save")), "save all"},
		{chain(roleLink("button", "=Save")), "save"},
		{chain(roleLink("button", "=save")), ""},
		{chain(roleLink("button", "/^s.*L$/i")), "all"},
		{chain(roleLink("button", "=Deep down")), "deep"},
		{chain(roleLink("heading", "=Shop news")), "h2"},
		{chain(roleLink("heading", "/^Shop NEWS/")), "h2"},
		{chain(roleLink("heading", "=SHOP NEWS")), ""},
		{chain(roleLink("complementary", "")), ""},
		{chain(roleLink("listitem", "Milk")), ""},
		{chain(locator.Link{Kind: locator.Role, Role: "heading", Level: 2}), "h2"},
		{chain(withState("button", "disabled", true)), "all"},
		{chain(withState("checkbox", "checked", false)), ""},
		{chain(withState("button", "includeHidden", true), link(locator.Having, "draft")), "gone"},
		{chain(link(locator.Text, "save")), "save icon gone"},
		{chain(link(locator.Text, "=Shop news")), "h2"},
		{chain(link(locator.Text, "/^new/g")), "b"},
		{chain(link(locator.Text, "send")), "send"},
		{chain(link(locator.Text, "save"), locator.Link{Kind: locator.Visible}, last), "icon"},
		{chain(roleLink("form", "Account"), link(locator.Label, "email")), "mail"},
		{chain(link(locator.Label, "Details")), "more"},
		{chain(link(locator.Placeholder, "YOU@")), "mail"},
		{chain(link(locator.Alt, "logo")), "logo"},
		{chain(link(locator.Title, "=Read more")), "more"},
		{chain(link(locator.TestID, "logo")), "logo"},
		{chain(roleLink("row", "Bob"), roleLink("button", "Delete")), "del-bob"},
		{chain(roleLink("row", ""), link(locator.Without, "Bob")), "ada"},
		{chain(roleLink("listitem", ""), inner(locator.Having, roleLink("link", ""))), "milk"},
		{chain(roleLink("link", ""), inner(locator.Or, roleLink("heading", "=Shop"))), "h1 more"},
		{chain(roleLink("button", ""), inner(locator.And, link(locator.CSS, "td *"))), "del-ada del-bob"},
		{chain(link(locator.CSS, "#list"), link(locator.XPath, "//li[2]")), "tea"},
		{chain(link(locator.CSS, "#host > button")), "deep"},
		{chain(link(locator.CSS, `li:has-text("milk") a`)), "more"},
		{chain(link(locator.CSS, `h2:text-is("Shop"), :text("tea")`)), "h2 tea"},
		{chain(link(locator.CSS, `button:text-matches("^sa", "i"):not(:visible)`)), "gone"},
		{chain(link(locator.CSS, `tr:has(td:text("Ada")) + tr`)), "bob"},
		{chain(link(locator.CSS, "#milk"), link(locator.CSS, "+ li")), "tea"},
		{chain(link(locator.CSS, "#milk"), link(locator.CSS, "ul a")), ""},
		{chain(link(locator.CSS, "#list"), link(locator.CSS, ":scope > :nth-child(2n + 1)")), "milk"},
		{chain(link(locator.CSS, "#milk"), link(locator.CSS, ":is(:scope, :scope + li)")), "milk tea"},
		{chain(link(locator.CSS, "li:has(:is(:scope + #tea))")), "milk"},
		{chain(link(locator.Frame, "#far"), link(locator.Label, "Card")), "card"},
		{chain(link(locator.Frame, "iframe"), last, roleLink("button", "")), "pay"},
		{chain(link(locator.CSS, "#near"), link(locator.Frame, ""), roleLink("button", "")), "pay"},
		{chain(link(locator.Frame, "#near")), "near"},
		{locator.FromSelector("#deep"), ""},
		{locator.FromSelector(`li:has-text("milk") a`), ""},
		{locator.FromSelector(`li:has-text('read MORE') a`), "more"},
		{locator.FromSelector(`button:text("Save")`), "save"},
		{locator.FromSelector(`h2:text-is("Shop news")`), ""},
		{locator.FromSelector(`a[title=':text("x")'], #tea`), "tea"},
	} {
		if got := matchedIDs(t, tab, test.target); got != test.want {
			t.Errorf("%s matches %q, want %q", test.target, got, test.want)
		}
	}
}

func TestMalformedLocatorsAreNeverAbsent(t *testing.T) {
	tab := openTargets(t)
	for _, target := range []locator.Locator{
		locator.FromSelector("a["), locator.FromSelector(":has-text(x)"), locator.FromSelector(`a:text("x"):text("y")`),
		css("div >"), css("p:bogus"), css(":text(x)"), chain(link(locator.XPath, "//[")), chain(link(locator.Text, "/(/")),
		chain(link(locator.CSS, "#nothing"), link(locator.CSS, "a[")), chain(link(locator.Ref, "f3:")),
	} {
		_, err := tab.Read(pagetest.Deadline(t), locator.Query{Target: target, What: "absent"})
		if fault.CodeOf(err) != fault.BadArgs {
			t.Errorf("%s gives %v", target, err)
		}
	}
}

func TestReadsAndStates(t *testing.T) {
	tab := openTargets(t)
	for _, test := range []struct{ selector, what, name, want string }{
		{"#h2", "text", "", `"Shop news"`}, {"#h2", "textContent", "", `"Shop   news"`}, {"h1, h2", "texts", "", `["Shop","Shop news"]`},
		{"#mail-label", "value", "", `"a@b"`}, {"#more", "attr", "href", `"/m"`}, {"#more", "attr", "rel", `null`},
		{"#form", "attr", "aria-label", `"Account"`}, {"#b", "style", "fontWeight", `"900"`}, {"#b", "html", "", `"<b id=\"b\">news</b>"`},
		{"#small", "visible", "", "false"}, {"#small", "rendered", "", "true"},
		{"#small", "opaque", "", "false"}, {"#h1", "opaque", "", "true"}, {"#gone", "visible", "", "false"},
		{"#gone, #save", "hidden", "", "false"},
		{"#icon", "disabled", "", "true"}, {"#save", "enabled", "", "true"}, {"#tick-label", "checked", "", "true"},
		{"#mail", "editable", "", "false"}, {"#mail", "focused", "", "false"},
		{"#h1", "checked", "", "BAD_ARGS"}, {"#h1", "value", "", "BAD_ARGS"}, {"#h1", "editable", "", "BAD_ARGS"},
		{"#h1", "style", "colour", "BAD_ARGS"},
	} {
		answer, err := tab.Read(pagetest.Deadline(t), locator.Query{Target: css(test.selector), What: test.what, Name: test.name})
		if got := string(answer.Value) + string(fault.CodeOf(err)); got != test.want {
			t.Errorf("%s of %s is %s, want %s", test.what, test.selector, got, test.want)
		}
	}
}

func TestNearestCandidates(t *testing.T) {
	tab := openTargets(t)
	for _, test := range []struct {
		target locator.Locator
		want   string
	}{
		{chain(roleLink("button", "Svae")), `button("Save")`},
		{chain(roleLink("button", "draft")), `button("Save draft") (hidden)`},
		{chain(roleLink("button", "Details")), `link("Details")`},
		{chain(roleLink("listitem", "Tea")), `listitem().having("Tea")`},
		{chain(roleLink("button", "Pay now")), `frame("#near").button("Pay now") (in a frame)`},
		{locator.FromSelector("#card"), `frame("#near").css("#card") (in a frame)`},
		{chain(roleLink("row", "Ada"), roleLink("button", "Send")), `row("Ada") (matches 1, but .button("Send") then finds nothing)`},
		{chain(link(locator.Label, "E-mail")), `label("Email")`},
		{locator.FromSelector("#del-bbo"), `"#del-bob"`},
		{locator.FromSelector("#deep"), `css("#deep") (css() also looks inside shadow roots)`},
	} {
		if got := tab.Nearest(pagetest.Deadline(t), test.target); len(got) == 0 || len(got) > 5 || got[0] != test.want {
			t.Errorf("nearest to %s: got %q, want %s first", test.target, got, test.want)
		}
	}
}

func TestNearestLooksIntoFramesFromOtherSites(t *testing.T) {
	got := openTargets(t).Nearest(pagetest.Deadline(t), chain(link(locator.Label, "Card")))
	if !slices.Contains(got, `frame("#far").label("Card") (in a frame)`) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkLookupAmong20000Elements(b *testing.B) {
	var rows strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&rows, `<tr><td>Item %d<td><a href=#>View %[1]d</a><button>Buy %[1]d</button>`, i)
	}
	tab := pagetest.Show(b, "<table>"+rows.String()+"</table>")
	for name, target := range map[string]locator.Locator{
		"role": chain(roleLink("button", "Buy 3999")),
		"text": chain(link(locator.Text, "Item 3999")),
		"row":  chain(roleLink("row", "Item 3999"), roleLink("button", "")),
		"css":  css(`tr:has-text("Item 3999") button`),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if answer, err := tab.Read(b.Context(), locator.Query{Target: target, What: "count"}); err != nil || answer.Matches != 1 {
					b.Fatal(answer.Matches, err)
				}
			}
		})
	}
}
