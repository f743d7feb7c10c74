package check

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"seq/lang/check/internal/css"
	"seq/lang/check/internal/script"
	"seq/lang/dateformat"
	"seq/lang/diag"
	"seq/lang/examples"
	"seq/lang/ir"
	"seq/lang/jsregex"
	"seq/lang/outline"
	"seq/lang/schema"
)

// problem is what is wrong with the text of a literal. Its span counts in that text.
type problem struct {
	span            diag.Span
	code            diag.Code
	message, advice string
}

// literalKey lets a text that stands in many places be judged once.
type literalKey struct{ language, text string }

func (w *walker) verdict(language, text string, judge func() *problem) *problem {
	if w.silent {
		return nil
	}
	p, judged := w.verdicts[literalKey{language, text}]
	if !judged {
		p = judge()
		w.verdicts[literalKey{language, text}] = p
	}
	return p
}

// within finds a part of a text in the source, which holds that text at outer, perhaps between
// delimiters and with escapes. If it is not to be found there, all of outer stands for the part.
func (w *walker) within(outer diag.Span, text string, part diag.Span) diag.Span {
	written := w.File.Source.Slice(outer)
	if at := strings.Index(written, text); at >= 0 && text != "" {
		return diag.Span{Start: outer.Start + at + part.Start, End: min(outer.Start+at+part.End, outer.End)}
	}
	start, end := offsetInQuoted(written, text, part.Start), offsetInQuoted(written, text, part.End)
	if start < 0 || end <= start {
		return outer
	}
	return diag.Span{Start: outer.Start + start, End: outer.Start + end}
}

// offsetInQuoted returns where an offset in a text lies in the quoted string that spells it, or -1.
func offsetInQuoted(written, text string, offset int) int {
	i := 1
	for _, r := range text[:min(offset, len(text))] {
		switch rest := written[min(i, len(written)):]; {
		case len(rest) < 2:
			return -1
		case strings.HasPrefix(rest, `\u{`) && r != '\\':
			i += strings.IndexByte(rest, '}') + 1
		case rest[0] == '\\' && rest[1] != 'u' && (r != '\\' || rest[1] == '\\'):
			i += 2
		case strings.HasPrefix(rest, string(r)):
			i += len(string(r))
		default:
			return -1
		}
	}
	if i >= len(written) {
		return -1
	}
	return i
}

func (w *walker) reportProblem(p *problem, outer diag.Span, text string) {
	if p != nil {
		w.report(w.within(outer, text, p.span), p.code, "%s", p.message).Advice = p.advice
	}
}

// use checks a literal argument as what its parameter says it is.
func (w *walker) use(use schema.Use, e ir.Expr) {
	if list, ok := e.(*ir.List); ok && use != schema.Plain {
		for _, item := range list.Items {
			w.use(use, item)
		}
	}
	text, ok := ir.Text(e)
	if !ok {
		return
	}
	switch use {
	case schema.CSS:
		w.selector(e, true)
	case schema.Key:
		w.key(e, text)
	case schema.Script:
		w.reportProblem(w.verdict("script", text, func() *problem { return scriptProblem(text) }), e.Where(), text)
	case schema.RegexSource:
		w.reportProblem(w.regexProblem(text, ""), e.Where(), text)
	case schema.InputFile:
		w.inputFile(e, text)
	case schema.SequenceName:
		if w.callees[text] == nil {
			w.unknownSequence(ir.Name{Text: text, Span: e.Where()})
		}
	case schema.Outline:
		if _, err := outline.Parse(text); err != nil {
			w.report(e.Where(), codeInvalidOutline, "%s", err)
		}
	case schema.DateFormat:
		if _, err := dateformat.Format(time.Time{}, text); err != nil {
			w.report(e.Where(), codeUnknownValue, "%s", err).Advice = dateformat.Advice
		}
	case schema.KnownPage:
		w.page(e)
	}
}

// IsLocatorCSS reports whether css() takes a selector.
func IsLocatorCSS(selector string) bool { return css.Check(selector, true) == nil }

// selector checks CSS. Inside a locator it may use Playwright's additions.
func (w *walker) selector(e ir.Expr, inLocator bool) {
	text, _ := ir.Text(e)
	language := "selector"
	if inLocator {
		language = "locator"
	}
	w.reportProblem(w.verdict(language, text, func() *problem {
		found := css.Check(text, inLocator)
		if found == nil {
			return nil
		}
		p := &problem{found.Span, codeInvalidSelector, diag.Quote(text) + " is not a valid CSS selector: " + found.Reason, found.Advice}
		if found.Tolerated {
			p.code, p.message = codeUnclosedSelector, "in the selector "+diag.Quote(text)+", "+found.Reason
		}
		return p
	}), e.Where(), text)
}

func (w *walker) key(e ir.Expr, text string) {
	chord, unknown := schema.ParseChord(text)
	if chord != nil {
		return
	}
	word := ir.Name{Text: unknown, Span: w.within(e.Where(), unknown, diag.Span{End: len(unknown)})}
	if meant := schema.KeyMeantBy(unknown); meant != "" {
		w.report(word.Span, codeUnknownKey, "%s is not a key; did you mean `%s`?", diag.Quote(unknown), meant).Fix = w.respell(word, meant)
	} else if d, near := w.unknown(word, codeUnknownKey, diag.Quote(unknown)+" is not a key", schema.KeyNames); near+"+" == unknown {
		d.Fix, d.Advice = nil, "A key is due after the `+`, as in \"Control+A\"."
	} else if near == "" {
		d.Advice = "A key is one character or a name, such as \"Enter\", \"ArrowDown\" or \"Control+A\". To enter a text, use `type`."
	}
}

