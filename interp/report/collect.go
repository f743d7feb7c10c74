package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// Collector builds a report from a suite's outcomes, and saves the screenshot of each failure.
type Collector struct {
	report   *Report
	complete bool
}

// NewCollector starts the report of a suite, or of a shard of one. It keeps the sources, pictures and
// traces of the runs that failed or were traced and, if it is to be complete, of all.
func NewCollector(shard *suite.Shard, complete bool) *Collector {
	return &Collector{complete: complete, report: &Report{
		Format: format, StartedAt: time.Now(), Shard: shard, Sequences: []*Sequence{},
		Sources: map[string]Listing{}, Pictures: map[string][]byte{}, Traces: map[string][]byte{},
	}}
}

// Add records an outcome, and returns its record.
func (c *Collector) Add(outcome *suite.Outcome) *Sequence {
	sequence, mask := outcome.Sequence, outcome.Result.Mask
	source := sequence.File.Source
	record := &Sequence{
		Name: sequence.Name.Text, File: source.Path, Line: source.Line(sequence.Name.Span.Start),
		ID: outcome.ID, Title: mask(outcome.Title()), Project: outcome.Settings.Project, Order: outcome.Order, Example: outcome.Example,
		Description: mask(sequence.Description), Tags: outcome.Tags(), Fails: mask(sequence.Fails),
		Flaky:       len(outcome.Earlier) > 0 && outcome.Result.Status == interp.Passed,
		FailedSetup: outcome.FailedSetup, Setup: outcome.Setup, FailsSuite: outcome.FailsSuite,
	}
	if path := diag.RepositoryPath(source.Path); path != filepath.ToSlash(source.Path) {
		record.RepositoryFile = path
	}
	r := recorder{Collector: c, settings: outcome.Settings}
	r.name = cmp.Or(outcome.FailedSetup, outcome.Setup+" "+record.Name)
	for i, earlier := range outcome.Earlier {
		r.suffix = "-attempt-" + strconv.Itoa(i+1)
		record.Attempts = append(record.Attempts, r.attempt(earlier))
	}
	r.suffix = ""
	record.Attempt = r.attempt(outcome.Result)
	if outcome.Setup != "" {
		c.report.Givens = append(c.report.Givens, record)
	} else {
		c.report.Sequences = append(c.report.Sequences, record)
	}
	return record
}

// AddDeadApp records that an app of [server] has ended, which fails the suite whatever the verdicts.
func (c *Collector) AddDeadApp() {
	// The app's own output stays out of the report: it may hold secrets that no run knows.
	const message = "the app ended while the suite ran"
	place := Place{File: workspace.ConfigName}
	c.report.Givens = append(c.report.Givens, &Sequence{
		Name: "server", ID: "server", Title: "of " + place.File, File: place.File, Tags: []string{}, Setup: "server", FailsSuite: true,
		Attempt: Attempt{
			Status: interp.Failed, Steps: []Step{}, Warnings: []Warning{},
			Error: &Failure{Code: fault.ToolFailed, Message: message, Place: place},
		},
	})
}

