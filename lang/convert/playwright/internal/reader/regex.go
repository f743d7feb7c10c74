package reader

import (
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// regex reads `new RegExp`. One that is put together at run time works only with `matches`, which takes its source.
func (r *reader) regex(source ir.Expr, flags value) ir.Expr {
	if r.kind(source) == schema.KindRegex && isUndefined(flags) {
		return source
	}
	letters := ""
	if !isUndefined(flags) {
		letters = r.knownText(flags, "the flags of the regex")
	}
	known := r.knownValue(source)
	if template, ok := r.origin(source).(*ir.Template); ok {
		known = r.withKnownHoles(template)
	}
	pattern, isKnown := constant[string](known)
	// A param that holds plain words stays a param, so that its helper needs no variant for each.
	if isKnown && (isLiteral(source) || letters != "i" || quoteRegex(pattern) != pattern) {
		return &ir.Regex{Pattern: escapeSlashes(pattern), Flags: letters}
	}
	return r.note(r.join(source), fact{kind: schema.KindRegex, built: &builtRegex{letters, isKnown}})
}

// builtRegex is a regex whose source only a run knows.
type builtRegex struct {
	flags string
	// words is set when the source is known to have no sign of a regex in it.
	words bool
}

// pattern gives the text or the regex that a locator looks for.
func (r *reader) pattern(v value) ir.Expr {
	if built := r.fact(v).built; built != nil && !built.words {
		cannot("a locator of seq takes no regex that is put together as the test runs")
	} else if template, ok := v.(*ir.Template); ok && built != nil && len(template.Parts) == 1 {
		return template.Parts[0].Hole
	}
	return r.data(v)
}

func escapeSlashes(pattern string) string {
	if pattern == "" {
		return "(?:)"
	}
	var escaped strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern):
			escaped.WriteString(pattern[i : i+2])
			i++
		case c == '/' || c == '\n':
			escaped.WriteString(quoteRegex(string(c)))
		default:
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

func (r *reader) matches(subject ir.Expr, pattern value) ir.Expr {
	if built := r.fact(pattern).built; built != nil && built.flags != "" {
		return r.compute(schema.KindBoolean, "new RegExp(", pattern, ", ", text(built.flags), ").test(", subject, ")")
	}
	return binary(subject, "matches", r.data(pattern))
}

// match is text.match(regex), whose truth and first group seq can spell.
type match struct{ subject, pattern ir.Expr }

func (r *reader) matchCall(v value) *match { return r.fact(v).match }

// group1 reads text.match(regex)[1], or gives nil.
func (r *reader) group1(found ir.Expr, key value) ir.Expr {
	if call := r.matchCall(found); call != nil && literalIs(key, 1.0) {
		if regex, ok := call.pattern.(*ir.Regex); ok && !strings.Contains(regex.Flags, "g") {
			return apply(nil, "match", call.subject, regex)
		}
	}
	return nil
}

var regexSigns = strings.NewReplacer(`\`, `\\`, `/`, `\/`, `.`, `\.`, `+`, `\+`, `*`, `\*`, `?`, `\?`, `(`, `\(`, `)`, `\)`,
	`|`, `\|`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`, `^`, `\^`, `$`, `\$`, "\n", `\n`)

func quoteRegex(s string) string { return regexSigns.Replace(s) }
