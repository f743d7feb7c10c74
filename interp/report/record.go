// Package report shows a suite's events: on a terminal, and as JSON, JUnit, HTML and GitHub annotations.
// Events become plain records first, with secrets masked, and every format is made from those.
package report

import (
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/suite"
	"seq/interp/value"
)

// format numbers the layout of the JSON. Fields may be added under the same number; none changes or goes.
const format = 1

// Report is the record of a suite.
type Report struct {
	Format     int          `json:"format"`
	StartedAt  time.Time    `json:"startedAt"`
	DurationMs float64      `json:"durationMs"`
	Shard      *suite.Shard `json:"shard,omitempty"`
	// Environment is the [env.NAME] that the suite ran in.
	Environment string      `json:"environment,omitempty"`
	Summary     Summary     `json:"summary"`
	Sequences   []*Sequence `json:"sequences"`
	// Givens are the setups: the runs of each `given`, and of [suite] before.
	Givens []*Sequence `json:"givens,omitempty"`
	// Sources, Pictures and Traces make a report file complete in itself; standard output has none of them.
	// Records refer to them by key, so that what many share is there once.
	Sources  map[string]Listing `json:"sources,omitempty"`
	Pictures map[string][]byte  `json:"pictures,omitempty"`
	// Traces holds steps' traces, their pages and what those use, each as JSON in gzip.
	Traces map[string][]byte `json:"traces,omitempty"`
}

// Listing is the text of one sequence or helper.
type Listing struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Sequence is the record of one case.
type Sequence struct {
	Name  string `json:"name"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	ID    string `json:"id"`
	Title string `json:"title"`
	// RepositoryFile is File from the repository's root, if that differs.
	RepositoryFile string `json:"repositoryFile,omitempty"`
	Project        string `json:"project,omitempty"`
	// Order is the case's place in the whole suite, before any sharding.
	Order       int      `json:"order"`
	Example     int      `json:"example,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags"`
	Attempt
	Flaky bool `json:"flaky,omitempty"`
	// Attempts are the failed ones before the last.
	Attempts []Attempt `json:"attempts,omitempty"`
	// Fails is the reason that the sequence gives for failing.
	Fails string `json:"fails,omitempty"`
	// FailedSetup names the setup whose failure is this one's, as in "given sign-in".
	FailedSetup string `json:"failedSetup,omitempty"`
	// Setup is "given", "before" or "server" in the record of one. FailsSuite says that it failed only at its end.
	Setup      string `json:"setup,omitempty"`
	FailsSuite bool   `json:"failsSuite,omitempty"`
}

// Attempt is the record of one run.
type Attempt struct {
	Status     interp.Status `json:"status"`
	DurationMs float64       `json:"durationMs"`
	Error      *Failure      `json:"error,omitempty"`
	// SoftErrors are the failures of soft expectations, beside Error. KnownError is the one by which `fails` has passed.
	SoftErrors []*Failure `json:"softErrors,omitempty"`
	KnownError *Failure   `json:"knownError,omitempty"`
	SkipReason string     `json:"skipReason,omitempty"`
	Steps      []Step     `json:"steps"`
	Warnings   []Warning  `json:"warnings"`
	Teardown   *Teardown  `json:"teardown,omitempty"`
	// Sources are keys of Report.Sources: the sequence's own, then those of what it ran.
	Sources []string `json:"sources,omitempty"`
}

// Teardown is the record of all of a run's teardown blocks.
type Teardown struct {
	Status interp.Status `json:"status"`
	Steps  []Step        `json:"steps"`
	Errors []*Failure    `json:"errors,omitempty"`
}

// Place is a position in a file.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Step is the record of one step.
type Step struct {
	Text string `json:"text"`
	Place
	Step       int           `json:"step"`
	Depth      int           `json:"depth"`
	Status     interp.Status `json:"status"`
	DurationMs float64       `json:"durationMs"`
	AppMs      float64       `json:"appMs"`
	WaitingMs  float64       `json:"waitingMs"`
	OpeningMs  float64       `json:"openingMs,omitempty"`
	Value      Value         `json:"value,omitzero"`
	Logs       []string      `json:"logs,omitempty"`
	Files      []File        `json:"files,omitempty"`
	// Caught is the failure that a `try` went on after.
	Caught *Failure `json:"caught,omitempty"`
	// Unproved is set if the step sent its input without looking for proof.
	Unproved bool `json:"unproved,omitempty"`
	// Picture is a key of Report.Pictures, and Trace of Report.Traces.
	Picture string `json:"picture,omitempty"`
	Trace   string `json:"trace,omitempty"`
}

// Value is a step's result, which keeps the order of its keys when it is read back.
type Value struct{ V value.Value }

// MarshalJSON writes the value itself.
func (v Value) MarshalJSON() ([]byte, error) { return value.JSON(v.V), nil }

// UnmarshalJSON reads any JSON value.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	v.V, err = value.Parse(data)
	return err
}

// File is a file that a step produced. Picture is a key of Report.Pictures.
type File struct {
	Label   string `json:"label"`
	Path    string `json:"path"`
	Picture string `json:"picture,omitempty"`
}

// Warning is something to know that failed nothing.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Place
}

// Failure says what went wrong, where, what was found, and what to do.
type Failure struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
	Place
	Step int `json:"step,omitempty"`
	// Source is the failing line, and Mark the first and the last-plus-one of its characters that are to blame, from 0.
	Source       string   `json:"source"`
	Mark         [2]int   `json:"mark"`
	Calls        []Caller `json:"calls,omitempty"`
	Found        []string `json:"found,omitempty"`
	Next         string   `json:"next,omitempty"`
	MayHaveActed bool     `json:"mayHaveActed,omitempty"`
	// Expected and Actual are the two sides of an `==` that did not hold.
	Expected string `json:"expected,omitempty"`
	Actual   string `json:"actual,omitempty"`

	// Notes say what may explain the failure.
	Notes []string `json:"notes,omitempty"`
	URL   string   `json:"url,omitempty"`
	// Screenshot is a path, and Picture the same as a key of Report.Pictures.
	Screenshot string               `json:"screenshot,omitempty"`
	Picture    string               `json:"picture,omitempty"`
	Trace      string               `json:"trace,omitempty"`
	Snapshot   string               `json:"snapshot,omitempty"`
	Console    []interp.ConsoleLine `json:"console,omitempty"`
	Network    []interp.NetworkLine `json:"network,omitempty"`
}

// Caller is a `run` step on the way to a failure.
type Caller struct {
	Place
	Text string `json:"text"`
}
