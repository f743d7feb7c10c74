package devharness_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/lang/convert/devharness"
	"seq/lang/internal/seqgen"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/stdlib"
)

const seeds = 300

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

// oddValue is any JSON value, with a leaning to strings that look like something.
func oddValue(random *rand.Rand, depth int) any {
	switch n := random.IntN(12); {
	case n == 0 && depth > 0:
		return []any{oddValue(random, depth-1), oddValue(random, depth-1)}[:random.IntN(3)]
	case n == 1 && depth > 0:
		return map[string]any{oddText(random): oddValue(random, depth-1)}
	case n < 5:
		return pick[any](random, nil, true, false, 0, 1, 2, -1.5, 5000, 1e21, 1e-7)
	}
	return oddText(random)
}

func oddText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(3) + random.IntN(2) {
		text.WriteString(pick(random, "#a", "a b", " ", "\n", "\r", `\`, `"`, "'", "`", "{{", "}}", "/", "é\u2028",
			"seq:lenient", "http://x/", "Control+A", "node",
			"{{var:r}}", "{{var:r.body}}", "{{var:r.text}}", "{{var:r.status}}", "{{ var:r['a'].0}}",
			"{{var:url.a b}}", "{{var:a[0]}}", "{{timestamp}}", "{{timestamp-007}}", `^a\s+b$`))
	}
	return text.String()
}

func oddStep(random *rand.Rand) map[string]any {
	step, params := map[string]any{}, map[string]any{}
	sometimes := func(into map[string]any, key string, value any) {
		if random.IntN(4) == 0 {
			into[key] = value
		}
	}
	step["tool"] = pick(random, "conditional", "forEach", "assert", "assert", "wait", "request", "inspect", "", "", "")
	switch step["tool"] {
	case "conditional":
		kind := pick(random, "selector:", "!selector:", "url:", "!url:contains:", "url:matches:", "cookie:", "!localStorage:", "indexedDB:a/", "")
		params["if"], params["then"] = "{{"+kind+oddText(random)+"}}", "x"+oddText(random)
	case "forEach":
		params["in"] = pick(random, oddValue(random, 2), any("{{selectorAll:"+oddText(random)+"}}"))
		params["as"], params["do"] = pick(random, "r", "timestamp", "a b"), "x"
		sometimes(params, "where", oddValue(random, 1))
		sometimes(params, "maxItems", oddValue(random, 1))
	default:
		tool := stdlib.Schemas().Tool(step["tool"].(string))
		if tool == nil {
			tool = pick(random, stdlib.Schemas().Tools()...)
		}
		step["tool"] = tool.Name
		oddParams(random, pick(random, tool.Actions...), params)
		sometimes(params, "saveAs", pick(random, "r", "r", "url", "timestamp", "click", "a b"))
		sometimes(params, "timeout", oddValue(random, 0))
	}
	sometimes(params, "connectionReason", pick(random, "a", "a", oddText(random)))
	for _, key := range []string{"comment", "delay", "note"} {
		sometimes(step, key, oddValue(random, 1))
	}
	if len(params) > 0 {
		step["params"] = params
	}
	return step
}

func oddParams(random *rand.Rand, action *schema.Action, params map[string]any) {
	if action.Name != "" {
		params["action"] = action.Name
	}
	for _, param := range action.Params {
		switch n := random.IntN(8); {
		case n > 3 && !param.Required:
		case param.Type.Enum != nil && n > 0:
			params[param.Name] = pick(random, param.Type.Enum...)
		case param.Default != nil && n > 0:
			params[param.Name] = param.Default
		default:
			params[param.Name] = oddValue(random, 2)
		}
	}
}

func TestLawOneHoldsForOddJSON(t *testing.T) {
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 1))
		file := map[string]any{}
		for _, key := range strings.Fields("id name description expectedOutcome startUrl tags requiredSockets teardown _comment") {
			if value := oddValue(random, 2); random.IntN(2) == 0 && key != "teardown" {
				file[key] = value
			} else if key == "teardown" && value != "" {
				file[key] = []any{oddStep(random)}[:random.IntN(2)]
			}
		}
		commands := []any{}
		for range random.IntN(12) {
			commands = append(commands, oddStep(random))
		}
		file["commands"] = commands
		text, _ := json.Marshal(file)
		lawOne(t, string(text))
	}
}

// respelled undoes the differences that law 2 allows: the order of arguments and definitions,
// `timeoutMs` for
// `timeout`, a string for JavaScript, an empty `meta`, and a destination that goes without saying.
func respelled(file *ir.File) *ir.File {
	byName := func(a, b ir.Arg) int { return strings.Compare(a.Name.Text, b.Name.Text) }
	slices.SortFunc(file.Definitions, func(a, b *ir.Definition) int { return strings.Compare(a.Name.Text, b.Name.Text) })
	for _, s := range file.Sequences {
		if s.Meta != nil && len(s.Meta.Fields) == 0 {
			s.Meta = nil
		}
		for _, browser := range s.Browsers {
			slices.SortFunc(browser.Args, byName)
		}
		for step := range ir.AllSteps(s.Steps, s.Teardown) {
			if call, ok := step.(*ir.Call); ok {
				call.Args, call.Options = slices.Concat(call.Args, call.Options), nil
				call.Args = slices.DeleteFunc(call.Args, func(arg ir.Arg) bool {
					return arg.Name.Text == "destination" && ir.PrintExpr(arg.Value) == `"node"`
				})
				for i, arg := range call.Args {
					if js, ok := arg.Value.(*ir.JS); ok && len(js.Parts) == 1 && js.Parts[0].Hole == nil {
						call.Args[i].Value = &ir.Literal{Value: js.Parts[0].Text}
					}
					if arg.Name.Text == "timeoutMs" && call.Args.Get("timeout") == nil {
						call.Args[i].Name.Text = "timeout"
					}
				}
				slices.SortFunc(call.Args, byName)
			}
			slices.SortFunc(step.Info().Options, byName)
		}
	}
	return file
}

func TestLawTwoHoldsForGeneratedPrograms(t *testing.T) {
	for seed := range uint64(seeds) {
		text := ir.Print(pick(rand.New(rand.NewPCG(seed, 2)), seqgen.Program, seqgen.WildProgram)(seed, stdlib.Schemas()))
		documents, refusals := devharness.Export(parse(t, text).Sequences, ir.OwnFile{}, stdlib.Schemas())
		if len(refusals) > 0 {
			if !strings.Contains(refusals[0].Message, "`meta`") {
				t.Fatalf("seed %d: %v", seed, refusals)
			}
			continue
		}
		back := importAll(t, documents)
		if diff := seqgen.Diff(respelled(parse(t, text)), respelled(parse(t, back)), "Duration", "Positional", "Directives"); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		for i, again := range export(t, back) {
			if diff := cmp.Diff(jsonValue(t, string(documents[i].Text)), jsonValue(t, string(again.Text))); diff != "" {
				t.Fatalf("seed %d: a second export differs: %s", seed, diff)
			}
		}
	}
}
