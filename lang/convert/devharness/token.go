package devharness

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// rawBody is the built-in for `{{var:x.body}}` where x may or may not be a response.
const rawBody = "rawBody"

var (
	tokenPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{\s*(?:var:([^}]+)|timestamp(?:([+-])(\d{1,15}))?\s*)\}\}`)
	})
	segmentPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\.([^.\[\]]+)|\['([^']*)'\]|\["([^"]*)"\])`)
	})
)

// tokens cuts a string into runs of text and tokens.
func (r *reader) tokens(text string, whole diag.Span) []ir.Part {
	if !strings.Contains(text, "{{") {
		return []ir.Part{{Span: whole, Text: text}}
	}
	var parts []ir.Part
	place, end := newPlacer(r.src, whole), 0
	textUpTo := func(start int) {
		if start > end {
			parts = append(parts, ir.Part{Span: place.span(end, start), Text: text[end:start]})
		}
	}
	for _, at := range tokenPattern().FindAllStringSubmatchIndex(text, -1) {
		textUpTo(at[0])
		part := ir.Part{Span: place.span(at[0], at[1])}
		switch {
		case at[2] >= 0:
			part.Hole = r.path(text[at[2]:at[3]], func(from, to int) diag.Span { return place.span(at[2]+from, at[2]+to) })
		case at[4] >= 0:
			part.Hole = shiftedTimestamp(text[at[4]:at[5]], text[at[6]:at[7]], part.Span)
		default:
			part.Hole = &ir.Global{At: ir.At{Span: part.Span}, Name: "timestamp"}
		}
		parts, end = append(parts, part), at[1]
	}
	textUpTo(len(text))
	return parts
}

// spliced gives parts as one string.
func spliced(parts []ir.Part, whole diag.Span) ir.Expr {
	if len(parts) == 1 && parts[0].Hole == nil {
		return &ir.Literal{At: ir.At{Span: whole}, Value: parts[0].Text}
	}
	return &ir.Template{At: ir.At{Span: whole}, Parts: parts}
}

func shiftedTimestamp(sign, digits string, span diag.Span) ir.Expr {
	at := ir.At{Span: span}
	offset, _ := strconv.ParseFloat(digits, 64)
	return &ir.Binary{
		At: at, Op: ir.Name{Text: sign, Span: span},
		Left: &ir.Global{At: at, Name: "timestamp"}, Right: &ir.Literal{At: at, Value: offset, Duration: true},
	}
}

// path reads what follows `var:`. A malformed path names a variable that nothing sets,
// so it fails the step when that is reached, as it does in devharness.
func (r *reader) path(path string, place func(from, to int) diag.Span) ir.Expr {
	malformed := &ir.Var{At: ir.At{Span: place(0, len(path))}, Name: path}
	end := strings.IndexAny(path, ".[")
	if end <= 0 {
		return malformed
	}
	var x ir.Expr = &ir.Var{At: ir.At{Span: place(0, end)}, Name: path[:end]}
	if path[end:] == ".body" {
		return r.body(x, ir.Name{Text: "body", Span: place(end+1, len(path))})
	}
	for links := 1; end < len(path); links++ {
		match := segmentPattern().FindStringSubmatch(path[end:])
		if match == nil || links > syntax.MaxChain {
			return malformed
		}
		key := ir.Name{Text: match[1] + match[2] + match[3], Span: place(end+1, end+len(match[0]))}
		x, end = descend(x, key, match[1] != ""), end+len(match[0])
	}
	return x
}

func descend(x ir.Expr, key ir.Name, dotted bool) ir.Expr {
	at := ir.At{Span: x.Where().To(key.Span)}
	index := &ir.Literal{At: ir.At{Span: key.Span}, Value: key.Text}
	if n, err := strconv.ParseUint(key.Text, 10, 50); dotted && err == nil && strconv.FormatUint(n, 10) == key.Text {
		index.Value = float64(n)
	} else if dotted && syntax.IsWord(key.Text) {
		return &ir.Field{At: at, X: x, Name: key}
	}
	return &ir.Index{At: at, X: x, Key: index}
}

// body reads `x.body`. In JSON the body of a response is text, which the IR calls `text`.
func (r *reader) body(x ir.Expr, name ir.Name) ir.Expr {
	at := ir.At{Span: x.Where().To(name.Span)}
	switch saved := r.scope.typeOf(x); {
	case saved == nil:
		return &ir.Apply{At: at, Name: ir.Name{Text: rawBody, Span: name.Span}, Args: ir.Args{positional("value", x)}}
	case isResponse(saved):
		name.Text = "text"
	}
	return &ir.Field{At: at, X: x, Name: name}
}

// spell writes a string, a template or a path with devharness's tokens. What has no such
// spelling comes out wrong, so callers read the result back.
func (w *writer) spell(e ir.Expr) string {
	switch e := e.(type) {
	case *ir.Literal:
		text, _ := ir.Text(e)
		return text
	case *ir.Template:
		var text strings.Builder
		for _, part := range e.Parts {
			text.WriteString(part.Text)
			if part.Hole != nil {
				text.WriteString(w.spell(part.Hole))
			}
		}
		return text.String()
	case *ir.Global:
		return "{{" + e.Name + "}}"
	case *ir.Binary:
		offset, _ := ir.Number(e.Right)
		return "{{timestamp" + e.Op.Text + strconv.FormatFloat(math.Abs(offset), 'f', -1, 64) + "}}"
	case *ir.Apply:
		return "{{var:" + spellPath(e.Args.Get("value")) + ".body}}"
	case *ir.Field:
		if e.Name.Text == "text" && isResponse(w.scope.typeOf(e.X)) {
			return "{{var:" + spellPath(e.X) + ".body}}"
		}
	}
	return "{{var:" + spellPath(e) + "}}"
}

func spellPath(e ir.Expr) string {
	switch e := e.(type) {
	case *ir.Var:
		return e.Name
	case *ir.Field:
		return spellPath(e.X) + "." + e.Name.Text
	case *ir.Index:
		if n, ok := ir.Number(e.Key); ok {
			return spellPath(e.X) + "." + strconv.FormatFloat(n, 'f', -1, 64)
		}
		key, _ := ir.Text(e.Key)
		if strings.Contains(key, "'") {
			return spellPath(e.X) + `["` + key + `"]`
		}
		return spellPath(e.X) + "['" + key + "']"
	}
	return ""
}
