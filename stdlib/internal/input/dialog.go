package input

import (
	"context"

	"seq/interp"
	"seq/interp/page"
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

type answerAllArgs struct {
	Answer string `is:"required" enum:"accept dismiss hold" doc:"What to do with each; [hold] keeps it for acceptDialog or dismissDialog."`
	promptArgs
	Times int `min:"1" max:"2147483647" doc:"For how many dialogs; without it, for all."`
}

func answerDialogs(_ context.Context, _ *interp.Call, tab *page.Tab, args answerAllArgs) (interp.Answer, error) {
	tab.Dialogs.AddAnswer(page.StandingAnswer{
		Accept: args.Answer == "accept", Hold: args.Answer == "hold", Text: args.Text, Times: args.Times,
	})
	return interp.Done(nil)
}

func answeredDialogs(_ context.Context, _ *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	return interp.Gives(tab.Dialogs.Answered(), nil)
}
