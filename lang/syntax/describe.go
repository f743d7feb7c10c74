package syntax

import (
	"cmp"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/schema"
)

// This file words the mistake where the grammar stopped.

// What can be due there.
const (
	wantValue    = "a value"
	wantOperator = "an operator"
	wantComma    = "`,`"
	wantKey      = "`name: value`"
	wantState    = "a state such as `visible`"
	wantField    = "a field's name"
	wantType     = "a type"
	wantName     = "a name"
	wantAction   = "an action's name"
	wantEnd      = "the end of the line"
	wantBlock    = "`{`"
)

// describeStatement words the mistake of a statement whose source is text.
func describeStatement(stopped *stop, h header, text string) *mistake {
	keyword := keywordOf(h.tokens)
	at := place{h.tokens, min(stopped.index, len(h.tokens)), wantComma}
	switch complete := stopped.err == nil; {
	case stopped.broken != nil:
		return stopped.broken
	case at.index == 0:
		return notAStatement(h)
	case complete && at.index == len(h.tokens):
		return unwantedBlock(h)
	case at.index == 2 && keyword.Kind == schema.Definition,
		at.index == 2 && among(keyword.Name, "run given browser") && !at.token(1).Is(":"):
		return nameWithSpaces(h.tokens, text)
	case keyword.Name == "param" || keyword.Name == "secret":
		at.want = wantEnd
		if !at.token(0).Is(",") && !slices.ContainsFunc(h.tokens[:at.index], func(t Token) bool { return t.Is("=") }) {
			at.want = "`=`"
		}
	case keyword.Name == "start" && at.token(1).Is(":"):
	case keyword.Kind == schema.Declaration && !among(keyword.Name, "tags given browser"), among(keyword.Name, "break continue"):
		at.want = wantEnd
	case keyword.Name == "" && (at.index == 1 || at.index == 3 && h.tokens[1].Is(".")):
		at.want = wantValue
	}
	return at.expecting(stopped.expected()).describe()
}

// describeExpression words the mistake of an expression that stands alone.
func describeExpression(stopped *stop, tokens []Token) *mistake {
	if stopped.broken != nil {
		return stopped.broken
	}
	at := place{tokens, stopped.index, wantOperator}
	if at.index == 0 {
		at.want = wantValue
	}
	return at.expecting(stopped.expected()).describe()
}

// place is where in a statement the parser stopped.
type place struct {
	tokens []Token
	index  int
	want   string
}

func (p place) token(offset int) Token { return tokenAt(p.tokens, p.index+offset) }

// expecting says in plain words which symbol of the grammar was due. Without one, what was wanted stays.
func (p place) expecting(symbol string) place {
	before := p.token(-1)
	switch symbol {
	case "":
	case "Option":
		p.want = wantKey
	case "Name":
		p.want = wantName
	case "<block>":
		p.want = wantBlock
	case `")"`, `"]"`, `"}"`:
		p.want = p.wantInBrackets()
	case "If":
		p.want = "`{` or `if`"
	case "<word>":
		switch {
		case before.Is(":"):
			p.want = wantType
		case !before.Is("."):
			p.want = wantState
		case p.index == 2 && !p.tokens[0].Reserved && p.tokens[0].Kind == KindWord && p.want != wantOperator:
			p.want = wantAction
		default:
			p.want = wantField
		}
	default:
		p.want = wantValue
		if strings.HasPrefix(symbol, `"`) {
			p.want = "`" + strings.Trim(symbol, `"`) + "`"
		}
	}
	// A word with a colon after it is a key, though the colon is what does not belong.
	if found := p.token(0); (p.want == wantValue || p.want == wantName) && isName(found) && p.token(1).Is(":") && !before.Is("expect") {
		p.index++
		p.want = wantComma
	}
	return p
}

