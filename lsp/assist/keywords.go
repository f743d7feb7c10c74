package assist

import (
	"slices"
	"sync"

	"seq/lang/schema"
)

// keyword is a word of the grammar itself, with what its completion writes.
type keyword struct{ word, snippet string }

// clauses are the words that the manual describes only as parts of other keywords.
var clauses = []schema.Keyword{
	{Name: "else if", Usage: "else if CONDITION { }", Doc: "Tries a further condition."},
	{Name: "in", Usage: "forEach NAME in LIST", Doc: "Names the list to go through."},
	{Name: "where", Usage: "where CONDITION", Doc: "Runs the block only for the items that pass."},
	{Name: "max", Usage: "max NUMBER", Doc: "Stops once so many items have run."},
}

// keywordDocs gives the usage and the doc of each keyword, by its name.
var keywordDocs = sync.OnceValue(func() map[string]schema.Keyword {
	docs := map[string]schema.Keyword{}
	for _, k := range append(schema.Keywords(), clauses...) {
		docs[k.Name] = k
	}
	return docs
})

var definitionKeywords = []keyword{
	{"sequence", "sequence ${1:name} {\n\t$0\n}"},
	{"helper", "helper ${1:name} {\n\t$0\n}"},
}

var declarationKeywords = []keyword{
	{"description", `description "$1"`},
	{"outcome", `outcome "$1"`},
	{"start", `start "$1"`},
	{"tags", "tags $1"},
	{"param", "param ${1:name}"},
	{"secret", `secret ${1:name} = env("$2")`},
	{"examples", "examples [\n\t{$1}\n]"},
	{"browser", "browser ${1:name}"},
	{"given", "given $1"},
	{"socket", `socket "$1"`},
	{"meta", "meta {$1}"},
}

var stepKeywords = []keyword{
	{"expect", "expect $1"},
	{"let", "let ${1:name} = $2"},
	{"run", "run $1"},
	ifKeyword,
	{"forEach", "forEach ${1:item} in $2 {\n\t$0\n}"},
	{"on", "on $1 {\n\t$0\n}"},
	{"wait until", "wait until $1"},
}

var (
	ifKeyword       = keyword{"if", "if $1 {\n\t$0\n}"}
	teardownKeyword = keyword{"teardown", "teardown {\n\t$0\n}"}

	elseKeywords = []keyword{
		{"else", "else {\n\t$0\n}"},
		{"else if", "else if $1 {\n\t$0\n}"},
	}

	operatorKeywords = []keyword{
		{"is", "is "},
		{"contains", "contains "},
		{"matches", "matches /$1/"},
		{"and", "and "},
		{"or", "or "},
	}

	loopKeywords = []keyword{
		{"where", "where "},
		{"max", "max "},
	}

	inKeyword  = keyword{"in", "in "}
	jsKeyword  = keyword{"js", "js`$1`"}
	notKeyword = keyword{"not", "not "}
	ofKeyword  = keyword{"of", "of "}
)

var browserOptions = slices.Concat(schema.BrowserOptions, schema.Params{
	{Name: "given", Type: schema.String, Doc: "A sequence whose cookies and storage it starts from."},
})

var anyOptions = slices.Concat(schema.StepOptions, schema.ExpectOptions, schema.ForEachOptions)
