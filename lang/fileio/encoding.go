package fileio

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"seq/lang/diag"
)

const byteOrderMark = "\uFEFF"

// Encoding is how a text was saved. The zero value is UTF-8 without a byte order mark.
type Encoding struct {
	UTF16, BigEndian, BOM bool
}

// Encode returns the bytes that save text in this encoding.
func (e Encoding) Encode(text string) []byte {
	if e.BOM {
		text = byteOrderMark + text
	}
	if !e.UTF16 {
		return []byte(text)
	}
	var order binary.AppendByteOrder = binary.LittleEndian
	if e.BigEndian {
		order = binary.BigEndian
	}
	data := make([]byte, 0, 2*len(text))
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

// Decode turns a file's bytes into a source. It reads UTF-8 and UTF-16, with or without a
// byte order mark, and refuses anything else with an *Error.
func Decode(path string, data []byte) (*diag.Source, Encoding, error) {
	if len(data) > MaxSize {
		return nil, Encoding{}, tooLarge(path)
	}
	if isUTF32(data) {
		return nil, Encoding{}, &Error{Path: path, Reason: "the file's encoding is UTF-32; save it as UTF-8"}
	}
	encoding := detect(data)
	text := string(data)
	if encoding.UTF16 {
		var ok bool
		if text, ok = decodeUTF16(data, encoding.BigEndian); !ok {
			return nil, Encoding{}, &Error{Path: path, Reason: "the file's encoding looks like UTF-16, but it is damaged or binary; save it as UTF-8"}
		}
	}
	text, encoding.BOM = strings.CutPrefix(text, byteOrderMark)
	source := diag.NewSource(path, text)
	if err := validate(source); err != nil {
		return nil, Encoding{}, err
	}
	return source, encoding, nil
}

func isUTF32(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xFF, 0xFE, 0, 0}) || bytes.HasPrefix(data, []byte{0, 0, 0xFE, 0xFF})
}

// detect knows UTF-16 without a mark by its zero bytes: every ASCII character has one, always on the same side.
func detect(data []byte) Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return Encoding{UTF16: true}
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return Encoding{UTF16: true, BigEndian: true}
	case len(data)%2 != 0 || bytes.IndexByte(data, 0) < 0:
		return Encoding{}
	}
	var zeros [2]int
	sample := data[:min(len(data), 4096)]
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	most, least := max(zeros[0], zeros[1]), min(zeros[0], zeros[1])
	if most*16 < len(sample) || least*4 > most {
		return Encoding{}
	}
	return Encoding{UTF16: true, BigEndian: zeros[0] > zeros[1]}
}

func decodeUTF16(data []byte, bigEndian bool) (string, bool) {
	if len(data)%2 != 0 {
		return "", false
	}
	var order binary.ByteOrder = binary.LittleEndian
	if bigEndian {
		order = binary.BigEndian
	}
	text := make([]byte, 0, len(data))
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) {
			if i += 2; i == len(data) {
				return "", false
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[i:]))); r == utf8.RuneError {
				return "", false
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return string(text), true
}

func validate(source *diag.Source) error {
	text := source.Text
	if at := strings.IndexByte(text, 0); at >= 0 {
		return &Error{Path: source.Path, Line: source.Line(at), Reason: "the file is binary, not text in the UTF-8 or UTF-16 encoding"}
	}
	if utf8.ValidString(text) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	line := source.Line(at)
	return &Error{Path: source.Path, Line: line, Reason: fmt.Sprintf(
		"the file's encoding is not UTF-8 or UTF-16 (byte 0x%02X on line %d; perhaps it is Windows-1252); save it as UTF-8", text[at], line)}
}
