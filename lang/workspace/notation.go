package workspace

import (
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

// readForeignConfig takes the settings of a project of JSON sequences as the defaults of its seq.toml.
func (w *Workspace) readForeignConfig() {
	c, mistakes := devharness.ReadConfig(w.readSettings(devharness.ConfigPath(w.Root)), codeInvalidSetting)
	w.Diagnostics, w.foreign = append(w.Diagnostics, mistakes...), c
	w.defaults.Limits = Limits{Depth: c.Depth, RegexLength: c.RegexLength}
	w.defaults.ClickValidation = ClickValidation{
		ConsoleErrors: c.ConsoleErrors, FailedLoads: c.FailedLoads, Navigation: c.Navigation,
		NoDOMChange: c.NoDOMChange, FailedPosts: c.FailedPosts, Window: c.Window,
	}
}

// SettingsText returns the seq.toml under which the workspace's sequences behave the same in another folder, or "".
func (w *Workspace) SettingsText() string {
	if own, _, err := fileio.ReadSource(filepath.Join(w.Root, ConfigName)); err == nil {
		return own.Text + w.foreign.TOML(own.Text)
	}
	return strings.TrimPrefix(w.foreign.TOML(""), "\n")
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
