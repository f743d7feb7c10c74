package chromerecorder

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"seq/lang/convert/internal/irbuild"
	"seq/lang/diag"
	"seq/lang/ir"
)

// waitForElement becomes an expectation. As in the Recorder's player, it is about the matches of the first
// selector that has any, shown or not, and `visible: false` asks for the opposite of the whole condition.
func (w *writer) waitForElement(s step) ([]ir.Step, error) {
	choices := w.choices(s)
	if len(choices) == 0 {
		return nil, errNoSelector
	}
	operator, count := cmp.Or(s.Operator, ">="), 1.0
	if s.Count != nil {
		count = *s.Count
	}
	if !slices.Contains([]string{">=", "==", "<="}, operator) {
		return nil, fmt.Errorf("there is no operator %s", diag.Quote(operator))
	}
	anyMatch, hasDetails := operator == ">=" && count == 1, len(s.Attributes)+len(s.Properties) > 0
	negated := s.Visible != nil && !*s.Visible
	if anyMatch && !hasDetails {
		return one(&ir.Expect{StepInfo: w.timed(s), Condition: presence(choices, negated)})
	}
	var condition ir.Expr
	for _, each := range slices.Backward(choices) {
		present := irbuild.Is(each.target, "present")
		holds := irbuild.Binary(irbuild.Read("count", each.target), operator, literal(count))
		if anyMatch {
			holds = present
		} else if condition != nil && (operator == "<=" || count == 0) {
			holds = irbuild.Join("and", present, holds)
		}
		details, err := details(s, each.target, operator == "==" && count == 1)
		if err != nil {
			return nil, err
		}
		holds = irbuild.Join("and", append([]ir.Expr{holds}, details...)...)
		if condition != nil {
			holds = irbuild.Join("or", holds, irbuild.Join("and", irbuild.Negate(present), condition))
		}
		condition = holds
	}
	if negated {
		condition = irbuild.Negate(condition)
	}
	return one(&ir.Expect{StepInfo: w.timed(s), Condition: condition})
}

// presence says that some selector has a match or, if negated, that none has.
func presence(choices []choice, negated bool) ir.Expr {
	state, op := "present", "or"
	if negated {
		state, op = "absent", "and"
	}
	var tests []ir.Expr
	for _, each := range choices {
		tests = append(tests, irbuild.Is(each.target, state))
	}
	return irbuild.Join(op, tests...)
}

// details gives the tests of a step's attributes and properties, which must hold of every match. With single, there is just one.
func details(s step, target ir.Expr, single bool) ([]ir.Expr, error) {
	locator := target
	if _, plain := ir.Text(target); plain {
		locator = irbuild.Apply(nil, "css", target)
	}
	element := locator
	if !single {
		element = irbuild.Apply(locator, "nth", &ir.Field{X: &ir.Var{Name: "found"}, Name: ir.Name{Text: "index"}})
	}
	var tests []ir.Expr
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		switch value := s.Attributes[name].(type) {
		case string, nil:
			tests = append(tests, irbuild.Binary(irbuild.Read("attr", element, literal(name)), "==", literal(value)))
		default:
			return nil, fmt.Errorf("the value of its attribute %s is no text", diag.Quote(name))
		}
	}
	if len(s.Properties) > 0 {
		code := "((e) => " + strings.Join(propertyTests("e", s.Properties), " && ") + ")("
		if !ir.FitsJS(code) {
			return nil, errors.New("its properties cannot stand in a js`…` literal")
		}
		tests = append(tests, &ir.JS{Parts: []ir.Part{{Text: code}, {Hole: element}, {Text: ")"}}})
	}
	if single || len(tests) == 0 {
		return tests, nil
	}
	each := &ir.Comprehension{Value: irbuild.Join("and", tests...), Item: ir.Name{Text: "found"}, List: irbuild.Apply(nil, "all", target)}
	return []ir.Expr{irbuild.Apply(nil, "every", each)}, nil
}

// propertyTests compares each leaf of the wanted properties, since those that they leave out do not matter.
func propertyTests(path string, want map[string]any) []string {
	tests := []string{}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		inner := path + "?.[" + jsValue(name) + "]"
		switch value := want[name].(type) {
		case map[string]any:
			tests = append(append(tests, inner+" != null"), propertyTests(inner, value)...)
		case []any:
			items := map[string]any{}
			for i, item := range value {
				items[fmt.Sprint(i)] = item
			}
			tests = append(append(tests, inner+" != null"), propertyTests(inner, items)...)
		default:
			tests = append(tests, inner+" === "+jsValue(value))
		}
	}
	return tests
}
