package syntax

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/schema"
)

// foreignStatement recognises a statement written as in another language. It returns the tokens
// that were meant, as far as that is known, so that what the statement binds is still bound.
func (p *parser) foreignStatement(h header) ([]Token, *mistake) {
	tokens := h.tokens
	first, second := tokenAt(tokens, 0), tokenAt(tokens, 1)
	if first.Kind != KindWord {
		return nil, nil
	}
	if meant, m := foreignKeyword(tokens, h.open.Kind != 0); m != nil {
		return meant, m
	}
	switch {
	case second.Is("=") && !takesName(first.Text), second.Is(":") && tokenAt(tokens, 2).Is("="):
		m := newMistake(codeForeignKeyword, first.Span(), "`let` is missing before `%s`: a variable is set with `let %[1]s = …`", first.Text)
		if second.Is("=") {
			m.becomes("let " + first.Text)
		}
		return append([]Token{{Kind: KindWord, Text: "let", Start: first.Start}}, tokens...), m
	case second.Kind == KindPunct && among(second.Text, "+ - * /") &&
		tokenAt(tokens, 2).Start == second.End() && among(tokenAt(tokens, 2).Text, "= +"):
		return tokens, newMistake(codeForeignOperator, second.Span().To(tokens[2].Span()),
			"`%s%s` is no operator: write `let %s = %[3]s %[1]s …`", second.Text, tokens[2].Text, excerpt(first.Text))
	case second.Is(":") && p.mistake == nil:
		return tokens, strayColon(first, second)
	case first.Is("let") && tokenAt(tokens, 3).Is("await") && tokenAt(tokens, 4).startsOperand():
		return tokens, needlessAwait(tokens[3], tokens[4])
	case capturesStep(tokens) && slices.Contains([]string{"expect", "wait until"}, keywordOf(tokens[capturedAt:]).Name):
		return tokens, newMistake(codeNotAValue, tokens[capturedAt].Span(), "`%s` gives no result to keep in `%s`", tokens[3].Text, second.Text).
			advise("Remove the `let`. A condition can be kept as it is: let ok = a == b.")
	case first.Is("catch") && second.Is("("):
		m := newMistake(CodeCallStyle, second.Span(), "`catch` takes no `(`: write `catch error { … }`")
		if len(tokens) == 4 {
			m.edit("Remove the parentheses", diag.Edit{Span: span(first.End(), tokens[3].End()), Text: " " + tokens[2].Text})
		}
		return tokens, m
	case first.Is("let") && tokenAt(tokens, 2).Is(":"):
		return tokens, newMistake(codeUnexpected, tokens[2].Span(), "`=` is due here, not `:`: a variable takes the type of its value")
	case first.Is("forEach") && second.Is("("):
		return loopMeant(tokens), newMistake(CodeCallStyle, second.Span(), "`forEach` takes no `(`: write `forEach x in LIST { … }`")
	}
	return tokens, callStyle(tokens)
}

// takesName reports whether word is a keyword that a name or a block follows, so that it is never meant as a variable or a function.
func takesName(word string) bool {
	return schema.LineKeyword(word).Block == schema.RequiredBlock || among(word, "let param secret run browser given")
}

func respelled(tokens []Token, word string) []Token {
	meant := slices.Clone(tokens)
	meant[0].Text = word
	return meant
}

func foreignKeyword(tokens []Token, withBlock bool) ([]Token, *mistake) {
	first, second := tokens[0], tokenAt(tokens, 1)
	if second.Is(".") || second.Is("=") {
		return nil, nil
	}
	instead := func(word string) *mistake {
		return newMistake(codeForeignKeyword, first.Span(), "`%s` is written `%s` here", first.Text, word)
	}
	switch first.Text {
	case "const", "var":
		return respelled(tokens, "let"), instead("let").becomes("let")
	case "elif", "elsif", "elseif", "elseIf":
		return respelled(tokens, "if"), instead("else if").becomes("else if")
	case "await":
		return tokens, needlessAwait(first, second)
	case "for", "foreach":
		m := instead("forEach x in LIST")
		if joint := tokenAt(tokens, 2); joint.Is("in") || joint.Is("of") {
			m.edit("Change to forEach … in", diag.Edit{Span: first.Span(), Text: "forEach"}, diag.Edit{Span: joint.Span(), Text: "in"})
		}
		return loopMeant(tokens), m
	}
	switch {
	case first.Is("throw") && second.startsOperand():
		return tokens, newMistake(codeForeignKeyword, first.Span(), "there is no `throw`: a run is failed with `fail \"reason\"`")
	case !withBlock:
	case first.Is("finally"):
		return tokens, noFinally(first)
	case among(first.Text, "do loop repeat"):
		return tokens, instead("while CONDITION").advise("To repeat steps until the page shows something, write `wait until CONDITION { … }`.")
	case among(first.Text, "switch case match"):
		return tokens, newMistake(codeForeignKeyword, first.Span(), "there is no `%s`: choose with `if` and `else if`", first.Text)
	case among(first.Text, functionWords):
		return tokens, newMistake(codeForeignKeyword, first.Span(), "there is no `%s`", first.Text).advise(functionAdvice)
	}
	return nil, nil
}

