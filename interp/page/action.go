package page

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/locator"
)

// Target is what an action is aimed at: the element that Locator matches, or else Point.
type Target struct {
	Locator locator.Locator
	Point   *Point
	// Offset is where in the element the pointer goes, from its top left corner. Without it, any point will do.
	Offset *Point
	// Timeout bounds the wait for the element to be usable, and then to hold its value.
	// Without it, only the context does.
	Timeout time.Duration
}

func (t Target) String() string {
	switch {
	case t.Locator != nil:
		return t.Locator.String()
	case t.Point != nil:
		return "the point " + strconv.FormatFloat(t.Point.X, 'f', -1, 64) + ", " + strconv.FormatFloat(t.Point.Y, 'f', -1, 64)
	}
	return "the page"
}

// Outcome is what an action that took effect has to tell.
type Outcome struct {
	// Matches counts the target's matches. A plain selector may have several, of which the first was used.
	Matches int
	// Effects gathers what goes wrong in the page because of it.
	Effects *EffectLog
}

// Input acts on a tab as a person does, and looks for proof of each action.
type Input struct {
	tab *Tab
	// attempt numbers the tries at an action, and heard is what the page has reported of the newest.
	attempt int
	heard   reports
	// ahead is the question that waits for a report of the input in flight.
	ahead *earlyQuestion
	// scrolled is set from when a target is scrolled to until input goes out.
	scrolled bool
}

// reports is a set of the findings of js/core/guard.js.
type reports uint

const (
	// aimed: the guard let the input through. missed: it swallowed it.
	aimed reports = 1 << iota
	missed
	// pressed: the press reached the target. delivered: so did the proof; held: with the wanted value in place.
	pressed
	delivered
	held
)

var reportNames = map[string]reports{
	"aimed": aimed, "missed": missed, "pressed": pressed, "delivered": delivered, "held": held | delivered,
}

// noteReport needs the tab's mutex.
func (in *Input) noteReport(payload string) {
	switch subject, word, _ := strings.Cut(payload, " "); subject {
	case "threw":
		in.tab.blame.thrownBy = word
	case "posted":
		in.tab.blame.noteWorkerUse(word)
	case "reverted":
		in.tab.blame.noteRevert(word)
	case "scrolled":
		in.scrolled = true
	case strconv.Itoa(in.attempt):
		in.heard |= reportNames[word]
		in.ahead.sendIfDue(in.heard)
	}
}

// beginAction notes that the page is about to be changed, so that the next Settle waits.
func (t *Tab) beginAction() {
	t.locked(func() { t.settler.unsettled, t.blame.newest, t.actedAt = true, nil, time.Now() })
	// A popup hands its result to its opener, which then has work to finish too.
	if opener := t.opener; opener != nil {
		opener.locked(func() { opener.settler.unsettled, opener.settler.actedPopup = true, t })
	}
}

// takeFocus is for a browser in which only one tab has the focus.
func (t *Tab) takeFocus(ctx context.Context) error {
	focuser, ok := t.engine.(engine.Focuser)
	if !ok || t.usable(ctx) != nil {
		return nil
	}
	return engine.Explain(ctx, t.whileRunning(ctx, focuser.Focus))
}

// plan tells the page script what is about to be sent; see Plan in js/core/guard.js.
type plan struct {
	ID       int      `json:"id"`
	Gesture  string   `json:"gesture"`
	Budget   int64    `json:"budget"`
	Until    int64    `json:"until,omitempty"`
	Defers   bool     `json:"defers,omitempty"`
	Strict   bool     `json:"strict"`
	Proof    []string `json:"proof,omitzero"`
	Key      string   `json:"key,omitempty"`
	Enabled  bool     `json:"enabled,omitempty"`
	Survey   bool     `json:"survey,omitempty"`
	Rest     bool     `json:"rest,omitempty"`
	Position *Point   `json:"position,omitempty"`
	Prefer   *Point   `json:"prefer,omitempty"`
	At       *Point   `json:"at,omitempty"`
	Checked  *bool    `json:"checked,omitempty"`
	Text     *string  `json:"text,omitempty"`
	Append   bool     `json:"append,omitempty"`
	Typed    bool     `json:"typed,omitempty"`
	Options  []string `json:"options,omitzero"`
	By       string   `json:"by,omitempty"`
	Blind    bool     `json:"blind,omitempty"`
	Dragging bool     `json:"dragging,omitempty"`
}

