package interp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/pagenames"
	"seq/lang/schema"
)

// NameReader lists the names that a page has. It looks once, and changes nothing.
type NameReader func(context.Context, Page) (pagenames.Names, error)

// nameLog holds the names that a run's pages had at its steps, until the run ends.
type nameLog struct {
	lines map[*ir.Sequence]map[int]pagenames.Names
	// seen holds the steps that have been read at, each with the calls that led there, so that a loop costs one reading.
	seen map[string]bool
	// last is the step of the latest reading, and the calls that led there.
	last []Place
}

// attemptWithNames is attempt, with a reading of the page as the step finds it: ahead of an action, and
// after a check or a failure. No reading waits for the page, since that could change a verdict.
func (sc *Scope) attemptWithNames(ctx context.Context, step ir.Step) (*StepResult, error) {
	if sc.session.settings.Names == nil {
		return sc.attempt(ctx, step)
	}
	effect := effectOf(step)
	if effect == schema.Acts || effect == schema.Navigates {
		sc.readNames(ctx, step.Info().Head, "before")
	}
	record, err := sc.attempt(ctx, step)
	if effect == schema.Looks || effect != schema.Local && isFailure(err) {
		sc.readNames(ctx, step.Info().Head, "after")
	}
	return record, err
}

func effectOf(step ir.Step) schema.Effect {
	switch step := step.(type) {
	case *ir.Call:
		if step.Verb != nil {
			return step.Verb.Action.Effect
		}
	case *ir.Expect, *ir.WaitUntil, *ir.Let:
		return schema.Looks
	}
	return schema.Local
}

// readLastNames reads the page that the steps have left, for a step that is yet to be written below them.
func (s *Session) readLastNames(ctx context.Context) {
	if s.settings.Names != nil && s.result.Status == Passed {
		s.top.readNames(ctx, closingBrace(s.result.Sequence), "end")
	}
}

func closingBrace(sequence *ir.Sequence) diag.Span {
	return diag.Span{Start: max(sequence.Span.End-1, 0), End: sequence.Span.End}
}

func (sc *Scope) readNames(ctx context.Context, span diag.Span, moment string) {
	page, log := sc.openPage(), sc.session.nameLog()
	stack := append([]Place{sc.place(span)}, sc.Calls()...)
	key := moment
	for _, place := range stack {
		key += fmt.Sprintf(" %p:%d", place.Sequence, place.Span.Start)
	}
	if log.seen[key] || !sc.session.pages.reachable(page) || page.OpenDialog() != nil {
		return
	}
	log.seen[key] = true
	defer sc.session.clock.hold()()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	// A page that cannot be read just now leaves the line to its neighbours.
	if names, err := sc.session.settings.Names(ctx, page); err == nil {
		log.add(stack, names)
	}
}

func (s *Session) nameLog() *nameLog {
	type key struct{}
	log, begun := s.state[key{}].(*nameLog)
	if !begun {
		log = &nameLog{lines: map[*ir.Sequence]map[int]pagenames.Names{}, seen: map[string]bool{}}
		s.state[key{}] = log
		s.endings = append(s.endings, func(context.Context) { log.save(s.secrets) })
	}
	return log
}

// add gives the names to the step, to each call that has just begun, and to the end of each that has returned.
func (l *nameLog) add(stack []Place, names pagenames.Names) {
	for i, place := range stack {
		if i == 0 || !slices.Contains(l.last, place) {
			l.addAt(place, names)
		}
	}
	for i := 1; i < len(l.last); i++ {
		if callee := l.last[i-1].Sequence; !slices.Contains(stack, l.last[i]) {
			l.addAt(Place{Sequence: callee, Span: closingBrace(callee)}, names)
		}
	}
	l.last = stack
}

func (l *nameLog) addAt(place Place, names pagenames.Names) {
	if l.lines[place.Sequence] == nil {
		l.lines[place.Sequence] = map[int]pagenames.Names{}
	}
	lines, line := l.lines[place.Sequence], place.Position().Line
	if lines[line] == nil {
		lines[line] = pagenames.Names{}
	}
	lines[line].Add(names)
}

// save comes last, when all of the run's secrets are known. It leaves out a name that holds one, or is a part of one.
func (l *nameLog) save(secrets *secrets) {
	known := strings.ToLower(strings.Join(secrets.all(), "\n"))
	verdicts := map[string]bool{}
	isSecret := func(name string) bool {
		if _, judged := verdicts[name]; !judged {
			verdicts[name] = secrets.mask(name) != name || strings.Contains(known, strings.ToLower(name))
		}
		return verdicts[name]
	}
	for sequence, lines := range l.lines {
		for _, names := range lines {
			for locator, texts := range names {
				names[locator] = slices.DeleteFunc(texts, isSecret)
			}
		}
		_ = pagenames.Save(sequence, lines) // With no cache folder, completion offers less, and the run is none the worse.
	}
}
