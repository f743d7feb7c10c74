package chromerecorder

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/syntax"
)

// waitForElement becomes an expectation. As in the Recorder, it counts matches whether or not they
// are shown, and `visible: false` asks for the opposite of the whole condition.
func (w *writer) waitForElement(s step) ([]string, error) {
	target, err := w.target(s, toCount)
	if err != nil {
		return nil, err
	}
	operator, count := cmp.Or(s.Operator, ">="), 1.0
	if s.Count != nil {
		count = *s.Count
	}
	if !slices.Contains([]string{">=", "==", "<="}, operator) {
		return nil, fmt.Errorf("there is no operator %s", diag.Quote(operator))
	}
	details, err := details(s, target, count == 1 && operator != "<=")
	if err != nil {
		return nil, err
	}
	tests := append([]string{"count of " + target + " " + operator + " " + number(count)}, details...)
	anyMatch, negated := operator == ">=" && count == 1, s.Visible != nil && !*s.Visible
	if anyMatch {
		tests[0] = target + " is present"
	}
	condition := strings.Join(tests, " and ")
	switch {
	case negated && anyMatch && len(details) == 0:
		condition = target + " is absent"
	case negated:
		condition = "not (" + condition + ")"
	}
	return []string{"expect " + condition + w.timeout(s)}, nil
}

// details gives the tests of a step's attributes and properties: reads of the one element if that is possible, else JavaScript.
func details(s step, target string, single bool) ([]string, error) {
	var reads, scripts []string
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		if text, ok := s.Attributes[name].(string); ok {
			reads = append(reads, "attr("+syntax.Quote(name)+") of "+target+" == "+syntax.Quote(text))
		}
		scripts = append(scripts, "e.getAttribute("+jsValue(name)+") === "+jsValue(s.Attributes[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if read := propertyRead(target, name, s.Properties[name]); read != "" {
			reads = append(reads, read)
		}
	}
	if single && len(reads) == len(s.Attributes)+len(s.Properties) || len(s.Attributes)+len(s.Properties) == 0 {
		return reads, nil
	}
	css, ok := plainCSS(s)
	code := "[...document.querySelectorAll(" + jsValue(css) + ")].every((e) => " + strings.Join(append(scripts, propertyTests("e", s.Properties)...), " && ") + ")"
	if !ok || !strings.HasPrefix(script(code), "js") {
		return nil, errors.New("these properties can only be tested through a CSS selector in the top document")
	}
	return []string{script(code) + " == true"}, nil
}

// propertyRead gives the test of a property that the language can read, or "".
func propertyRead(target, name string, want any) string {
	switch want := want.(type) {
	case string:
		if read := map[string]string{"value": "value", "textContent": "text", "innerText": "text", "outerHTML": "html"}[name]; read != "" {
			return read + " of " + target + " == " + syntax.Quote(want)
		}
	case bool:
		if name == "checked" || name == "disabled" {
			return target + map[bool]string{true: " is ", false: " is not "}[want] + name
		}
	}
	return ""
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
