package assist

import (
	"cmp"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// Completion is something that may be typed at the caret.
type Completion struct {
	Label string
	Kind  Kind
	// Detail is a type or a signature, and Doc is Markdown.
	Detail, Doc string
	// Text takes the place of the word at the caret. Snippet, if set, does too, with stops for arguments.
	Text, Snippet string

	rank rank
}

// rank orders completions, the likeliest first.
type rank int

const (
	rankNeeded rank = iota
	rankLikely
	rankUsual
	rankRare
)

// completer works out the completions at one caret.
type completer struct {
	registry *schema.Registry
	text     string
	caret    syntax.Caret

	// sequence is nil at a prompt and outside any block.
	sequence               *ir.Sequence
	variables              []variable
	sequences, pages, tags func() []string
	resolve                func(name string) *ir.Sequence
	// resolver finds the definitions that file can use, which definitions lists.
	resolver    ir.Resolver
	file        *ir.File
	definitions func() []*ir.Definition

	// nested counts the brackets that have been looked out of.
	nested int
	found  []Completion
}

// Complete returns what may be typed at offset, the likeliest first, and the span that it replaces.
// Completions that do not start with the text in that span are included: editors filter in their own ways.
func (v *View) Complete(offset int) (diag.Span, []Completion) {
	if !v.isSeq() {
		return diag.Span{}, nil
	}
	return v.completerAt(offset).complete()
}

func (v *View) completerAt(offset int) *completer {
	c := &completer{registry: v.registry, text: v.text(), caret: syntax.CaretAt(v.text(), offset)}
	if c.caret.Depth > 0 {
		c.sequence = v.sequenceAt(offset)
	}
	c.resolver, c.file, c.definitions = v.loader, v.File.IR, v.definitions
	c.resolve = func(name string) *ir.Sequence { return v.loader.Resolve(v.File.IR, name) }
	c.sequences = func() []string { return v.loader.Names(v.File.IR) }
	c.pages = func() []string { return v.pagesFor(c.sequence) }
	c.tags = func() []string { return v.tags(c.sequence) }
	if c.sequence != nil && (len(c.caret.Before) > 0 || c.caret.InHole) {
		c.variables = v.variablesAt(c.sequence, c.caret.Start)
	}
	return c
}

func (c *completer) complete() (diag.Span, []Completion) {
	switch before := tokens(c.caret.Before); {
	case c.caret.Inert:
	case c.caret.InHole:
		c.addDefinitionParams()
		c.argument(before)
	case before.at(0).Is("else") && len(before) == 1:
		c.keywords(rankNeeded, "if")
	case before.at(0).Is("else"):
		c.statement(before[1:])
	default:
		c.statement(before)
	}
	slices.SortStableFunc(c.found, func(a, b Completion) int { return cmp.Compare(a.rank, b.rank) })
	seen := map[[2]string]bool{}
	return c.caret.Word, slices.DeleteFunc(c.found, func(item Completion) bool {
		key := [2]string{item.Label, item.Snippet}
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

func (c *completer) offer(item Completion) {
	item.Text = cmp.Or(item.Text, item.Label)
	// Arguments that are there already need no stops.
	rest := strings.TrimLeft(c.text[c.caret.Word.End:], " \t")
	if rest != "" && !strings.ContainsAny(rest[:1], "\r\n#}),]") && (rest[0] != '{' || len(c.caret.Before) == 0) {
		item.Snippet = ""
	}
	c.found = append(c.found, item)
}

func (c *completer) keywords(rank rank, words ...string) {
	for _, word := range words {
		about := keywordsByName()[word]
		c.offer(Completion{Label: word, Kind: KindKeyword, Detail: about.Usage, Doc: about.Doc, Snippet: about.Snippet, rank: rank})
	}
}

// names offers names where a word or a string will do.
func (c *completer) names(kind Kind, names []string) {
	for _, name := range names {
		c.offer(Completion{Label: name, Kind: kind, Text: c.quoted(name, spell)})
	}
}

// quoted writes text for the inside of the caret's string, or, if there is none, as outside does.
func (c *completer) quoted(text string, outside func(string) string) string {
	if c.caret.Quote != 0 {
		return syntax.Escape(text, c.caret.Quote)
	}
	return outside(text)
}

// statement completes the words that a statement's grammar fixes, and leaves the rest to argument.
func (c *completer) statement(before tokens) {
	switch first, count := before.at(0).Text, len(before); {
	case count == 0:
		c.firstWord()
	case c.caret.Depth == 0 && first == "let":
		c.definitionValue(before)
	case c.caret.Depth == 0:
	case count == 2 && before[1].Is("."):
		c.actions(first)
	case count == 1 && (first == "run" || first == "given"):
		c.callees(false, anySequence)
	case first == "browser" && before.at(-1).Is(":") && before.at(-2).Is("given"):
		c.callees(true, anySequence)
	case first == "let" && before.at(3).Is("run") && count < 6 && c.variable("run") == nil:
		if count == 4 {
			c.callees(false, (*ir.Sequence).Returns)
		}
	case count == 1 && first == "on":
		c.names(KindPage, c.pages())
	case first == "tags":
		c.newTags(before)
	case c.declaration(before):
	case count == 3 && first == "let":
		c.keywords(rankLikely, "run")
		c.verbs(func(verb *schema.Verb) bool { return verb.Action.Result != nil })
		c.argument(before)
	case count == 1 && first == "wait":
		c.offer(Completion{Label: "until", Kind: KindKeyword, Detail: "wait until CONDITION", Text: "until "})
		c.argument(before)
	default:
		c.argument(before)
	}
}

// declaration completes the part of a statement that declares a name, and reports whether the caret is in one.
func (c *completer) declaration(before tokens) bool {
	switch first, count := before[0].Text, len(before); first {
	case "param", "secret":
		if count == 3 && before[2].Is(":") {
			c.names(KindType, schema.TypeNames)
		}
		return !slices.ContainsFunc(before, func(t syntax.Token) bool { return t.Is("=") })
	case "forEach":
		if count == 2 {
			c.keywords(rankNeeded, "in")
		}
		return count < 3
	case "let", "run", "given", "on", "browser":
		return count < 3
	default:
		return slices.Contains(valueless, first)
	}
}

// valueless are the statements that take a literal, a new name or nothing.
var valueless = []string{"description", "outcome", "timeout", "retries", "lock", "fails", "try", "catch", "break", "continue"}

func (c *completer) newTags(before tokens) {
	if len(before) == 1 || before.at(-1).Is(",") {
		c.names(KindTag, slices.DeleteFunc(c.tags(), func(tag string) bool {
			return slices.ContainsFunc(before[1:], func(t syntax.Token) bool { return nameOf(t) == tag })
		}))
	}
}

func (c *completer) firstWord() {
	if c.caret.Quote != 0 {
		return
	}
	if c.caret.Depth == 0 {
		c.keywords(rankNeeded, keywordsOfKind(schema.Definition)...)
		c.keywords(rankNeeded, "let")
		return
	}
	if c.afterIf() {
		c.keywords(rankNeeded, "else", "else if")
	}
	if c.afterTry() {
		c.keywords(rankNeeded, "catch")
	}
	c.keywords(rankLikely, keywordsOfKind(schema.Statement, "else", "catch", "break", "continue", "return", "teardown")...)
	if c.inLoop() {
		c.keywords(rankLikely, "break", "continue")
	}
	if c.sequence != nil {
		c.keywords(rankUsual, "return")
	}
	c.keywords(rankUsual, "node")
	c.verbs(func(*schema.Verb) bool { return true })
	if c.caret.Depth > 1 || c.sequence == nil {
		return
	}
	if len(c.sequence.Steps) == 0 || c.sequence.Steps[0].Info().Span.Start >= c.caret.Start {
		c.keywords(rankLikely, keywordsOfKind(schema.Declaration)...)
	}
	if c.sequence.Teardown == nil {
		c.keywords(rankUsual, "teardown")
	}
}

// afterIf reports whether the caret follows an `if` that has no `else` yet.
func (c *completer) afterIf() bool {
	if c.sequence == nil {
		return false
	}
	end := len(strings.TrimRight(c.text[:c.caret.Start], " \t\r\n"))
	for step := range ir.AllSteps(c.sequence.Steps, c.sequence.Teardown) {
		if branch, ok := step.(*ir.If); ok && branch.Else == nil && branch.Span.End == end {
			return true
		}
	}
	return false
}

// afterTry reports whether the caret follows the block of a `try`.
func (c *completer) afterTry() bool {
	before := tokens(syntax.Tokens(diag.NewSource("", c.text[c.sequenceStart():c.caret.Start])))
	before = slices.DeleteFunc(before, func(t syntax.Token) bool { return strings.TrimSpace(t.Text) == "" || t.Kind == syntax.KindComment })
	depth := 0
	for i, token := range slices.Backward(before) {
		depth += blockNesting(token)
		if depth >= 0 {
			return token.Kind == syntax.KindOpen && depth == 0 && before[:i].at(-1).Is("try")
		}
	}
	return false
}

// inLoop reports whether one of the blocks that are open at the caret is a loop's.
func (c *completer) inLoop() bool {
	var open []bool
	var isLoop bool
	for _, token := range syntax.Tokens(diag.NewSource("", c.text[c.sequenceStart():c.caret.Start])) {
		switch {
		case token.Is("forEach") || token.Is("while"):
			isLoop = true
		case token.Kind == syntax.KindOpen:
			open, isLoop = append(open, isLoop), false
		case token.Kind == syntax.KindClose && len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	return slices.Contains(open, true)
}

func (c *completer) sequenceStart() int {
	if c.sequence == nil {
		return 0
	}
	return min(c.sequence.Span.Start, c.caret.Start)
}

func blockNesting(token syntax.Token) int {
	switch token.Kind {
	case syntax.KindOpen:
		return 1
	case syntax.KindClose:
		return -1
	default:
		return 0
	}
}

func (c *completer) verbs(fits func(*schema.Verb) bool) {
	if c.caret.Quote != 0 {
		return
	}
	for _, name := range c.registry.VerbNames() {
		if verb := c.registry.Verb(name); fits(verb) {
			c.verb(name, verb)
		}
	}
}

func (c *completer) verb(label string, verb *schema.Verb) {
	if !verb.Action.Listed() {
		return
	}
	callable, rank := verbCallable(verb), rankLikely
	if verb.IsFullForm() && label == verb.Name {
		rank = rankRare
	}
	signature, _ := callable.signature()
	c.offer(Completion{
		Label: label, Kind: KindVerb, Detail: signature, Doc: callable.summary(), Snippet: callable.snippet(label+" ", ""), rank: rank,
	})
}

func (c *completer) actions(toolName string) {
	if tool := c.registry.Tool(toolName); tool != nil {
		for _, action := range tool.Actions {
			if action.Name != "" {
				c.verb(action.Name, c.registry.Verb(action.FullName()))
			}
		}
	}
}

func anySequence(*ir.Sequence) bool { return true }

func (c *completer) callees(nameOnly bool, fits func(*ir.Sequence) bool) {
	for _, name := range c.sequences() {
		callee := c.resolve(name)
		if callee == nil || callee == c.sequence || !fits(callee) {
			continue
		}
		callable := sequenceCallable(callee)
		item := Completion{Label: name, Kind: KindSequence, Doc: callable.doc, Text: c.quoted(name, spell), rank: rankUsual}
		item.Detail, _ = callable.signature()
		if callee.Helper {
			item.rank = rankLikely
		}
		if c.caret.Quote == 0 && !nameOnly {
			item.Snippet = callable.snippet(item.Text+", ", "")
		}
		c.offer(item)
	}
}

// Invites reports whether the character that was just typed before offset should open the list by
// itself. A list that opens unasked takes the next Enter, so it does only where something must follow.
func (v *View) Invites(offset int, typed string) bool {
	caret := syntax.CaretAt(v.text(), offset)
	before := tokens(caret.Before)
	switch typed {
	case " ":
		last := before.at(-1)
		wantsName := len(before) == 1 && (last.Is("run") || last.Is("on")) || last.Is("run") && before.at(-2).Is("=")
		wanted := wantsName || last.Is(",") || last.Is(":") || last.Reserved && (last.Is("is") || last.Is("of"))
		return wanted && caret.Quote == 0
	case "{":
		return caret.InHole
	case "+":
		return caret.Quote != 0
	case `"`, "'":
		return caret.Quote != 0 && caret.Word.Start == offset
	}
	return true
}
