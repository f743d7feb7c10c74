package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/interp/report"
	"seq/lang/ir"
)

// The states of a job.
const (
	running    = "running"
	paused     = "paused"
	cancelling = "cancelling"
	completed  = "completed"
	failed     = "failed"
	cancelled  = "cancelled"
)

// job is one `run` or `runAll`: the runs of its cases, one after another.
type job struct {
	id, title string
	// opened is the sequence of a `run`; nil for `runAll`.
	opened *store.Opened
	// connection is the key of its own browser, and firstIndex that of the first step by hand since it began.
	connection string
	firstIndex int
	stop       context.CancelFunc
	done       chan struct{}

	mu sync.Mutex
	// run is that of the current case, and next is closed when there is another.
	run       *live.Run
	next      chan struct{}
	stepLines []string
	cancelled bool
	// verdict, outcome and ended are set before done is closed.
	verdict string
	outcome reply
	ended   time.Time
}

func (j *job) follow(run *live.Run) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.run, j.stepLines = run, nil
	close(j.next)
	j.next = make(chan struct{})
}

func (j *job) noteStep(step *interp.StepResult) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stepLines = append(j.stepLines, fmt.Sprintf("%d. %s: %s", step.Number, step.Status, step.Text))
}

// look returns the job's state, and that of its current run.
func (j *job) look() (state string, current live.State) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.run != nil {
		current = j.run.State()
	}
	switch {
	case j.verdict != "":
		return j.verdict, current
	case j.cancelled:
		return cancelling, current
	case current.Pause != nil:
		return paused, current
	}
	return running, current
}

func (j *job) pause() *live.Pause {
	if state, current := j.look(); state == paused {
		return current.Pause
	}
	return nil
}

func (j *job) mask(text string) string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.run == nil {
		return text
	}
	return j.run.Mask(text)
}

func (j *job) isOver() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// settle waits until the job is paused or over, or ctx ends.
func (j *job) settle(ctx context.Context) {
	for {
		j.mu.Lock()
		run, next := j.run, j.next
		j.mu.Unlock()
		if run != nil && run.Wait(ctx).Pause != nil {
			return
		}
		select {
		case <-next:
		case <-j.done:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (j *job) cancel() {
	j.mu.Lock()
	j.cancelled = true
	run := j.run
	j.mu.Unlock()
	if run != nil {
		run.Cancel()
	}
	j.stop()
}

func (j *job) conclude(verdict string, outcome reply) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.cancelled && verdict != completed {
		verdict = cancelled
	}
	j.verdict, j.outcome, j.ended = verdict, outcome, time.Now()
	close(j.done)
}

// describe says where the job stands or, once it is over, all that came of it.
func (j *job) describe() reply {
	state, current := j.look()
	var answer reply
	switch state {
	case paused:
		answer = j.describePause(current.Pause)
	case running, cancelling:
		answer = say("`%s` is %s.", j.title, state)
		if current.Text != "" {
			answer = answer.and("At step %d: %s", current.Number, current.Text).with("step", current.Number).with("text", current.Text)
		}
	default:
		answer = j.outcome
	}
	return answer.and("Run id: `%s` (%s)", j.id, state).with("runId", j.id).with("state", state)
}

func (j *job) describePause(pause *live.Pause) reply {
	const shown = 20
	j.mu.Lock()
	stepLines := slices.Clone(j.stepLines[max(len(j.stepLines)-shown, 0):])
	j.mu.Unlock()
	text, number := pause.Text(), j.numberOf(pause)
	answer := say("%s", strings.Join(stepLines, "\n")).
		and("`%s` is paused at step %d: %s", j.title, number, text).
		and("Tools work on its page now. Go on with `step` or `finish`, or end it with `cancel`.").
		with("step", number).with("text", text).with("done", stepLines).with("connection", j.connection)
	if pause.Failure != nil {
		answer = answer.and("`step` and `finish` run the failed step again.").failedAt(report.FailureOf(pause.Failure, pause.Mask))
	}
	return answer
}

// numberOf is the number of the top-level step that a pause is in, in the newest text of the sequence.
func (j *job) numberOf(pause *live.Pause) int {
	stack := pause.Stack()
	top := stack[len(stack)-1]
	holds := func(step ir.Step) bool {
		return step.Info().Span.Start <= top.Span.Start && top.Span.Start < step.Info().Span.End
	}
	if at := slices.IndexFunc(top.Sequence.Steps, holds); at >= 0 {
		return at + 1
	}
	return pause.Number
}
