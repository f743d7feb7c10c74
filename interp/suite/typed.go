package suite

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"seq/lang/ir"
)

var notAlphanumeric = regexp.MustCompile(`[^a-zA-Z0-9]`)

// TypedText is a top-level `type` step, whose text a variable may replace.
type TypedText struct {
	// Keys name it among a run's variables, as var_INDEX_SELECTOR: with the selector made plain, and as it is.
	Keys  []string
	Call  *ir.Call
	index int
}

// TypedTexts lists the steps of a sequence whose text a variable may replace.
func TypedTexts(sequence *ir.Sequence) []TypedText {
	var found []TypedText
	for i, step := range sequence.Steps {
		if on, ok := step.(*ir.On); ok && len(on.Body) == 1 {
			step = on.Body[0]
		}
		call, ok := step.(*ir.Call)
		if !ok || call.Verb == nil || call.Verb.Action.FullName() != "input.type" {
			continue
		}
		selector, _ := ir.Text(call.Args.Get("selector"))
		prefix, selector := "var_"+strconv.Itoa(i)+"_", cmp.Or(selector, "text")
		found = append(found, TypedText{[]string{prefix + notAlphanumeric.ReplaceAllString(selector, "_"), prefix + selector}, call, i})
	}
	return found
}

// retypeRecordedText applies the keys for typed text, and returns those that exist.
func (c *Case) retypeRecordedText(given map[string]string) (keys []string) {
	for _, typed := range TypedTexts(c.Sequence) {
		keys = append(keys, typed.Keys...)
		for _, key := range typed.Keys {
			text, ok := given[key]
			if !ok {
				continue
			}
			step := withText(typed.Call, text)
			if on, isOn := c.Sequence.Steps[typed.index].(*ir.On); isOn {
				step = &ir.On{StepInfo: on.StepInfo, Page: on.Page, Body: []ir.Step{step}}
			}
			c.Sequence = new(*c.Sequence)
			c.Sequence.Steps = slices.Clone(c.Sequence.Steps)
			c.Sequence.Steps[typed.index] = step
		}
	}
	return keys
}

func withText(call *ir.Call, text string) ir.Step {
	retyped := *call
	retyped.Args = slices.Clone(call.Args)
	for i, arg := range retyped.Args {
		if arg.Name.Text == "text" {
			retyped.Args[i].Value = &ir.Literal{At: ir.At{Span: arg.Value.Where()}, Value: text}
		}
	}
	return &retyped
}
