package page

import (
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

// Dialog is an alert, a confirm, a prompt, or the question on leaving a page (beforeunload).
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`

	defaultAnswer string
}

func (t *Tab) watchDialogs() {
	cdp.On(t.top.Session, func(event proto.PageJavascriptDialogOpening) {
		dialog := &Dialog{Type: string(event.Type), Message: event.Message, defaultAnswer: event.DefaultPrompt}
		if t.answerAtOnce(dialog) {
			return
		}
		t.update(func() { t.dialog, t.halt = dialog, dialog.fault() })
		t.changed.fire()
	})
	cdp.On(t.top.Session, func(event proto.PageJavascriptDialogClosed) {
		t.update(func() { t.closeDialog(t.dialog, event.Result) })
	})
}

// StandingAnswer is an answer that is given to dialogs as they open.
type StandingAnswer struct {
	Accept bool
	// Text answers a prompt; nil gives its default.
	Text *string
	// Times is how many dialogs it is for; 0 means all.
	Times int
}

// standingAnswers is the queue of a tab's standing answers, and answeredDialogs what they have met. t.mu guards both.
type (
	standingAnswers []*StandingAnswer
	answeredDialogs []Dialog
)

// mostAnswered bounds the record of a page that asks without end.
const mostAnswered = 1000

// AnsweredDialogs lists the dialogs that a standing answer has met, oldest first.
func (t *Tab) AnsweredDialogs() (all []Dialog) {
	t.locked(func() { all = append([]Dialog{}, *Noted[answeredDialogs](&t.Notes)...) })
	return all
}

// AnswerDialogs answers the dialogs that open from now on, after those that earlier answers are still for.
// It replaces an earlier answer that is for all.
func (t *Tab) AnswerDialogs(answer StandingAnswer) {
	queue := Noted[standingAnswers](&t.Notes)
	t.locked(func() {
		*queue = append(slices.DeleteFunc(*queue, func(earlier *StandingAnswer) bool { return earlier.Times == 0 }), &answer)
	})
}

// answerAtOnce gives a dialog the standing answer, if there is one. The page then never counts as blocked.
func (t *Tab) answerAtOnce(dialog *Dialog) (answered bool) {
	queue, reply := Noted[standingAnswers](&t.Notes), proto.PageHandleJavaScriptDialog{PromptText: dialog.defaultAnswer}
	t.update(func() {
		if answered = len(*queue) > 0; !answered {
			return
		}
		if met := Noted[answeredDialogs](&t.Notes); len(*met) < mostAnswered {
			*met = append(*met, *dialog)
		}
		answer := (*queue)[0]
		if reply.Accept = answer.Accept; answer.Text != nil {
			reply.PromptText = *answer.Text
		}
		if answer.Times == 1 {
			*queue = (*queue)[1:]
		}
		answer.Times = max(answer.Times-1, 0)
		if dialog.asksToLeave() && !answer.Accept {
			t.main.navigation.pending = false
		}
	})
	if answered {
		t.top.Send(reply)
	}
	return answered
}

// closeDialog needs t.mu.
func (t *Tab) closeDialog(dialog *Dialog, accepted bool) {
	if dialog == nil || t.dialog != dialog {
		return
	}
	t.dialog, t.halt = nil, nil
	if dialog.asksToLeave() && !accepted {
		t.main.navigation.pending = false
	}
}

func (d *Dialog) asksToLeave() bool { return d.Type == string(proto.PageDialogTypeBeforeunload) }

func (d *Dialog) fault() *fault.Error {
	failure := fault.New(fault.DialogOpen, "the page is blocked by its %s dialog %q", d.Type, d.Message)
	if d.asksToLeave() {
		failure = fault.New(fault.DialogOpen, "the page is blocked by its question whether to leave it")
	}
	return failure.WithNext("Answer it with acceptDialog or dismissDialog, after the step that opens it.")
}

// Dialog returns the dialog that is open, or nil.
func (t *Tab) Dialog() *Dialog {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.dialog
}

// OpenDialog fails with DIALOG_OPEN while a dialog waits for its answer.
func (t *Tab) OpenDialog() error {
	if dialog := t.Dialog(); dialog != nil && t.Err() == nil {
		return dialog.fault()
	}
	return nil
}

// AwaitDialog waits until a dialog is open.
func (t *Tab) AwaitDialog(ctx context.Context) error {
	defer t.spend(&t.stats.Waiting)()
	err := t.until(ctx, func() bool { return t.dialog != nil })
	if timedOut(err) {
		return fault.New(fault.NotFound, "no dialog opened").
			WithNext("This step answers alert, confirm, prompt and beforeunload. Click the buttons of a dialog that the page draws itself.")
	}
	return err
}

// AnswerDialog accepts or dismisses a dialog, waiting for one to open if need be.
// A prompt that is accepted with no text gets its default.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text *string) (Dialog, error) {
	var dialog *Dialog
	for ; dialog == nil; dialog = t.Dialog() {
		if err := t.AwaitDialog(ctx); err != nil {
			return Dialog{}, err
		}
	}
	if text == nil {
		text = &dialog.defaultAnswer
	}
	t.beginAction()
	before := t.navigationOf(t.main)
	if dialog.asksToLeave() && accept {
		before.begun-- // The navigation that asked is this step's to wait for.
	}
	answer := t.top.Send(proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: *text})
	if err := answer.Wait(ctx, nil); err != nil {
		return *dialog, afterInput(ctx, t.explainRefusal(ctx, err))
	}
	t.update(func() { t.closeDialog(dialog, accept) })
	// The script that asked now runs on, and may navigate, ask again or close the tab.
	err := t.Call(ctx, nil, "afterAnswer", nil)
	if err == nil {
		err = t.awaitArrival(ctx, t.main, before)
	}
	return *dialog, afterInput(ctx, unlessEffect(err))
}

// unlessEffect drops an error that only shows the page reacting to input that it is known to have got.
func unlessEffect(err error) error {
	if isHalt(err) || isReplaced(err) || isClosed(err) {
		return nil
	}
	return err
}