// wantInBrackets says what is due where the closer of the innermost bracket would have been accepted.
func (p place) wantInBrackets() string {
	at := p.index - 1
	for depth := 0; at > 0 && (depth > 0 || !isOpener(p.tokens[at])); at-- {
		if isCloser(p.tokens[at]) {
			depth++
		} else if isOpener(p.tokens[at]) {
			depth--
		}
	}
	open, startsItem := tokenAt(p.tokens, at), at == p.index-1 || p.token(-1).Is(",")
	switch {
	case startsItem && open.Is("{"):
		return wantKey
	case startsItem && at == 2 && p.tokens[0].Is("let"):
		return wantName
	case startsItem:
		return wantValue
	case open.Is("(") && open.Prefix || open.Is("[") && !open.Prefix:
		return "`" + closerOf(open.Text) + "`"
	}
	return wantComma
}

func (p place) describe() *mistake {
	for _, recognise := range [...]func() *mistake{p.foreign, p.misnamed, p.unseparated} {
		if m := recognise(); m != nil {
			return m
		}
	}
	return p.plain()
}

// afterOperand reports whether the parser had read a whole value when it stopped.
func (p place) afterOperand() bool {
	switch p.want {
	case wantComma, wantOperator, wantBlock, wantEnd, "`)`", "`]`":
		return true
	}
	return false
}

func (p place) plain() *mistake {
	found, before := p.token(0), p.token(-1)
	code := codeUnexpected
	if p.want == wantValue {
		code = codeMissingValue
	}
	switch {
	case len(p.tokens) == 0:
		return newMistake(codeMissingValue, diag.Span{}, "a value is due, but the text is empty")
	case p.index == 1 && before.Is("expect") && (found.Kind == 0 || p.token(1).Is(":")):
		return newMistake(codeMissingValue, before.Span(), "a condition is due after `expect`")
	case found.Kind == 0 && before.Is(","):
		return newMistake(codeMissingValue, before.Span(), "nothing follows this `,`").advise("Add what is missing, or remove the comma.")
	case found.Kind == 0:
		return newMistake(codeMissingValue, before.Span(), "%s is due after `%s`", p.want, excerpt(before.Text))
	case found.Is("of") && p.afterOperand() && !p.token(-1).Is("teardown") && !p.token(-2).Is("is") && !p.tokens[0].Is("tags"):
		return newMistake(code, found.Span(), "`of` must follow what is read, as in `text of` or `attr(\"href\") of`")
	case p.want == wantComma:
		return newMistake(code, found.Span(), "unexpected `%s` after `%s`", excerpt(found.Text), excerpt(before.Text))
	case before.Kind == 0:
		return newMistake(code, found.Span(), "%s is due here, not `%s`", p.want, excerpt(found.Text))
	}
	return newMistake(code, found.Span(), "%s is due after `%s`, not `%s`", p.want, excerpt(before.Text), excerpt(found.Text))
}

// misnamed recognises what cannot be a name.
func (p place) misnamed() *mistake {
	found := p.token(0)
	switch {
	case found.Kind == KindString && strings.Contains(found.Text, "{{") && (p.want == wantName || p.want == wantKey && p.token(1).Is(":")):
		return holeInName(found)
	case found.Is(":") && p.token(-1).Kind == KindString && strings.Contains(p.token(-1).Text, "{{") && !p.token(-2).Is(":"):
		return holeInName(p.token(-1))
	case p.want == wantName && found.Kind == KindNumber:
		return newMistake(CodeBadName, found.Span(), "`%s` can be a name only in quotes", found.Text)
	case p.want == wantName && found.Reserved:
		return newMistake(CodeBadName, found.Span(), "`%s` is a reserved word: choose another name, or put it in quotes", found.Text).
			advise("The reserved words are: and, or, not, is, of, contains, matches, true, false, null.")
	case p.want == wantField && found.Kind == KindNumber:
		return newMistake(CodeBadName, p.token(-1).Span().To(found.Span()), "`.%s` is no field: an item of a list is `[%[1]s]`", found.Text).
			becomes("[" + found.Text + "]")
	case p.want == wantState && found.Kind != 0 && found.Kind != KindPunct && !isOperatorWord(found.Text):
		return newMistake(codeForeignOperator, found.Span(),
			"`is` takes a state such as `visible`, not `%s`: compare values with `==` or `!=`", excerpt(found.Text))
	case p.want == wantKey && found.Kind == KindNumber && p.token(1).Is(":"):
		return newMistake(CodeBadName, found.Span(), "the key `%s` needs quotes", found.Text).becomes(Quote(found.Text))
	case p.want == wantKey && startsValue(found) && p.tokens[0].Is("expect") && p.startsSecondCondition():
		return newMistake(codeUnexpected, found.Span(), "`expect` takes one condition, and then only named arguments such as `message:`").
			advise("Compare with an operator, as in `a == b`, and join conditions with `and`.")
	case p.want == wantKey && found.Kind != 0:
		return newMistake(codeUnexpected, found.Span(), "`%s` needs a name and a colon here, as in `name: value`", excerpt(found.Text))
	}
	return nil
}