// action is one step's work on a tab: it gets ready, sends its input once, and looks for proof.
type action struct {
	ctx    context.Context //nolint:containedctx // An action lasts for one call of a Tab's method.
	tab    *Tab
	target Target
	// giveUp is when waiting ends, or zero.
	giveUp  time.Time
	matches int
	effects *EffectLog

	// id and way are those of the current attempt; armed holds the documents whose guard it has set.
	id  int
	way route
	// origin is where the target's frame begins in the top viewport.
	origin Point
	armed  []*world
	// before is how the target's frame and those around it stood when the input went out.
	before map[*frame]navigation
	// sent is set while input is out that the guard has not swallowed.
	sent bool
	// unsent counts the keys that are still to be typed.
	unsent int
	// asked is the question that may have gone out with the input.
	asked *earlyQuestion
	// careful is set after a miss.
	careful bool
}

// act runs an action. try is repeated for as long as it fails with a notYet.
func (in *Input) act(ctx context.Context, target Target, try func(a *action) error) (Outcome, error) {
	t := in.tab
	a := &action{ctx: ctx, tab: t, target: target, effects: t.blame.openEffectLog()}
	if target.Timeout > 0 {
		a.giveUp = time.Now().Add(target.Timeout)
	}
	err := a.keepTrying(func() error {
		a.newAttempt()
		if err := t.takeFocus(ctx); err != nil {
			return err
		}
		return try(a)
	})
	// After a timeout the guard stays, to swallow the input should it come after all.
	if !a.sent || !timedOut(err) {
		a.disarm()
	}
	if a.sent {
		err = afterInput(ctx, err)
	}
	t.locked(func() { a.effects.ended = time.Now() })
	return Outcome{Matches: a.matches, Effects: a.effects}, err
}

func (a *action) newAttempt() {
	a.disarm()
	a.asked = nil
	a.tab.locked(func() {
		a.tab.Input.attempt++
		a.id, a.tab.Input.heard = a.tab.Input.attempt, 0
		a.effects.lastAttempt = a.id
	})
}

func (a *action) disarm() {
	for _, w := range a.armed {
		w.send("disarm")
	}
	a.armed = nil
}

// heard reports whether the page has told of any of these findings.
func (a *action) heard(findings reports) bool {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	return a.tab.Input.heard&findings != 0
}

// notYet is a reason to try again, which becomes the failure when time is up.
type notYet struct {
	reason *fault.Error
	// atOnce says that the try itself has waited, or that no change will announce the remedy.
	atOnce bool
}

func (n *notYet) Error() string { return n.reason.Error() }

func (a *action) keepTrying(try func() error) error {
	var last *fault.Error
	for settled := false; ; {
		bookWaiting, changed := a.tab.spend(&a.tab.stats.Waiting), a.tab.Changed()
		err := try()
		waiting, again := errors.AsType[*notYet](err)
		switch {
		case again:
			last = waiting.reason
		case isReplaced(err) && !a.sent:
			waiting = &notYet{}
		case fault.CodeOf(err) == fault.Ambiguous && !settled:
			// The page may be halfway from one view to the next.
			settled = true
			if err := a.tab.Settle(a.ctx); err != nil {
				return err
			}
			continue
		case timedOut(err) && last != nil && (!a.sent || last.Code == fault.ValueMismatch):
			return a.withNearest(last)
		default:
			return err
		}
		err = a.waitForChange(changed, waiting.atOnce)
		bookWaiting()
		if timedOut(err) && last != nil {
			return a.withNearest(last)
		} else if err != nil {
			return err
		}
	}
}

