package record

import (
	"strings"
	"testing"

	"seq/interp/locator"
)

func TestEachKindOfEventIsSpelledOnOneLine(t *testing.T) {
	field := locator.Locator{{Kind: locator.Label, Match: &locator.Match{Text: "Note"}}}
	long := strings.Repeat("long ", 40)
	for want, event := range map[string]Event{
		`click label("Note"), at: {x: 3, y: 4}, clickCount: 3, modifiers: ["Shift"]`: {
			Kind: kindClick, Target: field, At: []int{3, 4}, Count: 3, Modifiers: []string{"Shift"},
		},
		`viewport 800, 600; doubleClick x: 2, y: 7`:     {Kind: kindClick, Tag: "canvas", X: 1.6, Y: 7, Count: 2, Viewport: []int{800, 600}},
		`hover label("Note"); rightClick label("Note")`: {Kind: kindRightClick, Target: field, RevealedBy: field},
		`input.mousemove x: 1, y: 2`:                    {Kind: kindMove, X: 1, Y: 2},
		`scroll deltaX: -5, deltaY: 0.5, x: 0, y: 0`:    {Kind: kindScroll, DeltaX: -5, DeltaY: 0.5},
		`drag label("Note"), label("Note")`:             {Kind: kindDrag, Target: field, To: field},
		`drag from: {x: 1, y: 2}, to: {x: 3, y: 4}`:     {Kind: kindDrag, Tag: "canvas", X: 1, Y: 2, ToX: 3, ToY: 4},
		`fill label("Note"), "a\nb\nc"`:                 {Kind: kindInput, Target: field, Value: "a\nb\nc"},
		`type label("Note"), pin-password`:              {Kind: kindInput, Target: field, Keyed: true, Secret: true, Name: "PIN"},
		`type text: "` + long + `"`:                     {Kind: kindText, Value: long},
		`select label("Note"), ["a", "` + long + `"]`:   {Kind: kindSelect, Target: field, Values: []string{"a", long}},
		`expect value of label("Note") == "x"`:          {Kind: kindExpect, Target: field, State: "value", Value: "x"},
		`expect label("Note") is not checked`:           {Kind: kindExpect, Target: field, State: "unchecked"},
		`expect path == "/a"`:                           {Kind: kindArrive, Value: "http://shop.test/a"},
		`goto "/b"`:                                     {Kind: kindGoto, Value: "http://shop.test/b"},
		`acceptDialog ""`:                               {Kind: kindDialog, Checked: true, State: "prompt"},
		`reload`:                                        {Kind: kindReload},
	} {
		w := writer{start: "http://shop.test/"}
		if got := strings.Join(w.lines(step{Event: event}), "; "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
