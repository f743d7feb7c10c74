package interp

import (
	"cmp"
	"time"

	"seq/interp/policy"
	"seq/interp/value"
	"seq/lang/jsregex"
)

// Settings are a run's choices. The zero value of each field means its default.
type Settings struct {
	// BaseURL is the site that the run is sent to, as by --base-url: the sequence's own site moves there.
	BaseURL string
	// WorkspaceURL is seq.toml's baseUrl, or else its server's url. It resolves relative addresses, and moves nothing.
	WorkspaceURL string
	// MovedOrigins sends further origins elsewhere, as --base-url OLD=NEW does. Both sides are as OriginOf gives them.
	MovedOrigins map[string]string
	// StartURL replaces the sequence's `start`.
	StartURL      string
	Width, Height int
	Timeouts      Timeouts
	Clicks        ClickValidation
	Guards        Guards
	Policy        policy.Policy
	Origins       Origins
	// Secrets are texts that no output may show, beside those that the sequence declares.
	Secrets []string
	// Engine is schema.Chromium or schema.Firefox; "" means Chromium.
	Engine string
	// TestIDAttribute is the attribute that testid() reads.
	TestIDAttribute string
	// LikePlaywright follows Playwright where seq's own conventions differ, as docs/playwright.md lists.
	LikePlaywright bool
	// NodeFolder is the working folder of node`…`; "" means that of the file which holds the code.
	NodeFolder string
	// Emulate holds arguments of `emulate` that every browser of the run starts with. It may be nil.
	Emulate *value.Object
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
	// Cold gives the run a new renderer, and leaves that to no other.
	Cold bool
	// Slow is a pause before each step that acts or navigates, for someone who is watching.
	Slow time.Duration
	// Trace keeps a picture and a copy of the page for each step that uses one. With TraceFailures, only failed runs report them.
	Trace, TraceFailures bool
	// Names, if set, has the run remember the names that its pages had at each step, for completion in an editor.
	Names NameReader
	// UpdateScreenshots writes baselines rather than comparing with them.
	UpdateScreenshots bool
	// Baselines is shared by the runs of a suite. It may be nil.
	Baselines *Baselines
	// Project names the run's [projects.NAME], if it has one.
	Project string
	// Root is the workspace's folder, and Output the one for files that a run produces.
	Root, Output string
	// ConfineFiles keeps what steps write inside Output, as any policy does.
	ConfineFiles bool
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
	// Ignore matches the console errors and exceptions that count against no action.
	Ignore []*jsregex.Regex
}

// Guards say what becomes of a run that would pass by accident.
type Guards struct {
	NearMiss, NothingChecked, ErrorPage, RequestStatus Level
}

// Or returns the guards with a level for each one that has none.
func (g Guards) Or(level Level) Guards {
	return Guards{
		NearMiss:       cmp.Or(g.NearMiss, level),
		NothingChecked: cmp.Or(g.NothingChecked, level),
		ErrorPage:      cmp.Or(g.ErrorPage, level),
		RequestStatus:  cmp.Or(g.RequestStatus, level),
	}
}

// Site is the address that relative ones are resolved against, or "".
func (s Settings) Site() string { return cmp.Or(s.BaseURL, s.WorkspaceURL) }

// within returns the timeouts of a sequence that declares its own. In Playwright, what has no limit of its own may take
// as long as its test. An action has one if `target` is less than `wait`.
func (t Timeouts) within(declared time.Duration) Timeouts {
	if t.Target >= t.Wait {
		t.Target = max(t.Target, declared)
	}
	t.Wait, t.Step = max(t.Wait, declared), max(t.Step, declared)
	return t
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
	s.Guards = s.Guards.Or(Fails)
	s.TestIDAttribute = cmp.Or(s.TestIDAttribute, "data-testid")
	return s
}
