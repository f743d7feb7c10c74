package stdlib

import (
	"context"
	"errors"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
)

// FillForm sets several fields.
func (library) FillForm() interp.Tool {
	entry := schema.Record(field("target", schema.Target, "The field."),
		field("value", schema.Strings.Or(schema.KindNumber|schema.KindBoolean), "A text, the options to choose, or true or false for a tick."))
	return interp.Tool{Name: "fillForm", Doc: "Sets several fields.", Actions: []interp.Action{{Action: schema.Action{
		Verbs:   verb("fillForm", "fields"),
		Doc:     "Sets fields of any kind in order, in any frames. All are tried, and the step fails unless all hold their value.",
		Example: `fillForm [{target: label("Name"), value: "Ada"}, {target: checkbox("Gift wrap"), value: true}]`,
		Params:  schema.Params{need("fields", schema.ListOf(entry), "What to set."), allowErrorsParam},
		Result: schema.Record(field("filled", schema.Number, ""), field("fields", schema.ListOf(schema.Record(
			field("target", schema.String, ""), field("kind", schema.Enum("text", "select", "tick"), "How it was set."))), "")),
	}, Run: onTab(fillForm)}}}
}

type formField struct {
	Target string `json:"target"`
	Kind   string `json:"kind"`
}

func fillForm(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	entries := call.Args.List("fields")
	if len(entries) == 0 {
		return interp.Done(fault.New(fault.BadArgs, "`fields` is empty"))
	}
	var filled []formField
	var results []string
	var first *fault.Error
	patience := call.Patience()
	for _, item := range entries {
		entry, _ := item.(*value.Object)
		target := page.Target{Locator: value.Target(entry.Get("target")), Patience: patience}
		kind, err := setFormField(ctx, call, tab, target, entry.Get("value"))
		if err == nil {
			filled, results = append(filled, formField{target.Locator.String(), kind}), append(results, target.Locator.String()+": filled")
			continue
		}
		failure, ok := errors.AsType[*fault.Error](err)
		if !ok || tab.Err() != nil || failure.Code == fault.Cancelled {
			return interp.Done(err)
		}
		if results = append(results, target.Locator.String()+": "+failure.Error()); first == nil {
			// The form has had its time to appear, and the other fields must fit in what is left of the step's.
			first, patience = failure, patience/10
		}
	}
	if first != nil {
		failure := fault.New(first.Code, "filled %d of %d fields", len(filled), len(entries)).WithFound(results...).WithNext("%s", first.Next)
		failure.MayHaveActed = len(filled) > 0 || first.MayHaveActed
		return interp.Done(failure)
	}
	return interp.Gives(map[string]any{"filled": len(filled), "fields": filled}, nil)
}

// setFormField waits for a field, and sets it in the way that its kind takes.
func setFormField(ctx context.Context, call *interp.Call, tab *page.Tab, target page.Target, v value.Value) (kind string, err error) {
	err = call.Retry(ctx, interp.Retry{Patience: target.Patience, Look: func(ctx context.Context, _ interp.Page) error {
		return tab.Inspect(ctx, func(top page.Document) error {
			element, err := top.Find(ctx, target.Locator)
			if err != nil {
				return err
			}
			return element.Call(ctx, toolsScript, "fieldKindOf", &kind)
		})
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
	options := page.FieldOptions{Secret: call.Mask(text) != text, OnPassword: func() { call.KeepPassword(text) }}
	var outcome page.Outcome
	switch {
	case kind == "select":
		outcome, err = tab.Select(ctx, target, texts, options)
	case isList:
		err = fault.New(fault.BadArgs, "only a list of options takes several values")
	case kind == "text":
		outcome, err = tab.Fill(ctx, target, text, options)
	case slices.Contains([]string{"true", "false"}, text):
		outcome, err = tab.SetChecked(ctx, target, text == "true", options)
	default:
		err = fault.New(fault.BadArgs, "a checkbox or a radio button takes true or false, not %s", value.Show(v))
	}
	call.WarnIfSeveral(target.Locator, outcome.Matches)
	if err == nil {
		err = judgeAftermath(call, outcome.Aftermath)
	}
	return kind, err
}
