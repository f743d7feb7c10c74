package syntax

import (
	"fmt"
	"strings"
	"testing"
)

func TestCaretAt(t *testing.T) {
	for typed, want := range map[string]string{
		"cli|ck":                  "1 [] click",
		"if a { fill b, |":        "2 [fill b ,] ",
		"fill a,\n\n  # why\n  |": "1 [fill a ,] ",
		"click f(a\n|":            "1 [] ",
		"log a - b-|":             "1 [log a -] b-",
		`press "Shift+T|ab"`:      `1 [press] Shift+Tab in "`,
		`log "a {{f('{{b.|`:       "1 [b .] ",
		"eval js`\n f({{a|}})`":   "1 [] a",
		"eval js`a|`":             "inert",
		"reload # a|":             "inert",
		"wait 5m|":                "inert",
		"}\n|":                    "0 [] ",
	} {
		text := "sequence a {\n" + typed
		offset := strings.Index(text, "|")
		text = strings.Replace(text, "|", "", 1)
		caret := CaretAt(text, offset)
		var before []string
		for _, token := range caret.Before {
			before = append(before, token.Text)
		}
		got := fmt.Sprintf("%d %v %s", caret.Depth, before, text[caret.Word.Start:caret.Word.End])
		if caret.Inert {
			got = "inert"
		} else if caret.Quote != 0 {
			got += " in " + string(caret.Quote)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