const (
	functionWords  = "function func def async"
	functionAdvice = "Outside any block, write `helper NAME { … }` for steps, or `let NAME(x) = VALUE` for one expression."
)

func noFinally(word Token) *mistake {
	return newMistake(codeForeignKeyword, word.Span(), "there is no `finally`: steps that must always run go in `teardown { … }`")
}

// loopMeant finds the variable of a loop that is written like `for (const x of list)`.
func loopMeant(tokens []Token) []Token {
	meant := respelled(tokens[:1], "forEach")
	for _, token := range tokens[1:] {
		if token.Kind == KindWord && !among(token.Text, "const let var") {
			return append(meant, token)
		}
	}
	return meant
}

func needlessAwait(await, next Token) *mistake {
	m := newMistake(codeForeignKeyword, await.Span(), "`await` is not needed: every step waits until it is done")
	if next.Is("page") || next.Is("expect") {
		return m.advise("This looks like Playwright code, which `seq import` converts.")
	}
	return m.edit("Remove await", diag.Edit{Span: span(await.Start, max(next.Start, await.End()))})
}

// strayColon reports a line that starts with `name:`.
func strayColon(name, colon Token) *mistake {
	keyword := schema.LineKeyword(name.Text)
	if keyword.Block == schema.RequiredBlock && opensBlockAtOnce(name.Text) {
		return newMistake(codeForeignKeyword, colon.Span(), "a block opens with `{`, not `:`")
	}
	if keyword.Kind == schema.Declaration && !takesName(name.Text) && schema.StepOptions.Named(name.Text) == nil {
		return newMistake(codeUnexpected, colon.Span(), "`%s` takes its value without `:`", name.Text).
			edit("Remove the colon", diag.Edit{Span: colon.Span()})
	}
	m := newMistake(codeMissingComma, name.Span().To(colon.Span()),
		"`%s:` starts a line: is the `,` missing at the end of the line before?", name.Text)
	if name.Is("timeout") {
		return m.advise("A step goes on over lines after a comma. The time for a whole sequence is declared without a colon: timeout 2m.")
	}
	return m.advise("A step is `verb value, name: value`, and goes on over lines after a comma.")
}

// callStyle recognises click("#a"): parentheses that touch the verb and hold all of its arguments.
func callStyle(tokens []Token) *mistake {
	at := 1
	if tokenAt(tokens, 1).Is(".") {
		at = 3
	}
	open := tokenAt(tokens, at)
	if !open.Is("(") || open.Start != tokens[at-1].End() || takesName(tokens[0].Text) || among(tokens[0].Text, "while return") {
		return nil
	}
	closer := at
	for depth := 0; closer < len(tokens); closer++ {
		if tokens[closer].Is("(") {
			depth++
		} else if tokens[closer].Is(")") {
			depth--
			if depth == 0 {
				break
			}
		}
	}
	verb := tokens[0].Text
	if at == 3 {
		verb += "." + tokens[2].Text
	}
	m := newMistake(CodeCallStyle, tokens[0].Span().To(open.Span()),
		"`%s(…)` is written like a call: a step is a verb and its arguments, without parentheses", verb)
	switch chained := tokenAt(tokens, closer+1).Is("."); {
	case tokens[0].Is("page") || tokens[0].Is("expect") && chained:
		return m.advise("This looks like Playwright code, which `seq import` converts.")
	case chained:
		return m.advise("The verb comes first, as in: click button(\"Save\").")
	case closer != len(tokens)-1 || tokens[0].Is("expect") && !slices.ContainsFunc(tokens, func(t Token) bool { return t.Is(":") }):
		return nil
	case closer == at+1:
		return m.edit("Remove the parentheses", diag.Edit{Span: open.Span().To(tokens[closer].Span())})
	}
	return m.edit("Remove the parentheses",
		diag.Edit{Span: span(open.Start, tokens[at+1].Start), Text: " "},
		diag.Edit{Span: span(tokens[closer-1].End(), tokens[closer].End())})
}

