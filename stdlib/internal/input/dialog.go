package input

import (
	"context"
	"strings"

	"seq/interp"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func dialogTool() interp.Tool {
	return interp.Tool{Name: "dialog", Doc: "Answers an alert, a confirm, a prompt or a question on leaving.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(acceptDialog), schema.Action{
			Name: "accept", Verbs: tool.Verb("acceptDialog", "text"), Result: dialogType,
			Doc:     "Accepts the dialog that an earlier step opened.",
			Example: `acceptDialog "Ledger"`,
		}),
		interp.NewAction(tool.OnTab(dismissDialog), schema.Action{
			Name: "dismiss", Verbs: tool.Verb("dismissDialog"), Result: dialogType,
			Doc:     "Dismisses the dialog that an earlier step opened.",
			Example: "dismissDialog",
		}),
		interp.NewAction(tool.OnTab(answerDialogs), schema.Action{
			Name: "answerAll", Verbs: tool.Verb("answerDialogs", "answer"),
			Doc:     "Answers the page's dialogs as they open, from now on. Unlike acceptDialog, it does not check that any does.",
			Example: "answerDialogs \"accept\"\nclick button(\"Delete\")",
		}),
		interp.NewAction(tool.OnTab(answeredDialogs), schema.Action{
			Name: "answered", Effect: schema.Looks, Settles: true, Result: schema.ListOf(dialogType),
			Doc:     "Lists the dialogs that answerDialogs has answered, oldest first.",
			Example: "answerDialogs \"accept\"\nclick button(\"Delete\")\nlet asked = dialog.answered\nexpect len(asked) == 1",
		}),
	}}
}

var dialogType = schema.Record(
	tool.Field("type", schema.Enum("alert", "confirm", "prompt", "beforeunload"), ""),
	tool.Field("message", schema.String, "What it asked."),
)

type promptArgs struct {
	Text *string `doc:"The answer to a prompt; its default if not given."`
}

func acceptDialog(ctx context.Context, call *interp.Call, tab *page.Tab, args promptArgs) (interp.Answer, error) {
	return answerDialog(ctx, call, tab, true, args.Text)
}

func dismissDialog(ctx context.Context, call *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	return answerDialog(ctx, call, tab, false, nil)
}

func answerDialog(ctx context.Context, call *interp.Call, tab *page.Tab, accept bool, text *string) (interp.Answer, error) {
	bounded, cancel := context.WithTimeout(ctx, call.TargetTimeout())
	defer cancel()
	if err := tab.Dialogs.Await(bounded); err != nil {
		return interp.Done(err)
	}
	return interp.Gives(tab.Dialogs.Answer(ctx, accept, text))
}

// wording is a part of a text, or a regex. Its Value is nil if it was not given.
type wording struct{ Value value.Value }

func (wording) Type() *schema.Type { return schema.Pattern }

type answerAllArgs struct {
	Answer string `is:"required" enum:"accept dismiss hold" doc:"What to do with each; [hold] keeps it for acceptDialog or dismissDialog."`
	promptArgs
	Times int `min:"1" max:"2147483647" doc:"For how many dialogs; without it, for all."`

	Type    string  `enum:"alert confirm prompt beforeunload" doc:"Only for dialogs of this type."`
	Message wording `doc:"Only for those whose text has this. An answer with it or [type] goes ahead of those without."`
}

func answerDialogs(_ context.Context, _ *interp.Call, tab *page.Tab, args answerAllArgs) (interp.Answer, error) {
	answer := page.StandingAnswer{Accept: args.Answer == "accept", Hold: args.Answer == "hold", Text: args.Text, Times: args.Times}
	if args.Type != "" || args.Message.Value != nil {
		wanted, _ := args.Message.Value.(value.Regex)
		part, _ := args.Message.Value.(string)
		pattern, err := tool.Regex(wanted.Pattern, wanted.Flags)
		if err != nil {
			return interp.Done(err)
		}
		answer.IsFor = func(dialog page.Dialog) bool {
			matches, err := pattern.Matches(dialog.Message)
			return err == nil && matches && strings.Contains(dialog.Message, part) && (args.Type == "" || args.Type == dialog.Type)
		}
	}
	tab.Dialogs.AddAnswer(answer)
	return interp.Done(nil)
}

func answeredDialogs(_ context.Context, _ *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	return interp.Gives(tab.Dialogs.Answered(), nil)
}