func holeInName(name Token) *mistake {
	return newMistake(codeUnexpected, name.Span(), "a name or key is fixed text, so it cannot hold `{{…}}`").
		advise(`To write the braces themselves, escape them: \{\{.`)
}

// startsSecondCondition reports whether the token is no option's name, and neither an option nor an object comes before it.
func (p place) startsSecondCondition() bool {
	isOption := slices.Concat(schema.StepOptions, schema.ExpectOptions).Named(p.token(0).Text) != nil
	return !isOption && !slices.ContainsFunc(p.tokens[:p.index], func(t Token) bool { return t.Is(":") || t.Is("{") })
}

// unseparated recognises two values with nothing between them.
func (p place) unseparated() *mistake {
	found, before := p.token(0), p.token(-1)
	named := p.token(1).Is(":")
	if !p.afterOperand() || !found.startsOperand() && !found.Is("(") {
		return nil
	}
	if unit := unitMeant(found.Text); before.Kind == KindNumber && unit != "" && !named {
		return newMistake(codeBadNumber, before.Span().To(found.Span()), "a duration is one word: write `%s%s`", before.Text, unit).
			becomes(before.Text + unit)
	}
	if found.Kind == KindWord && p.token(1).startsOperand() {
		known := []string{"and", "or", "contains", "matches", "is", "of"}
		if p.tokens[0].Is("forEach") {
			known = append(known, "where", "max")
			if found.Is("where") || found.Is("max") {
				return newMistake(codeUnexpected, found.Span(), "`%s` is out of place: write `forEach x in LIST where CONDITION max N`", found.Text)
			}
		}
		hint := diag.DidYouMean(found.Text, known)
		return newMistake(codeUnexpected, found.Span(), "`%s` is no operator, and no `,` stands before it%s", found.Text, hint).
			advise("Values are compared with ==, !=, <, <=, >, >=, contains and matches, and joined with `and` and `or`.")
	}
	if found.Kind == KindWord && !named && schema.States.Named(found.Text) != nil {
		return newMistake(codeUnexpected, found.Span(), "`is` is missing before `%s`", found.Text).becomes("is " + found.Text)
	}
	if before.Kind == KindWord && isBareRead(before.Text) && before.Prefix && !named {
		return newMistake(codeUnexpected, found.Span(), "`of` or `,` is missing between `%s` and `%s`", before.Text, excerpt(found.Text))
	}
	if before.Kind == KindWord && before.Prefix && found.Kind == KindString && p.index == 2 && among(p.tokens[0].Text, targetVerbs) {
		return newMistake(codeMissingComma, found.Span(),
			"`,` is missing before `%s`, or parentheses around it: a locator is `%s(%[1]s)`", excerpt(found.Text), excerpt(before.Text))
	}
	if p.want != wantComma && (p.want != wantBlock || !named) {
		return nil
	}
	m := newMistake(codeMissingComma, found.Span(), "`,` is missing before `%s`", excerpt(found.Text)).
		advise("Arguments and items are separated by commas.")
	// What follows a whole condition without a name is no argument, so a comma would not mend it.
	afterCondition := among(p.tokens[0].Text, "expect wait return")
	if named || found.Start > before.End() && before.Kind != KindWord && !afterCondition {
		m.edit("Add the comma", diag.Edit{Span: span(before.End(), before.End()), Text: ","})
	}
	return m
}

// isBareRead reports whether word is a read that takes no arguments, as `text` is.
func isBareRead(word string) bool {
	read := schema.Reads.Named(word)
	return read != nil && len(read.Params) == 0
}

