package outline_test

import (
	"strings"
	"testing"

	"seq/lang/outline"
)

func text(content string) []outline.Node { return []outline.Node{{Role: "text", Name: content}} }

var page = []outline.Node{{Role: "main", Children: []outline.Node{
	{Role: "heading", Name: `Cart: "3" items #1`, States: map[string]string{"level": "1"}},
	{Role: "list", Children: []outline.Node{
		{Role: "listitem", Children: text("Lamp")}, {Role: "listitem", Children: text("- Desk: oak")}, {Role: "listitem", Children: text("12")},
	}},
	{Role: "checkbox", Name: "Gift", States: map[string]string{"checked": "true"}},
	{Role: "link", Name: "Help", Properties: map[string]string{"url": "/help/"}},
}}}

func TestMissing(t *testing.T) {
	for source, want := range map[string]int{
		strings.Join(outline.Lines(page), "\n"):                               0,
		"- /children: deep-equal\n" + strings.Join(outline.Lines(page), "\n"): 0,
		`- heading /^Cart/ [level=1]`:                                         0,
		`- heading "Cart"`:                                                    1,
		"- heading\n- link":                                                   0,
		"- link\n- heading":                                                   2,
		"- heading\n- listitem":                                               2,
		"- list:\n  - listitem: Lamp\n  - listitem: /\\d+/":                   0,
		"- list:\n  - listitem: Lamp\n  - listitem: Chair":                    3,
		"- list:\n  - /children: equal\n  - listitem: Lamp":                   3,
		`- checkbox "Gift" [checked] [disabled=false]`:                        0,
		`- checkbox [checked=false]`:                                          1,
		"- link:\n  - /url: /help/":                                           0,
		"- link:\n  - /url: /other":                                           1,
	} {
		wanted, err := outline.Parse(source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got := wanted.Missing(page); got != want {
			t.Errorf("%s\nstops at line %d, want %d", source, got, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for source, want := range map[string]string{
		"":                       "empty",
		"[]":                     "empty",
		"button":                 "starts with `- `",
		"- list\n- buton":        "line 2 of the outline: there is no role `buton`",
		"- button Save":          "is not like",
		"- button [disbled]":     "disabled",
		"- heading [level=big]":  "takes a number",
		"- tab [selected=mixed]": "cannot be",
		"- link /(/":             "not a valid regex",
		"- text":                 "needs a colon",
		"- a: [":                 "not YAML",
		"- list: &a\n  - *a":     "outline",
		"- /children: all":       "deep-equal",
	} {
		if _, err := outline.Parse(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", source, err, want)
		}
	}
}
