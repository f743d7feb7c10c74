package stdlib

import (
	"context"
	"math"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
)

// Dialog answers the browser's own dialogs.
func (library) Dialog() interp.Tool {
	dialog := schema.Record(
		field("type", schema.Enum("alert", "confirm", "prompt", "beforeunload"), ""),
		field("message", schema.String, "What it asked."))
	return interp.Tool{Name: "dialog", Doc: "Answers an alert, a confirm, a prompt or a question on leaving.", Actions: []interp.Action{
		{Run: answerDialog(true), Action: schema.Action{
			Name: "accept", Verbs: verb("acceptDialog", "text"), Result: dialog,
			Doc: "Accepts the dialog that an earlier step opened.", Example: `acceptDialog "Ledger"`,
			Params: schema.Params{may("text", schema.String, "The answer to a prompt; its default if not given.")},
		}},
		{Run: answerDialog(false), Action: schema.Action{
			Name: "dismiss", Verbs: verb("dismissDialog"), Result: dialog,
			Doc: "Dismisses the dialog that an earlier step opened.", Example: `dismissDialog`,
		}},
		{Run: onTab(answerDialogs), Action: schema.Action{
			Name: "answerAll", Verbs: verb("answerDialogs", "answer"),
			Doc:     "Answers the page's dialogs as they open, from now on. Unlike acceptDialog, it does not check that any does.",
			Example: "answerDialogs \"accept\"\nclick button(\"Delete\")",
			Params: schema.Params{
				need("answer", schema.Enum("accept", "dismiss"), "What to do with each."),
				may("text", schema.String, "The answer to a prompt; its default if not given."),
				may("times", schema.Number, "For how many dialogs; without it, for all."),
			},
		}},
		{Run: onTab(answeredDialogs), Action: schema.Action{
			Name: "answered", Effect: schema.Looks, Settles: true, Result: schema.ListOf(dialog),
			Doc:     "Lists the dialogs that answerDialogs has answered, oldest first.",
			Example: "answerDialogs \"accept\"\nclick button(\"Delete\")\nlet asked = dialog.answered\nexpect len(asked) == 1",
		}},
	}}
}

func answeredDialogs(_ context.Context, _ *interp.Call, tab *page.Tab) (interp.Answer, error) {
	return interp.Gives(tab.AnsweredDialogs(), nil)
}

func answerDialogs(_ context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	if err := inRange(call, "times", 1, math.MaxInt32); err != nil {
		return interp.Done(err)
	}
	answer := page.StandingAnswer{Accept: call.Args.String("answer") == "accept", Times: call.Args.Int("times")}
	if call.Args.Has("text") {
		answer.Text = new(call.Args.String("text"))
	}
	tab.AnswerDialogs(answer)
	return interp.Done(nil)
}

func answerDialog(accept bool) interp.Behaviour {
	return onTab(func(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
		patient, cancel := context.WithTimeout(ctx, call.Patience())
		defer cancel()
		if err := tab.AwaitDialog(patient); err != nil {
			return interp.Done(err)
		}
		var text *string
		if call.Args.Has("text") {
			text = new(call.Args.String("text"))
		}
		return interp.Gives(tab.AnswerDialog(ctx, accept, text))
	})
}
