package workspace

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

var sequenceExtensions = []string{".seq", ".json"}

func hasExtension(path string, extensions []string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// parse reads a source in the notation that its extension names.
func parse(source *diag.Source, registry *schema.Registry) (*ir.File, []diag.Diagnostic) {
	if fileio.IsJSON(source.Path) {
		return devharness.Read(source, registry)
	}
	return ir.Parse(source, registry)
}

// skimJSON reports whether a JSON text is meant as a sequence, and its name. A broken text that
// speaks of commands is one, so that a stray comma never takes a sequence out of its suite unnoticed.
func skimJSON(text string) (name string, isSequence bool) {
	if !strings.Contains(text, `"commands"`) {
		return "", false
	}
	if !json.Valid([]byte(text)) {
		return "", true
	}
	var keys map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &keys) != nil || keys["commands"] == nil {
		return "", false
	}
	if json.Unmarshal(keys["name"], &name) != nil {
		return "", true
	}
	return name, true
}

// skimSeq finds the names that a .seq text may declare, at a small part of the cost of parsing it.
// It may list too many, never too few; sure is false if only the parser can tell.
func skimSeq(text string) (names []string, sure bool) {
	for _, keyword := range []string{"sequence", "helper"} {
		for at := 0; ; {
			found := strings.Index(text[at:], keyword)
			if found < 0 {
				break
			}
			before := strings.TrimRightFunc(text[:at+found], isBlank)
			at += found + len(keyword)
			if before != "" && !strings.ContainsAny(before[len(before)-1:], "\r\n}") {
				continue
			}
			name, sure := leadingName(strings.TrimLeftFunc(text[at:], isBlank))
			if !sure {
				return nil, false
			}
			names = append(names, name)
		}
	}
	return names, true
}

func isBlank(r rune) bool {
	return r != '\n' && r != '\r' && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}

func leadingName(text string) (name string, sure bool) {
	if quote := text[:min(1, len(text))]; quote == `"` || quote == `'` {
		name, _, closed := strings.Cut(text[1:], quote)
		return name, closed && !strings.ContainsAny(name, "\\\n")
	}
	end := strings.IndexFunc(text, func(r rune) bool { return r == '{' || r == '#' || unicode.IsSpace(r) })
	return text[:max(end, 0)], end > 0
}
