package page

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"seq/interp/engine"
)

// ProblemKind says what went wrong after an action.
type ProblemKind int

// The kinds of problem.
const (
	// ConsoleError is a console.error or an uncaught exception.
	ConsoleError ProblemKind = iota
	// FailedLoad is a request that failed, or was answered with an error status.
	FailedLoad
	// FailedPost is a FailedLoad of a POST, and is reported as both.
	FailedPost
	// Reverted is text, a tick or a choice that the page took back. The problem's text names the field.
	Reverted
)

// Problem is something that went wrong in the page after an action.
type Problem struct {
	Kind ProblemKind
	Text string
}

// longestBlame is how long an action answers for its work on a page that is never made to settle.
const longestBlame = 10 * time.Second

// EffectLog gathers the problems that follow one action: exceptions in the work that it began, until the
// page has settled. A click also answers for console errors and failed requests within its window, until
// the tab's next action. Nobody waits for either to pass.
type EffectLog struct {
	tab *Tab
	// The tab's mutex guards the rest.
	firstAttempt, lastAttempt int
	// documents holds the page's own world, when the input went out, of the target's frame and those around it.
	documents map[*frame]*world
	// ended is zero while the action is under way.
	from, ended time.Time
	window      time.Duration
	isClick     bool
	settled     bool
	// takesUntraced says that an exception which the watcher cannot trace is this action's: no other
	// action came shortly before it, or it has had a script loaded.
	takesUntraced bool
	// usedWorker says that it has given work to a worker.
	usedWorker bool
	// field names the target, if it is a field whose value must stay.
	field    string
	problems []Problem
}

// Problems returns the problems that have come since it was last called.
func (a *EffectLog) Problems() []Problem {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	problems := a.problems
	a.problems = nil
	return problems
}

// IsOpen reports whether work that the action began may still throw.
func (a *EffectLog) IsOpen() bool {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	return a.isOpen()
}

func (a *EffectLog) isOpen() bool { return !a.settled && a.within(time.Now(), longestBlame) }

// within reports whether a moment lies between the input and so long after the action's end.
func (a *EffectLog) within(moment time.Time, after time.Duration) bool {
	return !moment.Before(a.from) && (a.ended.IsZero() || moment.Before(a.ended.Add(after)))
}

func (a *EffectLog) add(kind ProblemKind, text string) {
	const most = 20
	if len(a.problems) < most {
		a.problems = append(a.problems, Problem{kind, text})
	}
}

// note adds a problem that began within a click's window.
func (a *EffectLog) note(began time.Time, kind ProblemKind, text string) {
	if a != nil && a.isClick && a.within(began, a.window) {
		a.add(kind, text)
	}
}

// blame puts what goes wrong in a page down to the action that caused it.
type blame struct {
	tab *Tab
	// newest is the log of the newest input, and effectLogs holds all that may still be open.
	newest     *EffectLog
	effectLogs []*EffectLog
	// thrownBy is the watcher's word on the exception that the browser is about to report.
	thrownBy string
	// strayExceptions holds the texts of those that no action caused.
	strayExceptions []string
}

// openEffectLog starts the log of an action that is about to make its first attempt.
func (b *blame) openEffectLog() *EffectLog {
	t := b.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	a := &EffectLog{tab: t, firstAttempt: t.Input.attempt + 1, from: time.Now()}
	isRecent := func(old *EffectLog) bool { return !old.settled && old.within(a.from, settleLimit) }
	a.takesUntraced = !slices.ContainsFunc(b.effectLogs, isRecent)
	b.effectLogs = append(slices.DeleteFunc(b.effectLogs, func(old *EffectLog) bool { return !old.isOpen() }), a)
	return a
}

// closeEffectLogs needs the tab's mutex.
func (b *blame) closeEffectLogs() {
	for _, a := range b.effectLogs {
		// An action may have the page settle before it sends its input.
		a.settled = !a.ended.IsZero()
	}
}

