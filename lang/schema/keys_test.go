package schema

import (
	"strings"
	"testing"
)

func TestParseChord(t *testing.T) {
	for text, want := range map[string]string{
		"Enter": "Enter|", "Ctrl+A": "|Ctrl", "Control+Shift+a": "Control Shift a|", "Control++": "Control +|", "+": "+|", "é": "é|",
		"ControlOrMeta+KeyK": "ControlOrMeta KeyK|", "Contrl+A": "|Contrl", "Control+": "|Control+", "enter": "|enter", "": "|",
	} {
		chord, unknown := ParseChord(text)
		if got := strings.Join(chord, " ") + "|" + unknown; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
