package input

import (
	"context"
	"errors"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func fillFormTool() interp.Tool {
	return interp.Tool{Name: "fillForm", Doc: "Sets several fields.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(fillForm), schema.Action{
			Verbs: tool.Verb("fillForm", "fields"), Result: interp.ResultOf[filledForm](),
			Doc:     "Sets fields of any kind in order, in any frames. All are tried, and the step fails unless all hold their value.",
			Example: `fillForm [{target: label("Name"), value: "Ada"}, {target: checkbox("Gift wrap"), value: true}]`,
		}),
	}}
}

type formArgs struct {
	Fields []formEntry `is:"required" doc:"What to set."`
	errorArgs
}

type formEntry struct {
	Target locator.Locator `is:"required" doc:"The field."`
	Value  formValue       `is:"required" doc:"A text, the options to choose, or true or false for a tick."`
}

type formValue struct{ Value value.Value }

func (formValue) Type() *schema.Type {
	return schema.Strings.Or(schema.KindNumber | schema.KindBoolean)
}

type filledForm struct {
	Filled int         `json:"filled"`
	Fields []formField `json:"fields"`
}

type formField struct {
	Target string `json:"target"`
	Kind   string `json:"kind" enum:"text select tick" doc:"How it was set."`
}

func fillForm(ctx context.Context, call *interp.Call, tab *page.Tab, args formArgs) (interp.Answer, error) {
	entries := args.Fields
	if len(entries) == 0 {
		return interp.Done(fault.New(fault.BadArgs, "`fields` is empty"))
	}
	var filled []formField
	var results []string
	var first *fault.Error
	timeout := call.TargetTimeout()
	for _, entry := range entries {
		target := page.Target{Locator: entry.Target, Timeout: timeout}
		kind, err := args.setField(ctx, step{call, tab, target}, entry.Value.Value)
		if err == nil {
			filled = append(filled, formField{target.Locator.String(), kind})
			results = append(results, target.Locator.String()+": filled")
			continue
		}
		failure, ok := errors.AsType[*fault.Error](err)
		if !ok || tab.Err() != nil || failure.Code == fault.Cancelled {
			return interp.Done(err)
		}
		results = append(results, target.Locator.String()+": "+failure.Error())
		if first == nil {
			// The form has had its time to appear, and the other fields must fit in what is left of the step's.
			first, timeout = failure, timeout/10
		}
	}
	if first != nil {
		failure := fault.New(first.Code, "filled %d of %d fields", len(filled), len(entries)).
			WithFound(results...).WithNext("%s", first.Next)
		failure.MayHaveActed = len(filled) > 0 || first.MayHaveActed
		return interp.Done(failure)
	}
	return interp.Gives(filledForm{len(filled), filled}, nil)
}

// setField waits for a field, and sets it in the way that its kind takes.
func (args formArgs) setField(ctx context.Context, s step, v value.Value) (kind string, err error) {
	call, tab, target := s.call, s.tab, s.target
	err = call.Retry(ctx, interp.Retry{Timeout: target.Timeout, Look: func(ctx context.Context, _ interp.Page) error {
		return callOn(ctx, tab, target.Locator, "fieldKindOf", &kind)
	}})
	if err != nil {
		return "", err
	}
	items, isList := v.([]value.Value)
	if !isList {
		items = []value.Value{v}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = value.Text(item)
	}
	text := strings.Join(texts, "")
	options := fieldOptions(call, text, true)
	var outcome page.Outcome
	switch {
	case kind == "select":
		outcome, err = tab.Input.Select(ctx, target, texts, options)
	case isList:
		err = fault.New(fault.BadArgs, "only a list of options takes several values")
	case kind == "text":
		outcome, err = tab.Input.Fill(ctx, target, text, options)
	case slices.Contains([]string{"true", "false"}, text):
		outcome, err = tab.Input.SetChecked(ctx, target, text == "true", options)
	default:
		err = fault.New(fault.BadArgs, "a checkbox or a radio button takes true or false, not %s", value.Show(v))
	}
	call.WarnIfSeveral(target.Locator, outcome.Matches)
	if err == nil {
		err = args.judge(call, outcome.Effects)
	}
	return kind, err
}
