package assist

import (
	"maps"
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// Prompt completes steps that are typed one at a time, as in a debugger. Only Registry must be set.
type Prompt struct {
	Registry *schema.Registry
	// Variables holds the types of the variables that are set. TypeOfValue gives the type of plain data.
	Variables map[string]*schema.Type
	// Sequences are those that `run` can call, and Pages the names of open browsers and tabs.
	Sequences []*ir.Sequence
	Pages     []string
}

// Complete returns the completions that go on from the text before offset, the likeliest first.
// Each one's Text takes the place of line[start:offset].
func (p Prompt) Complete(line string, offset int) (start int, completions []Completion) {
	line = line[:min(max(offset, 0), len(line))]
	c := &completer{registry: p.Registry, text: line, caret: syntax.CaretAt(line, offset)}
	c.caret.Depth++
	c.resolver, c.file = ir.OwnFile{}, &ir.File{}
	c.definitions = func() []*ir.Definition { return nil }
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(p.Variables))) {
		if t := p.Variables[name]; t != nil {
			c.variables = append(c.variables, variable{name, t})
		} else {
			c.variables = append(c.variables, variable{name, schema.Any})
		}
	}
	named := map[string]*ir.Sequence{}
	for _, sequence := range p.Sequences {
		named[sequence.Name.Text] = sequence
	}
	c.resolve = func(name string) *ir.Sequence { return named[name] }
	c.sequences = func() []string { return slices.Sorted(maps.Keys(named)) }
	c.pages = func() []string { return p.Pages }
	c.tags = func() []string { return nil }
	word, all := c.complete()
	typed := strings.ToLower(line[word.Start:])
	return word.Start, slices.DeleteFunc(all, func(item Completion) bool {
		return !strings.HasPrefix(strings.ToLower(item.Label), typed)
	})
}

// TypeOfValue returns the type of plain data as encoding/json reads it, with the fields of its objects.
// Anything else is of any type.
func TypeOfValue(value any) *schema.Type {
	switch value := value.(type) {
	case string, float64, bool:
		return (&ir.Literal{Value: value}).Type()
	case []any:
		if len(value) == 0 {
			return schema.List
		}
		return schema.ListOf(TypeOfValue(value[0]))
	case map[string]any:
		record := schema.Record()
		for _, name := range slices.Sorted(maps.Keys(value)) {
			record.Fields = append(record.Fields, schema.Field{Name: name, Type: TypeOfValue(value[name])})
		}
		return record
	}
	return schema.Any
}
