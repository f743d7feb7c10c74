package schema

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

const portableKeys = `Alt AltLeft AltRight Control ControlLeft ControlRight ControlOrMeta Meta MetaLeft MetaRight
	Shift ShiftLeft ShiftRight ArrowDown ArrowLeft ArrowRight ArrowUp End Home PageDown PageUp
	Backspace Cancel Clear Delete Enter Escape Help Insert Pause Space Tab
	Backquote Backslash BracketLeft BracketRight Comma Equal Minus Period Quote Semicolon Slash
	NumpadAdd NumpadDecimal NumpadDivide NumpadEnter NumpadEqual NumpadMultiply NumpadSubtract
	F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12`

// chromiumKeys have no name in WebDriver.
const chromiumKeys = `AltGraph CapsLock NumLock ScrollLock ContextMenu PrintScreen
	AudioVolumeDown AudioVolumeMute AudioVolumeUp MediaPlayPause MediaStop MediaTrackNext MediaTrackPrevious
	Abort Accept Attn Call Camera Convert CrSel Eject EndCall EraseEof ExSel Execute ModeChange NonConvert
	Open Play Power Print Props Select SoftLeft SoftRight VolumeDown VolumeUp ZoomOut
	F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24`

// shortKeyNames are what people write, and no tool that seq exports to understands.
var shortKeyNames = map[string]string{
	"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "esc": "Escape", "return": "Enter", "del": "Delete",
	"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "spacebar": "Space",
}

var keys = sync.OnceValue(func() []string {
	names := strings.Fields(portableKeys + " " + chromiumKeys)
	for letter := 'A'; letter <= 'Z'; letter++ {
		names = append(names, "Key"+string(letter))
	}
	for digit := range 10 {
		names = append(names, "Digit"+strconv.Itoa(digit), "Numpad"+strconv.Itoa(digit))
	}
	slices.Sort(names)
	return names
})

// KeyMeantBy returns the name of the key that a short form such as "Ctrl" stands for, or "".
func KeyMeantBy(short string) string { return shortKeyNames[strings.ToLower(short)] }

// KeyNames lists the names of keys, which are those of Playwright and Puppeteer. Any single character is a key too.
func KeyNames() []string { return slices.Clone(keys()) }

// ParseChord splits a chord such as "Control+Shift+a" into its keys.
// If a part names no key, chord is nil and unknown is that part.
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
		if _, named := slices.BinarySearch(keys(), part); !named && utf8.RuneCountInString(part) != 1 {
			return nil, part
		}
		chord = append(chord, part)
	}
	return chord, ""
}
