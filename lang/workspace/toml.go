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

// tomlReader stores the values of seq.toml, and reports each bad one at its key.
type tomlReader struct {
	source *diag.Source
	top    setting
	// places holds where each key stands, by its path.
	places      map[string]diag.Span
	diagnostics []diag.Diagnostic
}

func (w *Workspace) readTOML(source *diag.Source, config *Config) []diag.Diagnostic {
	r := &tomlReader{source: source, top: config.settings(w.loader.registry), places: map[string]diag.Span{}}
	data := tidyTOML(source.Text)
	var values map[string]any
	if r.locateKeys(data); len(r.diagnostics) > 0 {
		return r.diagnostics
	}
	if err := toml.Unmarshal(data, &values); err != nil {
		r.reportSyntax(err)
		return r.diagnostics
	}
	r.read(r.top, nil, values)
	diag.Sort(r.diagnostics)
	return r.diagnostics
}

// tidyTOML mends what TOML forbids and editors leave behind: lone carriage returns, and no-break
// spaces outside strings. Every byte keeps its offset.
func tidyTOML(text string) []byte {
	data := []byte(text)
	var quote string
	for i := 0; i < len(text); {
		rest := text[i:]
		r, size := utf8.DecodeRuneInString(rest)
		skip := size
		switch {
		case r == '\r' && !strings.HasPrefix(rest, "\r\n") || r == '\n':
			if data[i] = '\n'; len(quote) == 1 {
				quote = ""
			}
		case quote == "#":
		case quote == "" && (strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, `'''`)):
			quote, skip = rest[:3], 3
		case quote == "" && strings.ContainsRune(`"'#`, r):
			quote = rest[:1]
		case quote == "" && unicode.Is(unicode.Zs, r):
			copy(data[i:i+size], "   ")
		case quote != "" && strings.HasPrefix(rest, quote):
			quote, skip = "", len(quote)
		case r == '\\' && strings.HasPrefix(quote, `"`):
			skip = 2
		}
		i += skip
	}
	return data
}

func pathKey(path []string) string { return strings.Join(path, "\x00") }

func (r *tomlReader) locateKeys(data []byte) {
	var parser unstable.Parser
	var table []string
	for parser.Reset(data); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			r.locateValue(table, node)
		} else if table, _ = r.locate(nil, node); node.Kind == unstable.ArrayTable {
			// The keys of its many tables repeat, and only [vars] may hold one.
			table = append(table, fmt.Sprint(len(r.places)))
			r.places[pathKey(table)] = diag.Span{}
		}
	}
}

func (r *tomlReader) locateValue(table []string, node *unstable.Node) {
	path, span := r.locate(table, node)
	if first := r.places[pathKey(path)]; first != span {
		d := r.report(span, codeInvalidSetting, diag.Quote(strings.Join(path, "."))+" is set twice")
		d.Related = []diag.Related{{Source: r.source, Span: first, Message: "first here"}}
	} else if node.Value().Kind == unstable.InlineTable {
		for fields := node.Value().Children(); fields.Next(); {
			if fields.Node().Kind == unstable.KeyValue {
				r.locateValue(path, fields.Node())
			}
		}
	}
}

// locate notes the parts of a dotted key, and returns its path and the span of its last part.
func (r *tomlReader) locate(table []string, node *unstable.Node) (path []string, span diag.Span) {
	path = slices.Clone(table)
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		path = append(path, string(part.Data))
		span = diag.Span{Start: int(part.Raw.Offset), End: int(part.Raw.Offset + part.Raw.Length)}
		if _, known := r.places[pathKey(path)]; !known {
			r.places[pathKey(path)] = span
		}
	}
	return path, span
}

func (r *tomlReader) reportSyntax(err error) {
	var span diag.Span
	if cause, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := cause.Position()
		start := r.source.LineSpan(line).Start + column - 1
		span = diag.Span{Start: start, End: start + 1}
	}
	d := r.report(span, codeInvalidSetting, ConfigName+" is not valid TOML: "+strings.TrimPrefix(err.Error(), "toml: "))
	d.Advice = `Write one key = value on each line. Text and durations take straight quotes: step = "30s".`
}

func (r *tomlReader) read(s setting, path []string, value any) {
	name, span := diag.Quote(strings.Join(path, ".")), r.places[pathKey(path)]
	if s.set != nil {
		if err := s.set(value); err != nil {
			r.report(span, codeInvalidSetting, fmt.Sprintf("%s %v", name, err))
		}
		return
	}
	values, ok := value.(map[string]any)
	if !ok {
		r.report(span, codeInvalidSetting, fmt.Sprintf("%s must be a table: write [%s], and its keys on the lines below", name, strings.Join(path, ".")))
	}
	for key, value := range values {
		inner := append(slices.Clone(path), key)
		if known, ok := s.keys[key]; ok {
			r.read(known, inner, value)
		} else if s.any == nil {
			r.reportUnknown(s, inner)
		} else if free, err := s.any(key); err != nil {
			r.report(r.places[pathKey(inner)], codeUnknownSetting, err.Error())
		} else {
			r.read(free, inner, value)
		}
	}
}

func (r *tomlReader) reportUnknown(parent setting, path []string) {
	key, span := path[len(path)-1], r.places[pathKey(path)]
	known := slices.Sorted(maps.Keys(parent.keys))
	d := r.report(span, codeUnknownSetting, fmt.Sprintf("%s has no key %s%s", ConfigName, diag.Quote(strings.Join(path, ".")), diag.DidYouMean(key, known)))
	d.Advice = "The keys here are " + strings.Join(known, ", ") + "."
	if r.top.keys[key].set != nil {
		d.Advice = fmt.Sprintf("`%s` belongs at the top of the file, above the first [table].", key)
	}
}

func (r *tomlReader) report(span diag.Span, code diag.Code, message string) *diag.Diagnostic {
	r.diagnostics = append(r.diagnostics, diag.Diagnostic{Source: r.source, Span: span, Severity: diag.Error, Code: code, Message: message})
	return &r.diagnostics[len(r.diagnostics)-1]
}