func (w *walker) inputFile(e ir.Expr, name string) {
	if _, err := os.Stat(examples.Path(w.File, name)); errors.Is(err, fs.ErrNotExist) && !w.mayWrite(name) {
		missing := examples.Missing(w.File, name, e.Where())
		w.report(missing.Span, missing.Code, "%s", missing.Message).Advice = missing.Advice
	}
}

// mayWrite reports whether a step of this sequence is given the path to save to, as a screenshot is, or runs a program.
func (w *walker) mayWrite(path string) bool {
	w.file.suggestions++
	if w.file.suggestions > maxSuggestions {
		return false
	}
	isPath := func(arg ir.Arg) bool {
		text, _ := ir.Text(arg.Value)
		return text == path
	}
	for step := range ir.AllSteps(w.Steps) {
		call, ok := step.(*ir.Call)
		if ok && call.Verb != nil && call.Verb.Action.Effect != schema.Acts && slices.ContainsFunc(call.Args, isPath) {
			return true
		}
		if ok && call.Name.Text == "exec" || slices.ContainsFunc(ir.Exprs(step), runsNode) {
			return true
		}
	}
	return false
}

func runsNode(e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool {
		_, isNode := e.(*ir.NodeJS)
		return isNode
	})
}

func (w *walker) regex(e *ir.Regex) {
	w.reportProblem(w.regexProblem(e.Pattern, e.Flags), e.Span, e.Pattern+"/"+e.Flags)
}

// regexProblem's span counts in "pattern/flags".
func (w *walker) regexProblem(pattern, flags string) *problem {
	// Compiling takes more than linear time, so a huge pattern is left to the run.
	const longest = 4096
	if len(pattern) > longest {
		return nil
	}
	return w.verdict("regex/"+flags, pattern, func() *problem {
		_, err := jsregex.Compile(pattern, flags)
		if flag, ok := errors.AsType[*jsregex.FlagError](err); ok {
			at := len(pattern) + 1 + strings.LastIndex(flags, string(flag.Flag))
			return &problem{span: diag.Span{Start: at, End: at + len(string(flag.Flag))}, code: codeInvalidRegex, message: err.Error()}
		} else if err != nil {
			return &problem{
				unbalanced(pattern), codeInvalidRegex, "the regex " + diag.Quote(pattern) + " is not valid: " + err.Error(),
				"To match one of ( ) [ ] { } * + ? . itself, put a backslash before it.",
			}
		}
		return nil
	})
}

// unbalanced returns the place of a bracket that has no partner, or else the whole pattern.
func unbalanced(pattern string) diag.Span {
	var open []int
	for i := 0; i < len(pattern); i++ {
		inClass := len(open) > 0 && pattern[open[len(open)-1]] == '['
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case inClass && c != ']':
		case c == '(' || c == '[':
			open = append(open, i)
		case c == ')' && len(open) == 0:
			return diag.Span{Start: i, End: i + 1}
		case c == ')' || inClass:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return diag.Span{Start: open[len(open)-1], End: open[len(open)-1] + 1}
	}
	return diag.Span{End: len(pattern)}
}

func scriptProblem(code string) *problem {
	found := script.Check(code)
	if found == nil {
		return nil
	}
	return &problem{found.Span, codeInvalidScript, "this is not valid JavaScript: " + found.Reason, found.Advice}
}

// script checks a js`…` or node`…` literal, with a name of the same length in place of each hole.
func (w *walker) script(whole diag.Span, parts []ir.Part) {
	if w.silent || len(parts) == 0 {
		return
	}
	var code strings.Builder
	var holes, places []diag.Span
	for _, part := range parts {
		if part.Hole == nil {
			code.WriteString(part.Text)
			continue
		}
		size := max(part.Span.End-part.Span.Start, 3)
		holes, places = append(holes, diag.Span{Start: code.Len(), End: code.Len() + size}), append(places, part.Span)
		code.WriteString(" " + strings.Repeat("$", size-2) + " ")
	}
	text := code.String()
	if p := w.verdict("script", text, func() *problem { return scriptProblem(text) }); p != nil {
		w.report(placeInScript(whole, parts, len(text), p.span), p.code, "%s", p.message).Advice = p.advice
	} else if i := script.HoleInString(text, holes); i >= 0 {
		w.reportHoleInString(places[i])
	}
}

func placeInScript(whole diag.Span, parts []ir.Part, size int, part diag.Span) diag.Span {
	body := parts[0].Span.To(parts[len(parts)-1].Span)
	if body.End-body.Start != size {
		return whole
	}
	return diag.Span{Start: body.Start + part.Start, End: body.Start + part.End}
}

func (w *walker) reportHoleInString(hole diag.Span) {
	written := w.File.Source.Slice(hole)
	d := w.report(hole, codeHoleInString, "the hole %s stands inside a JavaScript string, where it would not be filled", diag.Quote(written))
	d.Advice = "A hole passes a value, never source text. Write it outside the quotes: \"…\" + " + written + "."
	quoted := diag.Span{Start: hole.Start - 1, End: hole.End + 1}
	if around := w.File.Source.Slice(quoted); around == `"`+written+`"` || around == `'`+written+`'` {
		w.offer(d, quoted, "String("+written+")")
	}
}
