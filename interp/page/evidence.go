package page

import (
	"context"
	"errors"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
)

// EvidenceLines is how many of the last console messages and requests go with a failure.
const EvidenceLines = 50

// Evidence leaves out what a blocked or frozen page cannot give.
func (t *Tab) Evidence(ctx context.Context, target locator.Locator, secrets []string) interp.Evidence {
	evidence := interp.Evidence{URL: t.URL(), Console: last(t.Console(), EvidenceLines)}
	for _, x := range last(t.Network.Exchanges(), EvidenceLines) {
		evidence.Network = append(evidence.Network, networkLine(x))
	}
	var err error
	evidence.Screenshot, err = t.Screen.Capture(ctx, Shot{Mark: target, Secrets: secrets})
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		evidence.Notes = append(evidence.Notes, "No screenshot could be taken: "+failure.Message+".")
	}
	if snapshot, err := t.Inspector.Snapshot(ctx, SnapshotOptions{}); err == nil {
		evidence.Snapshot = snapshot.Text
	}
	return evidence
}

// Picture is a small JPEG of the page, with the secrets covered.
func (t *Tab) Picture(ctx context.Context, secrets []string) ([]byte, error) {
	return t.Screen.Capture(ctx, Shot{Secrets: secrets, Quality: 60, MaxWidth: 640})
}

// Console lists what the page has logged since it was opened.
func (t *Tab) Console() []interp.ConsoleLine { return t.console.Lines() }

// Lines returns the messages as the interpreter takes them.
func (c *Console) Lines() []interp.ConsoleLine {
	var lines []interp.ConsoleLine
	for _, message := range c.Messages() {
		lines = append(lines, interp.ConsoleLine{Level: message.Level, Text: message.Text})
	}
	return lines
}

func last[T any](list []T, most int) []T { return list[max(0, len(list)-most):] }
