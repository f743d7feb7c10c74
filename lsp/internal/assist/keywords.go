package assist

import (
	"slices"
	"sync"

	"seq/lang/schema"
)

// clauses are the words that the manual describes only as parts of other keywords.
var clauses = []schema.Keyword{
	{Name: "else if", Usage: "else if CONDITION { }", Snippet: "else if $1 {\n\t$0\n}", Doc: "Tries a further condition."},
	{Name: "in", Usage: "in LIST", Snippet: "in ", Doc: "Names the list to go through."},
	{Name: "where", Usage: "where CONDITION", Snippet: "where ", Doc: "Takes only the items that pass."},
	{Name: "max", Usage: "max NUMBER", Snippet: "max ", Doc: "Stops after so many rounds."},
}

// keywordsByName holds every word of the grammar itself.
var keywordsByName = sync.OnceValue(func() map[string]schema.Keyword {
	byName := map[string]schema.Keyword{}
	for _, k := range append(schema.Keywords(), clauses...) {
		byName[k.Name] = k
	}
	return byName
})

// keywordsOfKind lists them by name, but for the exceptions.
func keywordsOfKind(kind schema.KeywordKind, except ...string) []string {
	var names []string
	for _, k := range schema.Keywords() {
		if k.Kind == kind && !slices.Contains(except, k.Name) {
			names = append(names, k.Name)
		}
	}
	return names
}

var browserOptions = slices.Concat(schema.BrowserOptions, schema.Params{
	{Name: "given", Type: schema.String, Doc: "A sequence whose cookies and storage it starts from."},
})

var anyOptions = slices.Concat(schema.StepOptions, schema.ExpectOptions, schema.ForEachOptions)
