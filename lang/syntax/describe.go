package syntax

import (
	"cmp"
	"errors"

	"seq/lang/diag"
)

// What can be due where the parser stopped.
const (
	wantValue    = "a value"
	wantOperator = "an operator"
	wantComma    = "`,`"
	wantKey      = "`name: value`"
	wantNamed    = "a named argument"
	wantState    = "a state such as `visible`"
	wantField    = "a field's name"
	wantType     = "a type"
	wantName     = "a name"
	wantVerb     = "a verb"
	wantAction   = "an action's name"
	wantEnd      = "the end of the line"
	wantBlock    = "`{`"
)

// unexpected says at which token of a statement the parser stopped, and what it wanted there.
type unexpected struct {
	index int
	want  string
}

func (u *unexpected) Error() string { return u.want + " is due" }

// describeStatement words the error of a statement, or the tokens that are left over after it.
func (p *parser) describeStatement(stmt Stmt, err error, at int, ln line) *mistake {
	var own mistakeError
	var stopped *unexpected
	if errors.As(err, &own) || errors.As(err, &stopped) {
		if stopped != nil && stopped.want == wantVerb {
			return notAStatement(ln)
		}
		return describe(err, ln.tokens)
	}
	want := wantComma
	switch stmt := stmt.(type) {
	case *Let, *Capture:
		if at < 3 {
			want = "`=`"
		}
	case *ForEach:
		if want = wantBlock; at < 3 {
			want = "`in`"
		}
	case *If, *On, *Teardown:
		want = wantBlock
	case *Definition:
		return nameWithSpaces(ln.tokens, p.text)
	case *Use:
		if at == 2 && !tokenAt(ln.tokens, 3).Is(":") {
			return nameWithSpaces(ln.tokens, p.text)
		}
	case *Property:
		want = wantEnd
	case *Param:
		if want = wantEnd; stmt.Default == nil && !tokenAt(ln.tokens, at).Is(",") {
			want = "`=`"
		}
	}
	return describe(&unexpected{at, want}, ln.tokens)
}

// describe words an error of the expression parser.
func describe(err error, tokens []Token) *mistake {
	var own mistakeError
	if errors.As(err, &own) {
		return own.mistake
	}
	stopped := &unexpected{want: wantValue}
	errors.As(err, &stopped)
	place := place{tokens, stopped.index, stopped.want}
	for _, recognise := range [...]func() *mistake{place.foreign, place.misnamed, place.unseparated} {
		if m := recognise(); m != nil {
			return m
		}
	}
	return place.plain()
}

// place is where in a statement the parser stopped.
type place struct {
	tokens []Token
	index  int
	want   string
}

func (p place) token(offset int) Token { return tokenAt(p.tokens, p.index+offset) }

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
	code := CodeUnexpected
	if p.want == wantValue {
		code = CodeMissingValue
	}
	switch {
	case len(p.tokens) == 0:
		return newMistake(CodeMissingValue, diag.Span{}, "a value is due, but the text is empty")
	case found.Kind == 0 && before.Is(","):
		return newMistake(CodeMissingValue, before.Span(), "nothing follows this `,`").advise("Add what is missing, or remove the comma.")
	case found.Kind == 0:
		return newMistake(CodeMissingValue, before.Span(), "%s is due after `%s`", p.want, excerpt(before.Text))
	case p.want == wantNamed:
		return newMistake(codeArgumentOrder, found.Span(), "`%s` has no name, but follows a named argument", excerpt(found.Text)).
			advise("Positional arguments come first; then those written `name: value`.")
	case p.want == wantValue && found.Is("not"):
		return newMistake(code, found.Span(), "`not` needs parentheses after `%s`: write `(not …)`", excerpt(before.Text))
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
	case p.want == wantName && found.Kind == KindNumber:
		return newMistake(CodeBadName, found.Span(), "`%s` can be a name only in quotes", found.Text)
	case p.want == wantName && found.Reserved:
		return newMistake(CodeBadName, found.Span(), "`%s` is a reserved word: choose another name, or put it in quotes", found.Text).
			advise("The reserved words are: and, or, not, is, of, contains, matches, true, false, null.")
	case p.want == wantField && found.Kind == KindNumber:
		return newMistake(CodeBadName, p.token(-1).Span().To(found.Span()), "`.%s` is no field: an item of a list is `[%[1]s]`", found.Text).
			becomes("[" + found.Text + "]")
	case p.want == wantState && found.Kind != 0 && found.Kind != KindPunct && !isOperatorWord(found.Text):
		return newMistake(codeForeignOperator, found.Span(), "`is` takes a state such as `visible`, not `%s`: compare values with `==` or `!=`", excerpt(found.Text))
	case p.want == wantKey && found.Kind == KindNumber && p.token(1).Is(":"):
		return newMistake(CodeBadName, found.Span(), "the key `%s` needs quotes", found.Text).becomes(Quote(found.Text))
	case p.want == wantKey && found.Kind != 0:
		return newMistake(CodeUnexpected, found.Span(), "`%s` needs a name and a colon here, as in `name: value`", excerpt(found.Text))
	}
	return nil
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
			if known = append(known, "where", "max"); found.Is("where") || found.Is("max") {
				return newMistake(CodeUnexpected, found.Span(), "`%s` is out of place: write `forEach x in LIST where CONDITION max N`", found.Text)
			}
		}
		return newMistake(CodeUnexpected, found.Span(), "`%s` is no operator, and no `,` stands before it%s", found.Text, diag.DidYouMean(found.Text, known)).
			advise("Values are compared with ==, !=, <, <=, >, >=, contains and matches, and joined with `and` and `or`.")
	}
	if found.Kind == KindWord && !named && isState(found.Text) {
		return newMistake(CodeUnexpected, found.Span(), "`is` is missing before `%s`", found.Text).becomes("is " + found.Text)
	}
	if before.Kind == KindWord && isReader(before.Text) && before.Prefix && !named {
		return newMistake(CodeUnexpected, found.Span(), "`of` or `,` is missing between `%s` and `%s`", before.Text, excerpt(found.Text))
	}
	if before.Kind == KindWord && before.Prefix && found.Kind == KindString && p.index == 2 && among(p.tokens[0].Text, targetVerbs) {
		return newMistake(codeMissingComma, found.Span(), "`,` is missing before `%s`, or parentheses around it: a locator is `%s(%[1]s)`", excerpt(found.Text), excerpt(before.Text))
	}
	if p.want != wantComma && (p.want != wantBlock || !named) {
		return nil
	}
	m := newMistake(codeMissingComma, found.Span(), "`,` is missing before `%s`", excerpt(found.Text)).
		advise("Arguments and items are separated by commas.")
	// What follows a whole condition without a name is no argument, so a comma would not mend it.
	afterCondition := p.tokens[0].Is("expect") || p.tokens[0].Is("wait")
	if named || found.Start > before.End() && before.Kind != KindWord && !afterCondition {
		m.edit("Add the comma", diag.Edit{Span: span(before.End(), before.End()), Text: ","})
	}
	return m
}