func (a *action) waitForChange(changed <-chan struct{}, atOnce bool) error {
	limit := lookAgain
	if !a.giveUp.IsZero() {
		limit = min(limit, time.Until(a.giveUp))
		if limit <= 0 {
			return engine.OutOfTime()
		}
	}
	if atOnce {
		return a.tab.usable(a.ctx)
	}
	return a.tab.pause(a.ctx, changed, limit)
}

// withNearest adds the nearest candidates to a target that was never found. The step's time is up by now.
func (a *action) withNearest(reason *fault.Error) error {
	if reason.Code == fault.NotFound && reason.Found == nil && a.matches == 0 {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(a.ctx), 2*time.Second)
		defer cancel()
		reason.Found = a.tab.Nearest(ctx, a.target.Locator)
	}
	return reason
}

// readiness is the page's answer to the question whether input can go in.
type readiness struct {
	Obstacle *obstacle
	// Again says that the obstacle was found by watching, so there is no need to wait before the next try.
	Again bool
	// Already says that the field is as wanted.
	Already bool

	Points []aimPoint
	// Size is that of the target, and Window that of the viewport.
	Size, Window Point
	// InFrame says that input without a target will go into some frame.
	InFrame bool

	ByScript, Empty, Password bool
	Editor                    editorKeys
	// Unread says that an empty field may stand for an editor, whose text has not been found yet.
	Unread bool
}

// completed fills in what every plan of the current attempt shares.
func (a *action) completed(p plan) plan {
	p.ID, p.Strict, p.Budget = a.id, a.target.Locator.Strict(), (24 * time.Hour).Milliseconds()
	shared := a.tab.context.browser.IsShared()
	p.Defers = p.Defers || shared
	if deadline, ok := a.ctx.Deadline(); ok {
		p.Budget = time.Until(deadline).Milliseconds()
		if !shared {
			p.Until = deadline.UnixMilli()
		}
	}
	return p
}

// prepare has a function of the page script find the target, check it and arm the guard.
func (a *action) prepare(function string, p plan) (readiness, error) {
	var ready readiness
	ask := func(w *world, rest locator.Locator, answer *json.RawMessage) error {
		look := func() error { return w.call(a.ctx, function, answer, rest, a.completed(p)) }
		if p.Blind {
			return look()
		}
		return a.onceStarted(w, look)
	}
	way, seen, err := a.tab.finder.followWith(a.ctx, a.tab.main, a.target.Locator, &ready, ask)
	if err != nil {
		return ready, err
	}
	a.way, a.matches = way, seen.Matches
	switch {
	case seen.Several != nil:
		return ready, a.tab.finder.tellApart(a.ctx, a.target.Locator, seen)
	case seen.Matches == 0:
		return ready, &notYet{reason: a.tab.finder.notFound(a.target.Locator)}
	case ready.Obstacle != nil:
		return ready, ready.Obstacle.asError(a.target, ready.Again)
	}
	a.noteArmed(way.world)
	return ready, a.awaitLeaving()
}

func (a *action) noteArmed(w *world) {
	if !slices.Contains(a.armed, w) {
		a.armed = append(a.armed, w)
	}
}

// frames returns the target's frame and those around it, outermost first.
func (a *action) frames() []*frame {
	var frames []*frame
	for _, outer := range a.way.through {
		frames = append(frames, outer.world.frame)
	}
	return append(frames, a.way.world.frame)
}

// awaitLeaving keeps input from a document that is on its way out.
func (a *action) awaitLeaving() error {
	for _, f := range a.frames() {
		if n := a.tab.frames.navigationOf(f); n.pending {
			if err := a.tab.Navigator.awaitEnding(a.ctx, f); err != nil {
				return err
			}
			return &notYet{atOnce: true, reason: fault.New(fault.NotActionable, "the page that holds %s keeps navigating", a.target)}
		}
	}
	return nil
}
