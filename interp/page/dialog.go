package page

import (
	"cmp"
	"context"
	"slices"

	"seq/interp/engine"
	"seq/interp/fault"
)

// Dialog is an alert, a confirm, a prompt, or the question on leaving a page (beforeunload).
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`

	defaultAnswer string
}

// StandingAnswer is an answer that is given to dialogs as they open.
type StandingAnswer struct {
	Accept bool
	// Text answers a prompt; nil gives its default.
	Text *string
	// Times is how many dialogs it is for; 0 means all.
	Times int
}

type dialogState struct {
	dialog *Dialog
	// standing is the queue of standing answers, and answered what they have met.
	standing []*StandingAnswer
	answered []Dialog
}

// mostAnswered bounds the record of a page that asks without end.
const mostAnswered = 1000

// AnsweredDialogs lists the dialogs that a standing answer has met, oldest first.
func (t *Tab) AnsweredDialogs() (all []Dialog) {
	t.locked(func() { all = append([]Dialog{}, t.answered...) })
	return all
}

// AnswerDialogs answers the dialogs that open from now on, after those that earlier answers are still for.
// It replaces an earlier answer that is for all.
func (t *Tab) AnswerDialogs(answer StandingAnswer) {
	t.locked(func() {
		t.standing = append(slices.DeleteFunc(t.standing, func(earlier *StandingAnswer) bool { return earlier.Times == 0 }), &answer)
	})
}

// onDialog gives a dialog the standing answer, if there is one; the page then never counts as blocked. It needs t.mu.
func (t *Tab) onDialog(event engine.DialogOpened) {
	dialog := &Dialog{Type: event.Type, Message: event.Message, defaultAnswer: event.Default}
	if len(t.standing) == 0 {
		t.dialog = dialog
		t.setHalt(dialog.fault())
		return
	}
	if len(t.answered) < mostAnswered {
		t.answered = append(t.answered, *dialog)
	}
	answer := t.standing[0]
	if answer.Times == 1 {
		t.standing = t.standing[1:]
	}
	answer.Times = max(answer.Times-1, 0)
	if dialog.asksToLeave() && !answer.Accept {
		t.main.navigation.pending = false
	}
	t.engine.AnswerDialog(answer.Accept, *cmp.Or(answer.Text, &dialog.defaultAnswer))
}

// closeDialog needs t.mu.
func (t *Tab) closeDialog(dialog *Dialog, accepted bool) {
	if dialog == nil || t.dialog != dialog {
		return
	}
	t.dialog = nil
	t.setHalt(nil)
	if dialog.asksToLeave() && !accepted {
		t.main.navigation.pending = false
	}
}

func (d *Dialog) asksToLeave() bool { return d.Type == "beforeunload" }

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
	if err := t.engine.AnswerDialog(accept, *text)(ctx); err != nil {
		return *dialog, afterInput(ctx, cmp.Or(t.Err(), err))
	}
	t.update(func() { t.closeDialog(dialog, accept) })
	// The script that asked now runs on, and may navigate, ask again or close the tab.
	err := t.Call(ctx, nil, "afterAnswer", nil)
	if err == nil {
		err = t.awaitArrival(ctx, t.main, before)
	}
	return *dialog, afterInput(ctx, engine.UnlessEffect(err))
}
