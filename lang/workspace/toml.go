package workspace

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"seq/lang/diag"
)

// settingsFile is a parsed seq.toml.
type settingsFile struct {
	source *diag.Source
	values map[string]any
	// places holds where each key stands, by its path.
	places      map[string]diag.Span
	diagnostics []diag.Diagnostic
}

// parseSettings parses seq.toml, and reports each bad key or value at its place, whichever environment or project it is for.
func parseSettings(source *diag.Source, top setting) *settingsFile {
	f := &settingsFile{source: source, places: map[string]diag.Span{}}
	data := []byte(source.Text)
	f.locateKeys(data)
	if len(f.diagnostics) > 0 {
		return f
	}
	if err := toml.Unmarshal(data, &f.values); err != nil {
		f.values = nil
		f.reportSyntax(err)
		return f
	}
	f.validate(top, top, nil, f.values)
	diag.Sort(f.diagnostics)
	return f
}

func pathKey(path []string) string { return strings.Join(path, "\x00") }

func (f *settingsFile) locateKeys(data []byte) {
	var parser unstable.Parser
	var table []string
	parser.Reset(data)
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			f.locateValue(table, node)
			continue
		}
		table, _ = f.locate(nil, node)
		if node.Kind == unstable.ArrayTable {
			// The keys of its many tables repeat, and only [vars] may hold one.
			table = append(table, fmt.Sprint(len(f.places)))
			f.places[pathKey(table)] = diag.Span{}
		}
	}
}

func (f *settingsFile) locateValue(table []string, node *unstable.Node) {
	path, span := f.locate(table, node)
	if first := f.places[pathKey(path)]; first != span {
		d := f.report(span, codeInvalidSetting, diag.Quote(strings.Join(path, "."))+" is set twice")
		d.Related = []diag.Related{{Source: f.source, Span: first, Message: "first here"}}
	} else if node.Value().Kind == unstable.InlineTable {
		for fields := node.Value().Children(); fields.Next(); {
			if fields.Node().Kind == unstable.KeyValue {
				f.locateValue(path, fields.Node())
			}
		}
	}
}

// locate notes the parts of a dotted key, and returns its path and the span of its last part.
func (f *settingsFile) locate(table []string, node *unstable.Node) (path []string, span diag.Span) {
	path = slices.Clone(table)
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		path = append(path, string(part.Data))
		span = diag.Span{Start: int(part.Raw.Offset), End: int(part.Raw.Offset + part.Raw.Length)}
		if _, known := f.places[pathKey(path)]; !known {
			f.places[pathKey(path)] = span
		}
	}
	return path, span
}

func (f *settingsFile) reportSyntax(err error) {
	var span diag.Span
	if cause, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := cause.Position()
		span.Start = min(f.source.LineSpan(line).Start+column-1, len(f.source.Text))
	}
	found, size := utf8.DecodeRuneInString(f.source.Text[span.Start:])
	span.End = span.Start + size
	d := f.report(span, codeInvalidSetting, ConfigName+" is not valid TOML: "+strings.TrimPrefix(err.Error(), "toml: "))
	switch {
	case strings.Contains(strings.ReplaceAll(f.source.Text, "\r\n", ""), "\r"):
		d.Advice = "A line ends in a carriage return alone. Save the file with LF or CRLF line ends."
	case found > unicode.MaxASCII && (unicode.IsSpace(found) || unicode.Is(unicode.Cf, found)):
		d.Advice = fmt.Sprintf("This is the invisible character %U. Delete it, or type an ordinary space.", found)
	default:
		d.Advice = `Write one key = value on each line. Text and durations take straight quotes: step = "30s".`
	}
}

func (f *settingsFile) validate(top, s setting, path []string, value any) {
	dotted, span := strings.Join(path, "."), f.places[pathKey(path)]
	if s.set != nil {
		// A value that reads the environment is judged when it is used.
		if err := s.set(value); err != nil && (s.verbatim || !hasVariable(value)) {
			f.report(span, codeInvalidSetting, fmt.Sprintf("%s %v", diag.Quote(dotted), err))
		}
		return
	}
	values, ok := value.(map[string]any)
	if !ok {
		f.report(span, codeInvalidSetting, diag.Quote(dotted)+" must be a table: write ["+dotted+"], and its keys on the lines below")
	}
	for key, value := range values {
		inner := append(slices.Clone(path), key)
		known, err := s.child(key)
		switch {
		case errors.Is(err, errNoSuchKey):
			f.reportUnknown(top, s, inner)
		case err != nil:
			f.report(f.places[pathKey(inner)], codeUnknownSetting, err.Error())
		default:
			f.validate(top, known, inner, value)
		}
	}
}

func (f *settingsFile) reportUnknown(top, parent setting, path []string) {
	key := path[len(path)-1]
	known := slices.Sorted(maps.Keys(parent.keys))
	message := fmt.Sprintf("%s has no key %s%s", ConfigName, diag.Quote(strings.Join(path, ".")), diag.DidYouMean(key, known))
	d := f.report(f.places[pathKey(path)], codeUnknownSetting, message)
	d.Advice = "The keys here are " + strings.Join(known, ", ") + "."
	if top.keys[key].set != nil {
		d.Advice = fmt.Sprintf("`%s` belongs at the top of the file, above the first [table].", key)
	}
}

func (f *settingsFile) report(span diag.Span, code diag.Code, message string) *diag.Diagnostic {
	f.diagnostics = append(f.diagnostics, diag.Diagnostic{Source: f.source, Span: span, Severity: diag.Error, Code: code, Message: message})
	return &f.diagnostics[len(f.diagnostics)-1]
}
