package locator_test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"seq/interp/locator"
)

func byText(text string) locator.Locator {
	return locator.Locator{{Kind: locator.Text, Match: &locator.Match{Text: text}}}
}

var spellings = map[string]locator.Locator{
	`"#pay"`:                        locator.FromSelector("#pay"),
	`'a[href="/"]'`:                 locator.FromSelector(`a[href="/"]`),
	`text("it's \"so\"")`:           byText(`it's "so"`),
	`text("a\\b\n\t\r")`:            byText("a\\b\n\t\r"),
	`text("{a} \{\{b}} \{\{\{")`:    byText("{a} {{b}} {{{"),
	`text("é😀\u{A0}\u{E001}\u{7}")`: byText("é😀\u00a0\ue001\a"),
	`label(/a\/b/i)`:                {{Kind: locator.Label, Match: &locator.Match{Text: "a/b", Regex: true, Flags: "i"}}},
	`heading("Pay", exact: true, level: 2, checked: true, pressed: false)`: {{
		Kind: locator.Role, Role: "heading", Match: &locator.Match{Text: "Pay", Exact: true}, Level: 2,
		States: map[string]bool{"pressed": false, "checked": true},
	}},
	`frame("#f").row().having(text("Ada")).first().last().nth(-2)`: {
		{Kind: locator.Frame, Selector: "#f"}, {Kind: locator.Role, Role: "row"}, {Kind: locator.Having, Inner: byText("Ada")},
		{Kind: locator.Nth}, {Kind: locator.Nth, Index: -1}, {Kind: locator.Nth, Index: -2},
	},
}

func TestALocatorIsSpelledAsInAFile(t *testing.T) {
	for want, target := range spellings {
		if got := target.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPageScriptsSpellLocatorsAsGoDoesAndReadThemBack(t *testing.T) {
	cases, err := json.Marshal(spellings)
	if err != nil {
		t.Fatal(err)
	}
	script := api.Build(api.BuildOptions{Bundle: true, Stdin: &api.StdinOptions{ResolveDir: "../page/js", Contents: `
		import { spellLinks } from './core/spell.js';
		import { parseLocator } from './viewer/parse.js';
		for (const [want, links] of Object.entries(` + string(cases) + `)) {
			for (const got of [spellLinks(links), spellLinks(parseLocator(want))]) {
				if (got !== want) console.log('got', got, 'want', want);
			}
		}`}})
	if len(script.Errors) > 0 {
		t.Fatal(script.Errors)
	}
	node := exec.Command("node")
	node.Stdin = strings.NewReader(string(script.OutputFiles[0].Contents))
	if said, err := node.CombinedOutput(); err != nil || len(said) > 0 {
		t.Errorf("%v\n%s", err, said)
	}
}
