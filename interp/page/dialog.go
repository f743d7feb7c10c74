package page

import (
	"cmp"
	"context"
	"slices"

	"seq/interp/engine"
	"seq/interp/fault"
)

// Dialogs follows and answers a tab's dialogs.
type Dialogs struct {
	tab  *Tab
	open *Dialog
	// standing is the queue of standing answers, and answered what they have met.
	standing []*StandingAnswer
	answered []Dialog
	// particular holds the answers that are only for some dialogs.
	particular []*StandingAnswer
}

// Dialog is an alert, a confirm, a prompt, or the question on leaving a page (beforeunload).
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`

	defaultAnswer string
}

// StandingAnswer is an answer that is given to dialogs as they open.
type StandingAnswer struct {
	Accept bool
	// Hold leaves the dialog open, for Answer.
	Hold bool
	// Text answers a prompt; nil gives its default.
	Text *string
	// Times is how many dialogs it is for; 0 means all.
	Times int
	// IsFor, if set, keeps it to some dialogs.
	IsFor func(Dialog) bool
}

// mostAnswered bounds the record of a page that asks without end.
const mostAnswered = 1000

// Answered lists the dialogs that a standing answer has met, oldest first.
func (d *Dialogs) Answered() (all []Dialog) {
	d.tab.locked(func() { all = append([]Dialog{}, d.answered...) })
	return all
}

// AddAnswer answers the dialogs that open from now on, after those that earlier answers are still for.
// It replaces an earlier answer that is for all, unless either is only for some dialogs: those go ahead of all others.
func (d *Dialogs) AddAnswer(answer StandingAnswer) {
	d.tab.locked(func() {
		if answer.IsFor != nil {
			d.particular = append(d.particular, &answer)
			return
		}
		d.standing = append(slices.DeleteFunc(d.standing, func(earlier *StandingAnswer) bool { return earlier.Times == 0 }), &answer)
	})
}

// onOpened gives a dialog the standing answer, if there is one; the page then never counts as blocked. It needs the tab's mutex.
func (d *Dialogs) onOpened(event engine.DialogOpened) {
	t := d.tab
	dialog := &Dialog{Type: event.Type, Message: event.Message, defaultAnswer: event.Default}
	answer := d.takeAnswer(dialog)
	if answer.Hold {
		d.open = dialog
		t.setHalt(dialog.fault())
		return
	}
	if len(d.answered) < mostAnswered {
		d.answered = append(d.answered, *dialog)
	}
	if dialog.asksToLeave() && !answer.Accept {
		t.main.navigation.pending = false
	}
	t.engine.AnswerDialog(answer.Accept, *cmp.Or(answer.Text, &dialog.defaultAnswer))
}

// takeAnswer uses up one turn of the first answer that is for a dialog. It needs the tab's mutex.
func (d *Dialogs) takeAnswer(dialog *Dialog) StandingAnswer {
	queue, at := &d.particular, slices.IndexFunc(d.particular, func(answer *StandingAnswer) bool { return answer.IsFor(*dialog) })
	if at < 0 {
		queue, at = &d.standing, 0
	}
	if len(*queue) == 0 {
		return StandingAnswer{Hold: !d.tab.context.likePlaywright.Load(), Accept: dialog.asksToLeave()}
	}
	answer := (*queue)[at]
	if answer.Times == 1 {
		*queue = slices.Delete(*queue, at, at+1)
	}
	answer.Times = max(answer.Times-1, 0)
	return *answer
}

// close needs the tab's mutex.
func (d *Dialogs) close(dialog *Dialog, accepted bool) {
	if dialog == nil || d.open != dialog {
		return
	}
	d.open = nil
	d.tab.setHalt(nil)
	if dialog.asksToLeave() && !accepted {
		d.tab.main.navigation.pending = false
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

// Open returns the dialog that is open, or nil.
func (d *Dialogs) Open() *Dialog {
	d.tab.mu.Lock()
	defer d.tab.mu.Unlock()
	return d.open
}

// OpenDialog fails with DIALOG_OPEN while a dialog waits for its answer.
func (t *Tab) OpenDialog() error {
	if dialog := t.Dialogs.Open(); dialog != nil && t.Err() == nil {
		return dialog.fault()
	}
	return nil
}

// Await waits until a dialog is open.
func (d *Dialogs) Await(ctx context.Context) error {
	t := d.tab
	defer t.spend(&t.stats.Waiting)()
	err := t.until(ctx, func() bool { return d.open != nil })
	if timedOut(err) {
		return fault.New(fault.NotFound, "no dialog opened").
			WithNext("This step answers alert, confirm, prompt and beforeunload. Click the buttons of a dialog that the page draws itself.")
	}
	return err
}

// Answer accepts or dismisses a dialog, waiting for one to open if need be.
// A prompt that is accepted with no text gets its default.
func (d *Dialogs) Answer(ctx context.Context, accept bool, text *string) (Dialog, error) {
	t := d.tab
	var dialog *Dialog
	for ; dialog == nil; dialog = d.Open() {
		if err := d.Await(ctx); err != nil {
			return Dialog{}, err
		}
	}
	if text == nil {
		text = &dialog.defaultAnswer
	}
	t.beginAction()
	before := t.frames.navigationOf(t.main)
	if dialog.asksToLeave() && accept {
		before.begun-- // The navigation that asked is this step's to wait for.
	}
	if err := t.engine.AnswerDialog(accept, *text)(ctx); err != nil {
		return *dialog, afterInput(ctx, cmp.Or(t.Err(), err))
	}
	t.update(func() { d.close(dialog, accept) })
	// The script that asked now runs on, and may navigate, ask again or close the tab.
	err := t.Scripts.Call(ctx, nil, "afterAnswer", nil)
	if err == nil {
		err = t.Navigator.awaitArrival(ctx, t.main, before)
	}
	return *dialog, afterInput(ctx, engine.UnlessEffect(err))
}