// foreign recognises a habit in the token that the parser stopped at.
func (p place) foreign() *mistake {
	found, before, next := p.token(0), p.token(-1), p.token(1)
	switch {
	case p.want == wantKey && next.Is("="):
		return colonMeant(found, next)
	case p.want == wantKey && found.Is("{") && before.Is("{"):
		return newMistake(codeForeignHole, before.Span().To(found.Span()),
			"`{{…}}` works only inside a string: here, write the variable by its name")
	case p.want == "`in`" && found.Is("of"):
		return newMistake(codeForeignKeyword, found.Span(), "a loop is `%s x in LIST`, with `in`, not `of`", p.token(-2).Text).becomes("in")
	case p.want == "`=`" && found.Is("=="):
		return newMistake(codeForeignOperator, found.Span(), "a name is bound with `=`, not `==`").becomes("=")
	case found.Is(":") && p.index == 1 && (before.Is("var") || before.Is("env")):
		return newMistake(codeForeignHole, before.Span().To(found.Span()),
			"`%s:` belongs to JSON sequences: here, write {{name}} or {{env(\"NAME\")}}", before.Text)
	case !p.afterOperand():
		return nil
	case found.Is("=") && p.token(-2).Is("[") && p.touches(0) && p.touches(-1):
		return p.unquotedAttribute()
	case found.Is("=") && p.want == wantComma && before.Kind == KindWord && p.token(-2).Is(","):
		return colonMeant(before, found)
	case found.Is("=") && p.want == wantComma && before.Kind == KindWord && p.index == 4 && p.tokens[1].Is("."):
		return colonMeant(before, found)
	case found.Is("=") && p.want == wantComma && before.Kind == KindWord && p.index == 2 && !p.tokens[0].Is("expect"):
		// The first word may be no verb at all, as in `def x = 1`.
		m := colonMeant(before, found)
		m.fix = nil
		return m
	case found.Is("="):
		return newMistake(codeForeignOperator, found.Span(), "`=` binds a name: compare with `==`").becomes("==")
	case found.Is("not") && (next.Is("contains") || next.Is("matches") || next.Is("in")):
		return newMistake(codeForeignOperator, found.Span().To(next.Span()),
			"`not %s` is no operator: `not` goes first, as in `not a contains b`", next.Text)
	case found.Is("if") && p.inComprehension():
		return newMistake(codeForeignKeyword, found.Span(), "a comprehension picks its items with `where`, not `if`").becomes("where")
	case found.Is("in") && !p.tokens[0].Is("forEach"):
		return newMistake(codeForeignOperator, found.Span(), "`in` is no operator: write `LIST contains ITEM`")
	case found.Kind == KindWord && foreignComparisons[found.Text] != "" && !next.Is(":") && among(p.tokens[0].Text, "expect if while wait"):
		return newMistake(codeForeignOperator, found.Span(),
			"`%s` is no operator; did you mean `%s`?", found.Text, foreignComparisons[found.Text])
	case found.Is("then") || found.Is(":") && next.Kind == 0:
		return newMistake(codeForeignKeyword, found.Span(), "a block opens with `{`, not `%s`", found.Text)
	}
	return nil
}

func (p place) inComprehension() bool {
	return slices.ContainsFunc(p.tokens[:p.index], func(t Token) bool { return t.Is("for") && !t.Prefix })
}

// touches reports whether no space stands before a token.
func (p place) touches(offset int) bool {
	return p.token(offset).Kind != 0 && p.token(offset).Start == p.token(offset-1).End()
}

// unquotedAttribute reports input[name=q], at whose `=` the parser stopped.
func (p place) unquotedAttribute() *mistake {
	isPart := func(offset int) bool { return !among(p.token(offset).Text, "( ) ,") }
	from, to := -2, 0
	for p.index+from > 0 && p.touches(from) && isPart(from-1) {
		from--
	}
	for p.touches(to+1) && isPart(to+1) {
		to++
	}
	var text strings.Builder
	for _, token := range p.tokens[p.index+from : p.index+to+1] {
		text.WriteString(token.Text)
	}
	m := newMistake(codeMissingQuotes, p.token(from).Span().To(p.token(to).Span()), "the selector `%s` needs quotes", excerpt(text.String()))
	// In a condition or a `let`, it may be an index with a mistaken comparison.
	if p.token(to).Is("]") && among(p.tokens[0].Text, targetVerbs) && !among(p.tokens[0].Text, "expect if while") {
		m.becomes(Quote(text.String()))
	}
	return m
}

// foreignComparisons are the words of other tools' assertions, and what stands for each here.
var foreignComparisons = map[string]string{
	"exists": "is present", "equals": "==", "eq": "==", "includes": "contains", "has": "contains", "isnt": "is not",
	"startsWith": "startsWith(a, b)", "endsWith": "endsWith(a, b)",
}

// paramsInHeader declares the names in `helper h(a, b)`, so that the body and the callers are not blamed too.
func paramsInHeader(tokens []Token) (params []*Statement) {
	for i := 3; i < len(tokens) && tokens[2].Is("("); i++ {
		if name := tokens[i]; name.Kind == KindWord && (i == 3 || tokens[i-1].Is(",")) {
			at := name.Span()
			params = append(params, &Statement{Span: at, Header: at, Keyword: at, Kind: "param", Name: terminalOf(name)})
		}
	}
	return params
}

func colonMeant(name, equals Token) *mistake {
	return newMistake(codeForeignOperator, equals.Span(),
		"an argument or a key is written `%s: value`, with `:`, not `=`", excerpt(name.Text)).
		edit("Change to :", diag.Edit{Span: span(name.End(), equals.End()), Text: ":"})
}
