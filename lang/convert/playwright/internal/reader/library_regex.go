package reader

import (
	"regexp"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// regex reads `new RegExp`.
func (r *libraryReader) regex(source ir.Expr, flags value) ir.Expr {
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
	written := &ir.Regex{Pattern: escapeSlashes(pattern), Flags: letters}
	if isKnown && !r.dependsOnParam(source) {
		return written
	}
	made := apply(nil, "regex", r.asText(source))
	if letters != "" {
		made = apply(nil, "regex", r.asText(source), text(letters))
	}
	if isKnown {
		r.note(made, fact{samples: []value{written}})
	}
	return made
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

func (r *libraryReader) matches(subject ir.Expr, pattern value) ir.Expr {
	return binary(subject, "matches", r.data(pattern))
}

// match is text.match(regex), whose truth and first group seq can spell.
type match struct{ subject, pattern ir.Expr }

var readsOfMatch = regexp.MustCompile(`\.(?:groups|index)\b`)

// ofMatch reads a field of a match, which its list of groups does not take along.
func (r *libraryReader) ofMatch(held ir.Expr, found *match, name string) ir.Expr {
	changes := volatile(found.subject)
	ir.EachVar(found.subject, func(v *ir.Var) { changes = changes || r.fact(v).reassigned })
	if changes && r.fact(held).match == nil {
		cannot("seq keeps only the groups of a match, and no `%s`", name)
	}
	return r.compute(schema.KindAny, found.subject, ".match(", inList{found.pattern}, ")."+name)
}

// refuseState gives up on the `test` of a regex that may go on from where it last stopped.
func (r *libraryReader) refuseState(e ir.Expr) {
	regex, _ := r.knownValue(e).(*ir.Regex)
	used, keepsPlace := r.stateful[regex]
	if keepsPlace && (used || r.loop != nil || r.live) {
		cannot("a regex with the flag g or y goes on from its last match, and seq's starts anew")
	}
	if keepsPlace {
		r.stateful[regex] = true
		r.journal = append(r.journal, func() { r.stateful[regex] = false })
	}
}

// group1 reads text.match(regex)[1], or gives nil.
func (r *libraryReader) group1(found ir.Expr, key value) ir.Expr {
	if call := r.fact(found).match; call != nil && literalIs(key, 1.0) {
		if regex, ok := call.pattern.(*ir.Regex); ok && !strings.Contains(regex.Flags, "g") && hasGroup.MatchString(regex.Pattern) {
			return apply(nil, "match", call.subject, regex)
		}
	}
	return nil
}

// hasGroup finds a first group that has no name. seq counts those that have one last.
var hasGroup = regexp.MustCompile(`^(?:[^\\(\[]|\\.|\[(?:[^\\\]]|\\.)*\]|\(\?(?:[:=!]|<[=!]))*\([^?]`)

var regexSigns = strings.NewReplacer(`\`, `\\`, `/`, `\/`, `.`, `\.`, `+`, `\+`, `*`, `\*`, `?`, `\?`, `(`, `\(`, `)`, `\)`,
	`|`, `\|`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`, `^`, `\^`, `$`, `\$`, "\n", `\n`)

func quoteRegex(s string) string { return regexSigns.Replace(s) }
