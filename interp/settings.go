package interp

import (
	"cmp"
	"time"

	"seq/interp/policy"
)

// Settings are a run's choices. The zero value of each field means its default.
type Settings struct {
	// BaseURL resolves relative URLs, and replaces the origin of the absolute ones written in a sequence.
	BaseURL string
	// StartURL replaces the sequence's `start`.
	StartURL      string
	Width, Height int
	Timeouts      Timeouts
	Clicks        ClickValidation
	Policy        policy.Policy
	// Depth is how many sequences may call each other in a chain.
	Depth int
	// RegexLength bounds a regex that is given as text.
	RegexLength int
	// From and To choose the top-level steps to run, counted from 1.
	From, To int
	// Connections gives browsers and tabs other names. The keys are as ir.PageKey gives them.
	Connections map[string]string
	// Strict is "errors" or "warnings": the run fails if a page's console shows any.
	Strict string
	// RequireSockets fails the run if any WebSocket breaks, declared or not.
	RequireSockets bool
	// Slow is a pause before each step that acts or navigates, for someone who is watching.
	Slow time.Duration
	// Trace takes a picture after each step that touches a page.
	Trace bool
	// UpdateScreenshots writes baselines rather than comparing with them.
	UpdateScreenshots bool
	// Root is the workspace's folder, and Output the one for files that a run produces.
	Root, Output string
}

// DefaultOutput is the name of the folder for the files that runs produce.
const DefaultOutput = ".seq-results"

// Timeouts are the budgets of a run.
type Timeouts struct {
	// Target is how long an action or a read waits for its element.
	Target              time.Duration
	Expect, Wait        time.Duration
	Step, Run, Teardown time.Duration
}

// Level says what a finding does to a step.
type Level string

// The levels.
const (
	Fails Level = "error"
	Warns Level = "warn"
	Off   Level = "off"
)

// ClickValidation says what may not follow a click.
type ClickValidation struct {
	ConsoleErrors, FailedLoads, Navigation, NoDOMChange, FailedPosts Level
	// Window is how long after a click a console error is still its doing.
	Window time.Duration
}

func (s Settings) withDefaults() Settings {
	t, c := &s.Timeouts, &s.Clicks
	t.Target = cmp.Or(t.Target, 10*time.Second)
	t.Expect = cmp.Or(t.Expect, 5*time.Second)
	t.Wait = cmp.Or(t.Wait, 15*time.Second)
	t.Step = cmp.Or(t.Step, max(30*time.Second, t.Target))
	t.Run = cmp.Or(t.Run, 5*time.Minute)
	t.Teardown = cmp.Or(t.Teardown, time.Minute)
	c.ConsoleErrors = cmp.Or(c.ConsoleErrors, Fails)
	c.FailedLoads = cmp.Or(c.FailedLoads, Warns)
	c.Navigation = cmp.Or(c.Navigation, Fails)
	c.NoDOMChange = cmp.Or(c.NoDOMChange, Off)
	c.FailedPosts = cmp.Or(c.FailedPosts, Off)
	c.Window = cmp.Or(c.Window, 100*time.Millisecond)
	s.Width, s.Height = cmp.Or(s.Width, 1280), cmp.Or(s.Height, 720)
	s.Depth, s.RegexLength = cmp.Or(s.Depth, 10), cmp.Or(s.RegexLength, 500)
	s.Output = cmp.Or(s.Output, DefaultOutput)
	return s
}
