package bidi

import (
	"testing"

	"github.com/dop251/goja"
)

func TestAwaitingScriptGivesItsLastValue(t *testing.T) {
	for source, want := range map[string]string{
		`{await 1}`:                         "1",
		"const a = await 2\n;( (a) ) + 1;;": "3",
		`(await {n: 4}).n`:                  "4",
		`await 0, 5`:                        "5",
		`if (await 0) (1); else if (1) (6)`: "6",
		`try { throw await 7 } catch (e) { e } finally { 0 }`: "7",
		`await 8; const later = 0`:                            "8",
		"'é€'; await 9 // a comment":                          "9",
		`const none = await 0`:                                "undefined",
	} {
		value, err := goja.New().RunString(withTopLevelAwait(source))
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got := value.Export().(*goja.Promise).Result().String(); got != want {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}