// Finish returns the report, with the sequences in the suite's order.
func (c *Collector) Finish() *Report {
	c.report.DurationMs = interp.InMilliseconds(time.Since(c.report.StartedAt))
	c.report.arrange()
	return c.report
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// recorder turns one result into its record. It masks every text again, since a secret may have become known after a step showed it.
type recorder struct {
	*Collector
	settings interp.Settings
	mask     func(string) string
	// detailed says whether sources and pictures are kept, and traced whether the steps' traces are.
	detailed, traced bool
	tracer           *tracer
	// The rest says where screenshots go.
	name, suffix string
}

func (r recorder) attempt(result *interp.Result) Attempt {
	r.mask = result.Mask
	failed := result.Status == interp.Failed
	r.traced = r.settings.Trace && (failed || !r.settings.TraceFailures)
	r.detailed = r.complete || failed || r.traced
	r.tracer = &tracer{report: r.report, result: result, assets: map[string]string{}}
	attempt := Attempt{
		Status: result.Status, DurationMs: interp.InMilliseconds(result.Duration), SkipReason: result.SkipReason,
		Steps: r.steps(result.Steps), Warnings: []Warning{},
	}
	warn := func(code, message string, place Place) {
		attempt.Warnings = append(attempt.Warnings, Warning{Code: code, Message: r.mask(message), Place: place})
	}
	for _, warning := range result.Warnings {
		warn(warning.Code, warning.Message, placeOf(warning.Place))
	}
	ran := result.Steps
	if teardown := result.Teardown; teardown != nil {
		attempt.Teardown = &Teardown{Status: teardown.Status, Steps: r.steps(teardown.Steps)}
		for _, failure := range teardown.Failures {
			attempt.Teardown.Errors = append(attempt.Teardown.Errors, FailureOf(failure, r.mask))
		}
		ran = slices.Concat(ran, teardown.Steps)
	}
	withEvidence := func(failure *interp.Failure) *Failure {
		record := FailureOf(failure, r.mask)
		if err := r.addEvidence(record, failure.Evidence); err != nil {
			warn("NOT_SAVED", "the screenshot was not saved: "+err.Error(), record.Place)
		}
		return record
	}
	if result.Failure != nil {
		attempt.Error = withEvidence(result.Failure)
	}
	for _, failure := range result.SoftFailures {
		attempt.SoftErrors = append(attempt.SoftErrors, withEvidence(failure))
	}
	if result.KnownFailure != nil {
		attempt.KnownError = FailureOf(result.KnownFailure, r.mask)
	}
	attempt.Sources = r.sources(result, ran)
	return attempt
}

func placeOf(place interp.Place) Place {
	at := place.Position()
	return Place{File: place.Source().Path, Line: at.Line, Column: at.Column}
}

func (r recorder) steps(steps []*interp.StepResult) []Step {
	records := make([]Step, len(steps))
	for i, step := range steps {
		records[i] = Step{
			Text: r.mask(step.Text), Place: placeOf(step.Place), Step: step.Number, Depth: step.Depth, Status: step.Status,
			DurationMs: interp.InMilliseconds(step.Duration), AppMs: interp.InMilliseconds(step.App),
			WaitingMs: interp.InMilliseconds(step.Waiting), OpeningMs: interp.InMilliseconds(step.Opening),
			Value: Value{step.Value}, Unproved: step.Unproved,
		}
		if r.traced {
			records[i].Picture, records[i].Trace = r.keep(step.Picture), r.tracer.keep(step.Trace)
		}
		if step.Caught != nil {
			records[i].Caught = FailureOf(step.Caught, r.mask)
		}
		for _, line := range step.Logs {
			records[i].Logs = append(records[i].Logs, r.mask(line))
		}
		for _, file := range step.Files {
			records[i].Files = append(records[i].Files, File{Label: file.Label, Path: r.mask(file.Path), Picture: r.keepFile(file.Path)})
		}
	}
	return records
}

// keep stores a picture in the report, and returns its key.
func (r recorder) keep(picture []byte) string {
	if !r.detailed || len(picture) == 0 {
		return ""
	}
	key := digest(picture)
	r.report.Pictures[key] = picture
	return key
}

func (r recorder) keepFile(path string) string {
	if !r.detailed || !slices.Contains([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(path))) {
		return ""
	}
	picture, err := os.ReadFile(path)
	if err != nil {
		return "" // A later step may remove a file; its path is still reported.
	}
	return r.keep(picture)
}

func (r recorder) addEvidence(failure *Failure, evidence *interp.Evidence) error {
	if evidence == nil {
		return nil
	}
	failure.Notes, failure.Trace = evidence.Notes, r.tracer.keep(evidence.Trace)
	failure.URL, failure.Picture = evidence.URL, r.keep(evidence.Screenshot)
	failure.Snapshot, failure.Console, failure.Network = evidence.Snapshot, evidence.Console, evidence.Network
	if len(evidence.Screenshot) == 0 {
		return nil
	}
	// A name that comes from the content is never that of another picture, whichever run in this folder took that.
	path := filepath.Join(r.settings.Output, fileio.SafeName(r.name)+"-"+digest(evidence.Screenshot)[:10]+r.suffix+".png")
	if err := makeOutput(r.settings.Output); err != nil {
		return err
	}
	if err := fileio.WriteAtomic(path, evidence.Screenshot); err != nil {
		return err
	}
	failure.Screenshot = nearby(path)
	return nil
}

// nearby spells a path from the current folder, if it is inside it.
func nearby(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

func (r recorder) sources(result *interp.Result, ran []*interp.StepResult) []string {
	if !r.detailed {
		return nil
	}
	sequences := []*ir.Sequence{result.Sequence}
	for _, step := range ran {
		sequences = append(sequences, step.Sequence)
	}
	if result.Failure != nil {
		sequences = append(sequences, result.Failure.Sequence)
	}
	var keys []string
	seen := map[*ir.Sequence]bool{}
	for _, sequence := range sequences {
		// A run that never started has not learnt its secrets, so its text cannot be masked.
		if seen[sequence] || result.Duration == 0 {
			continue
		}
		seen[sequence] = true
		source := sequence.File.Source
		line := source.Line(sequence.Span.Start)
		text := source.Slice(diag.Span{Start: source.LineSpan(line).Start, End: sequence.Span.End})
		listing := Listing{Name: sequence.Name.Text, File: source.Path, Line: line, Text: r.mask(text)}
		key := digest([]byte(listing.File + ":" + strconv.Itoa(line) + ":" + listing.Text))
		r.report.Sources[key] = listing
		keys = append(keys, key)
	}
	return keys
}

// FailureOf makes the record of a failure, without its evidence. The mask hides secrets in source text.
func FailureOf(failure *interp.Failure, mask func(string) string) *Failure {
	cause := failure.Fault
	record := &Failure{
		Code: cause.Code, Message: mask(cause.Message), Place: placeOf(failure.Place), Step: failure.Step,
		Next: mask(cause.Next), MayHaveActed: cause.MayHaveActed, Expected: mask(cause.Expected), Actual: mask(cause.Actual),
	}
	for _, found := range cause.Found {
		record.Found = append(record.Found, mask(found))
	}
	record.Source, record.Mark = markedLine(failure.Place, mask)
	for _, call := range failure.Calls {
		line, _ := markedLine(call, mask)
		record.Calls = append(record.Calls, Caller{Place: placeOf(call), Text: strings.TrimSpace(line)})
	}
	return record
}

// markedLine returns the line on which a place starts, and the characters of it that the place covers.
func markedLine(place interp.Place, mask func(string) string) (string, [2]int) {
	// A file on one line, as compact JSON is, would flood the report.
	const mostAround, mostInside = 200, 600
	source := place.Source()
	line := source.LineSpan(source.Line(place.Span.Start))
	start, end := min(place.Span.Start, line.End), min(max(place.Span.Start, place.Span.End), line.End)
	before := []rune(mask(source.Slice(diag.Span{Start: line.Start, End: start})))
	inside := []rune(mask(source.Slice(diag.Span{Start: start, End: end})))
	after := []rune(mask(source.Slice(diag.Span{Start: end, End: line.End})))
	before = before[max(0, len(before)-mostAround):]
	inside = inside[:min(len(inside), mostInside)]
	after = after[:min(len(after), mostAround)]
	head := string(before) + string(inside)
	return head + string(after), [2]int{len(before), utf8.RuneCountInString(head)}
}