// ofAttempt returns the open log of the action that made an attempt, or nil. It needs the tab's mutex.
func (b *blame) ofAttempt(attempt int) *EffectLog {
	for _, a := range b.effectLogs {
		if a.isOpen() && attempt >= a.firstAttempt && attempt <= a.lastAttempt {
			return a
		}
	}
	return nil
}

// noteWorkerUse needs the tab's mutex.
func (b *blame) noteWorkerUse(attempt string) {
	number, _ := strconv.Atoi(attempt) // No attempt has the number 0.
	if a := b.ofAttempt(number); a != nil {
		a.usedWorker = true
	}
}

// noteRevert needs the tab's mutex.
func (b *blame) noteRevert(attempt string) {
	number, _ := strconv.Atoi(attempt) // No attempt has the number 0.
	if a := b.ofAttempt(number); a != nil && a.field != "" {
		a.add(Reverted, a.field)
	}
}

// noteWorkerException blames the newest action that gave a worker work, unless it has been thrown without any. It needs the tab's mutex.
func (b *blame) noteWorkerException(text string) {
	for _, a := range slices.Backward(b.effectLogs) {
		if a.usedWorker && a.isOpen() && !slices.Contains(b.strayExceptions, text) {
			a.add(ConsoleError, text)
			return
		}
	}
	b.noteStray(text)
}

func (b *blame) noteStray(text string) {
	const mostKept = 100
	if len(b.strayExceptions) < mostKept && !slices.Contains(b.strayExceptions, text) {
		b.strayExceptions = append(b.strayExceptions, text)
	}
}

// noteException needs the tab's mutex. from is the page's world that threw it, or nil for any other.
func (b *blame) noteException(from *world, text string, isCutOff bool) {
	if from == nil {
		b.thrownBy = "" // The watcher speaks only of its own document.
	}
	if a := b.culpritOf(from, text); a != nil && !isCutOff {
		a.add(ConsoleError, text)
	} else {
		b.noteStray(text)
	}
	b.thrownBy = ""
}

// culpritOf returns the log of the action whose work threw, or nil. It needs the tab's mutex.
func (b *blame) culpritOf(from *world, text string) *EffectLog {
	number, guessed := strings.CutSuffix(b.thrownBy, "?")
	attempt, err := strconv.Atoi(number)
	if (guessed || err != nil) && slices.Contains(b.strayExceptions, text) {
		return nil // The page throws this without any action.
	}
	if a := b.ofAttempt(attempt); a != nil {
		return a
	}
	a, now := b.newest, time.Now()
	if a == nil {
		return nil
	}
	after := a.window
	if from != nil {
		document, involved := a.documents[from.frame]
		switch {
		case !involved, document == from && (err == nil || !a.takesUntraced):
			return nil
		case document == from && !a.settled:
			after = max(after, settleLimit)
		}
	}
	if !a.within(now, after) {
		return nil
	}
	return a
}

// notePageError needs the tab's mutex. The error may be nil.
func (b *blame) notePageError(raised *engine.PageError) {
	if raised == nil {
		return
	}
	if raised.InWorker {
		b.noteWorkerException(raised.Text)
		return
	}
	from := b.tab.frames.worldFor(raised.World)
	if from != nil && from != from.frame.own {
		from = nil
	}
	// A document that is leaving complains of the requests that this has ended.
	isCutOff := raised.FetchFailed && from != nil && from.frame.navigation.pending
	if raised.Uncaught {
		b.noteException(from, raised.Text, isCutOff)
	} else if a := b.newest; a != nil && from != nil && a.documents[from.frame] == from && !isCutOff {
		a.note(time.Now(), ConsoleError, raised.Text)
	}
}

// noteFailedLoad needs the tab's mutex.
func (b *blame) noteFailedLoad(x *Exchange, reason string) {
	if x.isFavicon() {
		return
	}
	text := x.Method + " " + x.URL + " failed: " + reason
	b.newest.note(x.Started, FailedLoad, text)
	if x.Method == http.MethodPost {
		b.newest.note(x.Started, FailedPost, text)
	}
}