// nameWithSpaces reports what follows the name in `sequence NAME` or `run NAME`.
func nameWithSpaces(tokens []Token, text string) *mistake {
	extra, end := tokenAt(tokens, 2), 2
	if extra.Is("(") {
		advice := "Pass arguments by name: `run NAME, x: 1`."
		if !tokens[0].Is("run") && !tokens[0].Is("given") {
			advice = "Declare each input inside the block: `param x`."
		}
		return newMistake(CodeCallStyle, extra.Span(), "`%s %s` takes no `(`", tokens[0].Text, excerpt(tokens[1].Text)).advise(advice)
	}
	if tokens[1].Kind != KindWord || extra.Kind == KindString || extra.Is(":") || extra.Is(",") {
		want := wantBlock
		if !tokens[0].Is("sequence") && !tokens[0].Is("helper") {
			want = wantComma
		}
		return place{tokens, 2, want}.describe()
	}
	for end+1 < len(tokens) && !tokens[end+1].Is(",") {
		end++
	}
	name := text[tokens[1].Start:tokens[end].End()]
	at := tokens[1].Span().To(tokens[end].Span())
	return newMistake(CodeBadName, at, "the name `%s` is more than one word, so it needs quotes", excerpt(name)).becomes(Quote(name))
}

// notAStatement reports a line that starts with something other than a word.
func notAStatement(h header) *mistake {
	first := tokenAt(h.tokens, 0)
	switch {
	case first.Kind == 0:
		return newMistake(codeUnexpected, h.open.Span(), "this `{` follows no keyword that takes a block, such as `if` or `forEach`").
			advise("A block opens on the line of its header.")
	case LevelOfOperator(first.Text) > 0 || first.Is(",") || first.Is("."):
		return newMistake(codeUnexpected, first.Span(), "a line cannot start with `%s`", first.Text).
			advise("To go on over lines, end the line before with it, or put the whole expression in parentheses.")
	}
	return newMistake(codeUnexpected, first.Span(), "a step starts with a verb, not with `%s`", excerpt(first.Text)).
		advise("To assert something write `expect …`; to run JavaScript, `eval js`…``.")
}

func unwantedBlock(h header) *mistake {
	word := tokenAt(h.tokens, 0)
	return newMistake(codeUnexpected, word.Span(), "`%s` takes no block%s", word.Text, diag.DidYouMean(word.Text, blockKeywords())).
		advise("Blocks follow " + strings.Join(blockKeywords(), ", ") + " and wait until.")
}

// orphan reports an `else` or a `catch` that starts a statement.
func orphan(word Token) *mistake {
	first := "if"
	if word.Text == "catch" {
		first = "try"
	}
	return newMistake(CodeMisplaced, word.Span(), "this `%s` follows no `%s` block", word.Text, first)
}

// misplaced reports a statement outside any block. If it opens one, it becomes a broken sequence or helper.
func misplaced(stmt *Statement, h header) (m *mistake, standsForSequence bool) {
	word, name := tokenAt(h.tokens, 0), tokenAt(h.tokens, 1)
	if h.open.Kind == 0 || h.block != schema.NoBlock || word.Kind != KindWord {
		m = newMistake(CodeMisplaced, stmt.Keyword, "`%s` stands outside any `sequence` or `helper`", excerpt(cmp.Or(word.Text, h.open.Text)))
		if among(word.Text, "import export require") {
			return m.advise("Nothing is imported: every helper and top-level `let` of the workspace is found by its name."), false
		}
		return m.advise("Put the steps in a block: sequence NAME { … }."), false
	}
	stmt.Kind, stmt.Line, stmt.Name = "sequence", nil, nil
	if name.Kind == KindWord {
		stmt.Name = terminalOf(name)
	}
	m = newMistake(CodeMisplaced, word.Span(), "a file holds `sequence` and `helper` blocks, not `%s`", word.Text)
	if meant := diag.Nearest(word.Text, []string{"sequence", "helper"}); meant != "" {
		stmt.Kind = meant
		m.message += "; did you mean `" + meant + "`?"
		m.becomes(meant)
	} else if among(word.Text, functionWords) {
		stmt.Kind = "helper"
		m.advise(functionAdvice)
	}
	return m, true
}
