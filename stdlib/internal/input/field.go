package input

import (
	"context"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func fieldActions() []interp.Action {
	return []interp.Action{
		interp.NewAction(acting(typeText), schema.Action{
			Name: "type", Verbs: tool.Verb("type", "selector", "text"),
			Doc:     "Types into a field key by key, replacing its content. With only `text:`, types at the focus and replaces nothing.",
			Example: `type label("Search"), "lamp"`,
		}),
		interp.NewAction(acting(fill), schema.Action{
			Name: "fill", Verbs: tool.Verb("fill", "selector", "text"),
			Doc:     "Replaces a field's content in one insertion, also a date's or an editor's. With only `text:`, inserts at the focus.",
			Example: `fill label("Email"), "ada@example.com"`,
		}),
		interp.NewAction(acting(clearField), schema.Action{
			Name: "clear", Verbs: tool.Verb("clear", "selector"),
			Doc:     "Empties a field.",
			Example: `clear label("Search")`,
		}),
		interp.NewAction(acting(selectOptions), schema.Action{
			Name: "select", Verbs: tool.Verb("select", "selector", "option"),
			Doc:     "Chooses options of a list.",
			Example: `select label("Delivery"), "Express"`,
		}),
		interp.NewAction(setChecked(true), schema.Action{
			Name: "check", Verbs: tool.Verb("check", "selector"),
			Doc:     "Turns a checkbox, a radio button or a switch on.",
			Example: `check label("Gift wrap")`,
		}),
		interp.NewAction(setChecked(false), schema.Action{
			Name: "uncheck", Verbs: tool.Verb("uncheck", "selector"),
			Doc:     "Turns a checkbox or a switch off.",
			Example: `uncheck label("Gift wrap")`,
		}),
		interp.NewAction(acting(upload), schema.Action{
			Name: "upload", Verbs: tool.Verb("upload", "selector", "files"),
			Doc:     "Gives files to a file input, to the chooser that a button opens, or to a drop zone.",
			Example: `upload label("Photo"), "photo.png"`,
		}),
	}
}

type textArgs struct {
	Text string `is:"required" doc:"What the field is to hold."`
}

type verifyArgs struct {
	Verify bool `default:"true" doc:"Read the field afterwards. Turn it off for one that rewrites its text."`
}

// fieldOptions are those for entering a text, which may be a secret or become one.
func fieldOptions(call *interp.Call, text string, verify bool) page.FieldOptions {
	return page.FieldOptions{Unverified: !verify, Secret: call.Mask(text) != text, OnPassword: func() { call.KeepPassword(text) }}
}

type typeArgs struct {
	optionalElementArgs
	textArgs
	Append bool          `doc:"Keep the content, and type at its end."`
	Delay  time.Duration `doc:"The pause between keys."`
	verifyArgs
	Compose bool `is:"chromium" doc:"Enter the text as an input method does: as a draft, which is then committed."`
	modalArgs
	errorArgs
}

func typeText(ctx context.Context, s step, args typeArgs) (page.Outcome, error) {
	if err := args.uncover(ctx, s, args.Selector); err != nil {
		return page.Outcome{}, err
	}
	options := fieldOptions(s.call, args.Text, args.Verify)
	options.Append, options.Delay, options.Compose = args.Append, args.Delay, args.Compose
	return s.tab.Input.Type(ctx, s.target, args.Text, options)
}

type fillArgs struct {
	optionalElementArgs
	textArgs
	verifyArgs
	errorArgs
}

func fill(ctx context.Context, s step, args fillArgs) (page.Outcome, error) {
	return s.tab.Input.Fill(ctx, s.target, args.Text, fieldOptions(s.call, args.Text, args.Verify))
}

type fieldArgs struct {
	elementArgs
	verifyArgs
	errorArgs
}

func clearField(ctx context.Context, s step, args fieldArgs) (page.Outcome, error) {
	return s.tab.Input.Fill(ctx, s.target, "", fieldOptions(s.call, "", args.Verify))
}

func setChecked(checked bool) tool.Behaviour[fieldArgs] {
	return acting(func(ctx context.Context, s step, args fieldArgs) (page.Outcome, error) {
		return s.tab.Input.SetChecked(ctx, s.target, checked, fieldOptions(s.call, "", args.Verify))
	})
}

// texts is one text or a list of them.
type texts []string

func (texts) Type() *schema.Type { return schema.Strings }

type selectArgs struct {
	elementArgs
	Option texts  `is:"required" doc:"The label or value of each option."`
	By     string `enum:"label value index" doc:"What alone names an option. An index counts from 0."`
	verifyArgs
	errorArgs
}

func selectOptions(ctx context.Context, s step, args selectArgs) (page.Outcome, error) {
	options := fieldOptions(s.call, strings.Join(args.Option, ""), args.Verify)
	options.By = args.By
	return s.tab.Input.Select(ctx, s.target, args.Option, options)
}

type uploadArgs struct {
	elementArgs
	Files texts `is:"required file" doc:"Paths, from the sequence's folder."`
	errorArgs
}

func upload(ctx context.Context, s step, args uploadArgs) (page.Outcome, error) {
	var paths []string
	for _, path := range args.Files {
		paths = append(paths, s.call.Path(path))
	}
	return s.tab.Input.Upload(ctx, s.target, paths)
}
