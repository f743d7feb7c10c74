package assist

import (
	"slices"

	"seq/lang/schema"
)

// keyword is a word of the grammar itself. Verbs and built-ins are described by their schemas.
type keyword struct {
	word, signature, snippet, doc string
}

var definitionKeywords = []keyword{
	{"sequence", "sequence NAME { … }", "sequence ${1:name} {\n\t$0\n}", "A flow that `seq run` runs. Declarations come first, then steps, then the teardown."},
	{"helper", "helper NAME { … }", "helper ${1:name} {\n\t$0\n}", "Steps that run only where `run` or `given` calls them."},
}

var declarationKeywords = []keyword{
	{"description", `description "…"`, `description "$1"`, "What the sequence does."},
	{"outcome", `outcome "…"`, `outcome "$1"`, "What should be so afterwards."},
	{"start", "start URL", `start "$1"`, "The page that is opened first."},
	{"tags", "tags NAME, NAME", "tags $1", "Names that `seq run --tag` selects by."},
	{"param", "param NAME: TYPE = DEFAULT", "param ${1:name}", "An input, set by `--var`, by seq.toml or by the caller."},
	{"secret", "secret NAME = DEFAULT", `secret ${1:name} = env("$2")`, "A param that no output and no artifact shows."},
	{"examples", "examples [{…}, {…}]", "examples [\n\t{$1}\n]", "One run for each row, whose fields set params. A string names a CSV or JSON file."},
	{"browser", "browser NAME, url: …", "browser ${1:name}", "A second user, with cookies and storage of its own. `on NAME` sends steps to it."},
	{"given", "given NAME, x: …", "given $1", "Starts from a copy of the cookies, storage and variables that another sequence left."},
	{"socket", "socket URL", `socket "$1"`, "A WebSocket that must stay healthy."},
	{"meta", "meta {…}", "meta {$1}", "Keys of a JSON sequence that have no other home."},
}

var stepKeywords = []keyword{
	{"expect", "expect CONDITION, message: …", "expect $1", "Fails unless the condition holds. One that looks at the page is tried again until its timeout."},
	{"let", "let NAME = VALUE", "let ${1:name} = $2", "Keeps a value, or the result of a step, for the rest of the run."},
	{"run", "run NAME, x: …", "run $1", "Runs a helper or a sequence in place."},
	{"if", "if CONDITION { … } else { … }", "if $1 {\n\t$0\n}", "Runs a block if the condition holds now. It does not wait."},
	{"forEach", "forEach x in LIST where CONDITION max N { … }", "forEach ${1:item} in $2 {\n\t$0\n}", "Runs a block for each item, with `x` and `xIndex` bound."},
	{"on", "on NAME { … }", "on $1 {\n\t$0\n}", "Runs a block in a declared browser or a named tab."},
	{"wait until", "wait until CONDITION { … }", "wait until $1", "Waits for the condition, through navigations. A block runs before each look."},
}

var (
	teardownKeyword = keyword{"teardown", "teardown { … }", "teardown {\n\t$0\n}", "Steps that run last, whether the others passed or failed."}

	elseKeywords = []keyword{
		{"else", "else { … }", "else {\n\t$0\n}", "Runs if no condition before it held."},
		{"else if", "else if CONDITION { … }", "else if $1 {\n\t$0\n}", "Tries a further condition."},
	}

	operatorKeywords = []keyword{
		{"is", "TARGET is STATE", "is ", "Asks about an element's state, such as `visible`."},
		{"contains", "A contains B", "contains ", "Whether a text holds another, or a list holds an item."},
		{"matches", "TEXT matches /regex/", "matches /$1/", "Whether a regex matches somewhere in a text."},
		{"and", "A and B", "and ", "True if both are."},
		{"or", "A or B", "or ", "True if either is."},
	}

	loopKeywords = []keyword{
		{"where", "where CONDITION", "where ", "Runs the block only for the items that pass."},
		{"max", "max N", "max ", "Stops once so many items have run."},
	}

	inKeyword  = keyword{"in", "forEach x in LIST", "in ", "Names the list to go through."}
	notKeyword = keyword{"not", "not CONDITION", "not ", "The opposite of a condition, or of a state after `is`."}
	ofKeyword  = keyword{"of", "READ of TARGET", "of ", "Reads something from the page, as in `text of \"h1\"`."}
)

func keywordNamed(word string) (keyword, bool) {
	all := slices.Concat(definitionKeywords, declarationKeywords, stepKeywords, elseKeywords, operatorKeywords, loopKeywords,
		[]keyword{teardownKeyword, inKeyword, notKeyword, ofKeyword})
	if at := slices.IndexFunc(all, func(k keyword) bool { return k.word == word }); at >= 0 {
		return all[at], true
	}
	return keyword{}, false
}

var browserOptions = slices.Concat(schema.BrowserOptions, schema.Params{
	{Name: "given", Type: schema.String, Doc: "A sequence whose cookies and storage it starts from."},
})

var anyOptions = slices.Concat(schema.StepOptions, schema.ExpectOptions, schema.ForEachOptions)
