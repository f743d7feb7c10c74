package schema

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

const namedKeys = `Alt AltGraph AltLeft AltRight Control ControlLeft ControlRight ControlOrMeta Meta MetaLeft MetaRight
	Shift ShiftLeft ShiftRight CapsLock NumLock ScrollLock
	ArrowDown ArrowLeft ArrowRight ArrowUp End Home PageDown PageUp
	Backspace Clear ContextMenu Delete Enter Escape Help Insert Pause PrintScreen Space Tab
	Backquote Backslash BracketLeft BracketRight Comma Equal Minus Period Quote Semicolon Slash
	NumpadAdd NumpadDecimal NumpadDivide NumpadEnter NumpadEqual NumpadMultiply NumpadSubtract
	AudioVolumeDown AudioVolumeMute AudioVolumeUp MediaPlayPause MediaStop MediaTrackNext MediaTrackPrevious
	Abort Accept Attn Call Camera Cancel Convert CrSel Eject EndCall EraseEof ExSel Execute ModeChange NonConvert
	Open Play Power Print Props Select SoftLeft SoftRight VolumeDown VolumeUp ZoomOut`

var keyAliases = map[string]string{
	"Ctrl": "Control", "Cmd": "Meta", "Command": "Meta", "Option": "Alt", "Esc": "Escape", "Return": "Enter", "Del": "Delete",
	"Up": "ArrowUp", "Down": "ArrowDown", "Left": "ArrowLeft", "Right": "ArrowRight",
}

// keys maps every accepted name to the key's own.
var keys = sync.OnceValue(func() map[string]string {
	names := strings.Fields(namedKeys)
	for letter := 'A'; letter <= 'Z'; letter++ {
		names = append(names, "Key"+string(letter))
	}
	for digit := range 10 {
		names = append(names, "Digit"+strconv.Itoa(digit), "Numpad"+strconv.Itoa(digit))
	}
	for n := 1; n <= 24; n++ {
		names = append(names, "F"+strconv.Itoa(n))
	}
	all := maps.Clone(keyAliases)
	for _, name := range names {
		all[name] = name
	}
	return all
})

// KeyNames lists the names of keys, which are those of Playwright and Puppeteer. Any single character is a key too.
func KeyNames() []string { return slices.Compact(slices.Sorted(maps.Values(keys()))) }

// ParseChord splits a chord such as "Control+Shift+a" into its keys, with short forms such as
// "Ctrl" spelled out. If a part names no key, chord is nil and unknown is that part.
func ParseChord(text string) (chord []string, unknown string) {
	for rest, more := text, true; more; {
		if rest == "" {
			return nil, text
		}
		// A plus sign at the start of a part is the key itself, as in "Control++".
		part := rest[:1]
		var others string
		others, rest, more = strings.Cut(rest[1:], "+")
		part += others
		if name, ok := keys()[part]; ok {
			part = name
		} else if utf8.RuneCountInString(part) != 1 {
			return nil, part
		}
		chord = append(chord, part)
	}
	return chord, ""
}
