package browser

import (
	"net/http"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/browser/internal/cdp"
)

// ProblemKind says what went wrong after a click.
type ProblemKind int

// The kinds of problem.
const (
	// ConsoleError is a console.error or an uncaught exception.
	ConsoleError ProblemKind = iota
	// FailedLoad is a request that failed, or was answered with an error status.
	FailedLoad
	// FailedPost is a FailedLoad of a POST, and is reported as both.
	FailedPost
)

// Problem is something that went wrong in the page after a click.
type Problem struct {
	Kind ProblemKind
	Text string
}

// Aftermath gathers the problems that follow one click: errors within its window, and failures of
// the requests that began within it. The tab's next action ends it. Nobody waits for the window to pass.
type Aftermath struct {
	tab *Tab
	// The tab's mutex guards these. until is zero while the click is under way.
	from, until time.Time
	problems    []Problem
}

// Problems returns the problems that have come since it was last called.
func (a *Aftermath) Problems() []Problem {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	problems := a.problems
	a.problems = nil
	return problems
}

func (a *Aftermath) note(began time.Time, kind ProblemKind, text string) {
	const most = 20
	if a != nil && !began.Before(a.from) && (a.until.IsZero() || began.Before(a.until)) && len(a.problems) < most {
		a.problems = append(a.problems, Problem{kind, text})
	}
}

func (t *Tab) watchErrors(s *session) {
	note := func(text string) {
		t.locked(func() { t.aftermath.note(time.Now(), ConsoleError, text) })
	}
	cdp.On(s.Session, func(event proto.RuntimeConsoleAPICalled) {
		if event.Type != proto.RuntimeConsoleAPICalledTypeError {
			return
		}
		words := make([]string, len(event.Args))
		for i, arg := range event.Args {
			words[i] = objectText(arg)
		}
		note(strings.Join(words, " "))
	})
	cdp.On(s.Session, func(event proto.RuntimeExceptionThrown) {
		if event.ExceptionDetails != nil {
			note("Uncaught " + exceptionText(event.ExceptionDetails))
		}
	})
}

// noteFailedLoad needs t.mu.
func (t *Tab) noteFailedLoad(r *request, reason string) {
	if strings.HasSuffix(r.url, "/favicon.ico") {
		return
	}
	text := r.method + " " + r.url + " failed: " + reason
	t.aftermath.note(r.started, FailedLoad, text)
	if r.method == http.MethodPost {
		t.aftermath.note(r.started, FailedPost, text)
	}
}
