package interp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"seq/interp/fault"
	"seq/lang/diag"
)

// evidenceTime bounds the gathering of evidence from a page that may be frozen.
const evidenceTime = 3 * time.Second

// Evidence is the state of a page at a failure.
type Evidence struct {
	URL string
	// Screenshot is a PNG.
	Screenshot []byte
	// Snapshot is the accessibility tree, as text.
	Snapshot string
	Console  []ConsoleLine
	Network  []NetworkLine
	// Trace holds the page itself, unless the steps have traces of their own.
	Trace *Trace
	// Notes are sentences on what may explain the failure, and on what could not be gathered.
	Notes []string
}

// ConsoleLine is one console message or uncaught exception.
type ConsoleLine struct {
	// Level is error, warning, info, log or debug.
	Level string `json:"level"`
	Text  string `json:"text"`
}

// NetworkLine is one request of a page. It holds no header and no body.
type NetworkLine struct {
	Method     string    `json:"method"`
	URL        string    `json:"url"`
	Status     int       `json:"status,omitempty"`
	Failure    string    `json:"failure,omitempty"`
	DurationMs float64   `json:"durationMs"`
	Started    time.Time `json:"-"`
}

func (s *Session) gatherEvidence(ctx context.Context, failure *Failure) {
	if s.omitted || failure.Evidence != nil || !s.pages.reachable(failure.page) {
		return
	}
	if code := failure.Fault.Code; code == fault.NoBrowser || code == fault.TabGone {
		failure.Evidence = &Evidence{Notes: []string{"No screenshot could be taken, since the page has gone."}}
		return
	}
	ctx, cancel := context.WithTimeout(ctx, evidenceTime)
	defer cancel()
	evidence := failure.page.Evidence(ctx, failure.target, s.secrets.all())
	evidence.URL, evidence.Snapshot = s.secrets.mask(evidence.URL), s.secrets.mask(evidence.Snapshot)
	for i, line := range evidence.Console {
		evidence.Console[i].Text = s.secrets.mask(line.Text)
	}
	for i, line := range evidence.Network {
		evidence.Network[i].URL = s.secrets.mask(line.URL)
	}
	for i, note := range evidence.Notes {
		evidence.Notes[i] = s.secrets.mask(note)
	}
	page, isPage := failure.page.(Page)
	if isPage && page.Status() >= 400 && failure.Fault.Code != fault.NavigationFailed {
		evidence.Notes = append(evidence.Notes, fmt.Sprintf("The page came with the status %d.", page.Status()))
	}
	evidence.Notes = append(evidence.Notes, failedOrPendingRequests(evidence, s.lastActionAt)...)
	if isPage && !s.settings.Trace && evidence.Screenshot != nil {
		evidence.Trace = &Trace{}
		failure.scope.completeTrace(ctx, evidence.Trace, page, s.lastActionAt)
	}
	failure.Evidence = &evidence
}

// failedOrPendingRequests describes those that were sent since a time, and have failed or have no answer yet.
func failedOrPendingRequests(evidence Evidence, since time.Time) (notes []string) {
	const (
		most       = 5
		longestURL = 200
	)
	for _, line := range evidence.Network {
		if line.Started.Before(since) || line.URL == evidence.URL && line.Status != 0 || strings.HasSuffix(line.URL, "/favicon.ico") {
			continue
		}
		request := line.Method + " " + diag.Clip(line.URL, longestURL)
		switch {
		case line.Status >= 400:
			notes = append(notes, fmt.Sprintf("Since the last action, %s was answered with %d.", request, line.Status))
		case line.Failure != "":
			notes = append(notes, fmt.Sprintf("Since the last action, %s failed: %s.", request, line.Failure))
		case line.Status == 0:
			waited := time.Since(line.Started).Round(100 * time.Millisecond)
			notes = append(notes, fmt.Sprintf("Since the last action, %s has had no answer for %v.", request, waited))
		}
	}
	return notes[:min(len(notes), most)]
}
