package page

import (
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"seq/interp/engine"
	"seq/interp/fault"
)

// key is a key of a US keyboard, or a character that it lacks.
type key struct {
	Key, Code         string
	KeyCode, Location int
	// text is what it types, and shifted what it types with Shift.
	text, shifted string
	// needsShift is set for a character that a person types with Shift.
	needsShift bool
}

// keyCodes holds the keys that type nothing, and whose name is both their key and their code.
var keyCodes = map[string]int{
	"Abort": 3, "Cancel": 3, "Help": 6, "Backspace": 8, "Tab": 9, "Clear": 12, "Pause": 19, "CapsLock": 20, "Escape": 27,
	"Convert": 28, "NonConvert": 29, "Accept": 30, "ModeChange": 31, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Select": 41, "Print": 42, "Execute": 43, "Open": 43,
	"PrintScreen": 44, "Insert": 45, "Delete": 46, "ContextMenu": 93, "NumLock": 144, "ScrollLock": 145,
	"AudioVolumeMute": 173, "AudioVolumeDown": 174, "AudioVolumeUp": 175, "MediaTrackNext": 176, "MediaTrackPrevious": 177,
	"MediaStop": 178, "MediaPlayPause": 179, "VolumeDown": 182, "VolumeUp": 183, "AltGraph": 225, "Attn": 246, "CrSel": 247,
	"Props": 247, "ExSel": 248, "EraseEof": 249, "Play": 250, "ZoomOut": 251, "Camera": 44, "EndCall": 95,
	"Call": 0, "Eject": 0, "Power": 0, "SoftLeft": 0, "SoftRight": 0,
}

var modifierKeys = map[string]struct {
	keyCode int
	bit     engine.Modifiers
}{
	"Shift": {16, engine.Shift}, "Control": {17, engine.Control}, "Alt": {18, engine.Alt}, "Meta": {91, engine.Meta},
}

var numpadKeys = map[string]struct {
	text    string
	keyCode int
}{"Multiply": {"*", 106}, "Add": {"+", 107}, "Subtract": {"-", 109}, "Decimal": {".", 110}, "Divide": {"/", 111}, "Equal": {"=", 187}}

// namedKey returns the key with a name of Playwright's or Puppeteer's. An unknown name gives the zero key.
func namedKey(name string) key {
	if char, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return charKey(char)
	}
	if code, ok := keyCodes[name]; ok {
		return key{Key: name, Code: name, KeyCode: code}
	}
	if name == "Enter" {
		return charKey('\n')
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "F")); err == nil && name[0] == 'F' && n >= 1 && n <= 24 {
		return key{Key: name, Code: name, KeyCode: 111 + n}
	}
	if rest, ok := strings.CutPrefix(name, "Numpad"); ok {
		return numpadKey(rest)
	}
	for char := ' '; char <= '~'; char++ {
		if k := charKey(char); k.Code == name && !k.needsShift {
			return k
		}
	}
	return modifierKey(name)
}

func modifierKey(name string) key {
	if name == "ControlOrMeta" {
		name = "Control"
		if runtime.GOOS == "darwin" {
			name = "Meta"
		}
	}
	base, right := strings.CutSuffix(name, "Right")
	base = strings.TrimSuffix(base, "Left")
	modifier, ok := modifierKeys[base]
	switch {
	case !ok:
		return key{}
	case right:
		return key{Key: base, Code: base + "Right", KeyCode: modifier.keyCode, Location: 2}
	}
	return key{Key: base, Code: base + "Left", KeyCode: modifier.keyCode, Location: 1}
}

func numpadKey(name string) key {
	k := key{Code: "Numpad" + name, Location: engine.Numpad}
	switch operator, isOperator := numpadKeys[name]; {
	case isOperator:
		k.Key, k.text, k.KeyCode = operator.text, operator.text, operator.keyCode
	case name == "Enter":
		k.Key, k.text, k.KeyCode = name, "\r", 13
	case len(name) == 1 && unicode.IsDigit(rune(name[0])):
		k.Key, k.text, k.KeyCode = name, name, 96+int(name[0]-'0')
	default:
		return key{}
	}
	return k
}

func charKey(char rune) key {
	switch {
	case char == '\n' || char == '\r':
		return key{Key: "Enter", Code: "Enter", KeyCode: 13, text: "\r"}
	case char == '\t':
		return namedKey("Tab")
	case char < ' ' || char > '~':
		return key{Key: string(char), text: string(char)}
	}
	k := key{Key: string(char), text: string(char)}
	plain, shifted := unicode.ToLower(char), unicode.ToUpper(char)
	k.Code, k.KeyCode = "Key"+string(shifted), int(shifted)
	for _, other := range otherKeys {
		if strings.ContainsRune(other.chars, char) {
			plain, shifted = rune(other.chars[0]), rune(other.chars[len(other.chars)-1])
			k.Code, k.KeyCode = other.code, other.keyCode
		}
	}
	if char != shifted {
		k.shifted = string(shifted)
	}
	k.needsShift = char != plain
	return k
}

// otherKeys holds those that type something other than a letter, without Shift and with it.
var otherKeys = []struct {
	chars, code string
	keyCode     int
}{
	{"1!", "Digit1", 49}, {"2@", "Digit2", 50}, {"3#", "Digit3", 51}, {"4$", "Digit4", 52}, {"5%", "Digit5", 53},
	{"6^", "Digit6", 54}, {"7&", "Digit7", 55}, {"8*", "Digit8", 56}, {"9(", "Digit9", 57}, {"0)", "Digit0", 48},
	{"`~", "Backquote", 192}, {"-_", "Minus", 189}, {"=+", "Equal", 187}, {"[{", "BracketLeft", 219}, {"]}", "BracketRight", 221},
	{`\|`, "Backslash", 220}, {";:", "Semicolon", 186}, {`'"`, "Quote", 222}, {",<", "Comma", 188}, {".>", "Period", 190},
	{"/?", "Slash", 191}, {" ", "Space", 32},
}

func keysNamed(names []string) ([]key, error) {
	keys := make([]key, len(names))
	for i, name := range names {
		keys[i] = namedKey(name)
		if keys[i].Key == "" {
			return nil, fault.New(fault.BadArgs, "%q is not the name of a key", name).
				WithNext("Use a character, or a name such as Enter, Tab, ArrowDown or F2.")
		}
	}
	return keys, nil
}

// under returns the key as it is with these modifiers held.
func (k key) under(modifiers engine.Modifiers) key {
	if modifiers&engine.Shift != 0 && k.shifted != "" {
		k.Key, k.text = k.shifted, k.shifted
	}
	if modifiers&^engine.Shift != 0 {
		k.text = ""
	}
	return k
}

func (k key) event(down bool, modifiers engine.Modifiers) engine.Key {
	k = k.under(modifiers)
	return engine.Key{Down: down, Key: k.Key, Code: k.Code, KeyCode: k.KeyCode, Location: k.Location, Text: k.text, Modifiers: modifiers}
}