func isState(word string) bool {
	return among(word, "present absent visible hidden rendered hittable enabled disabled checked focused editable defined")
}

func isReader(word string) bool {
	return among(word, "text texts content contents value count html")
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
		return describe(&unexpected{2, want}, tokens)
	}
	for end+1 < len(tokens) && !tokens[end+1].Is(",") {
		end++
	}
	name := text[tokens[1].Start:tokens[end].End()]
	return newMistake(CodeBadName, tokens[1].Span().To(tokens[end].Span()), "the name `%s` is more than one word, so it needs quotes", excerpt(name)).
		becomes(Quote(name))
}

// notAStatement reports a line that starts with something other than a word.
func notAStatement(ln line) *mistake {
	first := tokenAt(ln.tokens, 0)
	switch {
	case first.Kind == 0:
		return newMistake(CodeUnexpected, ln.open.Span(), "this `{` follows no `if`, `forEach`, `on` or `wait until`").
			advise("A block opens on the line of its header.")
	case LevelOfOperator(first.Text) > 0 || first.Is(",") || first.Is("."):
		return newMistake(CodeUnexpected, first.Span(), "a line cannot start with `%s`", first.Text).
			advise("To go on over lines, end the line before with it, or put the whole expression in parentheses.")
	}
	return newMistake(CodeUnexpected, first.Span(), "a step starts with a verb, not with `%s`", excerpt(first.Text)).
		advise("To assert something write `expect …`; to run JavaScript, `eval js`…``.")
}

func unwantedBlock(ln line) *mistake {
	word := tokenAt(ln.tokens, 0)
	return newMistake(CodeUnexpected, word.Span(), "`%s` takes no block%s", word.Text,
		diag.DidYouMean(word.Text, []string{"if", "forEach", "on", "teardown"})).
		advise("Blocks follow if, else, forEach, on, wait until and teardown.")
}

// misplaced reports a statement outside any block. If it opens one, it is taken for a definition.
func misplaced(stmt Stmt, ln line) (*Definition, *mistake) {
	base, word, name := stmt.Base(), tokenAt(ln.tokens, 0), tokenAt(ln.tokens, 1)
	_, takesBlock := blockRule(stmt)
	if ln.open.Kind == 0 || takesBlock || word.Kind != KindWord {
		return nil, newMistake(codeMisplaced, base.Keyword, "`%s` stands outside any `sequence` or `helper`", excerpt(cmp.Or(word.Text, ln.open.Text))).
			advise("Put the steps in a block: sequence NAME { … }.")
	}
	definition := &Definition{Statement: *base, Kind: "sequence"}
	definition.Broken = true
	if name.Kind == KindWord {
		definition.Name = Name{name.Text, name.Span()}
	}
	m := newMistake(codeMisplaced, word.Span(), "a file holds `sequence` and `helper` blocks, not `%s`", word.Text)
	if meant := diag.Nearest(word.Text, []string{"sequence", "helper"}); meant != "" {
		definition.Kind = meant
		m.message += "; did you mean `" + meant + "`?"
		m.becomes(meant)
	} else if word.Is("function") || word.Is("func") || word.Is("def") {
		definition.Kind = "helper"
	}
	return definition, m
}
