package fileio

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	xencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
	order := unicode.LittleEndian
	if e.BigEndian {
		order = unicode.BigEndian
	}
	data, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text)) // UTF-16 has every character.
	return data
}

// encodingOf reads the byte order mark, so that a file can be written back as it was saved.
func encodingOf(data []byte) Encoding {
	for _, marked := range []Encoding{{BOM: true}, {BOM: true, UTF16: true}, {BOM: true, UTF16: true, BigEndian: true}} {
		if bytes.HasPrefix(data, marked.Encode("")) {
			return marked
		}
	}
	return Encoding{}
}

// Decode turns a file's bytes into a source. It reads UTF-8, and UTF-16 that starts with
// a byte order mark, and refuses anything else with an *Error.
func Decode(path string, data []byte) (*diag.Source, Encoding, error) {
	if len(data) > MaxSize {
		return nil, Encoding{}, tooLarge(path)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, Encoding{}, systemError(path, err)
	}
	source := diag.NewSource(path, string(decoded))
	encoding := encodingOf(data)
	refuse := func(offset int, what string) (*diag.Source, Encoding, error) {
		line := source.Line(offset)
		reason := fmt.Sprintf("the file's encoding cannot be read: line %d has %s; save it as UTF-8", line, what)
		return nil, Encoding{}, &Error{Path: path, Line: line, Reason: reason}
	}
	switch text := source.Text; {
	case strings.Contains(text, "\x00"):
		return refuse(strings.IndexByte(text, 0), "a zero byte, so it is binary, UTF-32, or UTF-16 without a byte order mark")
	case encoding.UTF16 && !bytes.Equal(encoding.Encode(text), data):
		return refuse(strings.IndexRune(text, utf8.RuneError), "damaged UTF-16")
	case !utf8.ValidString(text):
		_, valid, _ := transform.String(xencoding.UTF8Validator, text)
		return refuse(valid, fmt.Sprintf("the byte 0x%02X, which is not UTF-8 (perhaps it is Windows-1252)", text[valid]))
	}
	return source, encoding, nil
}
