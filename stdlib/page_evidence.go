package stdlib

import (
	"context"
	"errors"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
)

// evidenceLines is how many of the last console messages and requests go with a failure.
const evidenceLines = 50

// Evidence leaves out what a blocked or frozen page cannot give.
func (p tabPage) Evidence(ctx context.Context, target locator.Locator, secrets []string) interp.Evidence {
	evidence := interp.Evidence{URL: p.URL(), Console: last(p.Console(), evidenceLines)}
	for _, x := range last(p.Exchanges(), evidenceLines) {
		evidence.Network = append(evidence.Network, interp.NetworkLine{
			Method: x.Method, URL: x.URL, Status: x.Status, Failure: x.Failure,
			Started: x.Started, DurationMs: interp.InMilliseconds(x.Duration),
		})
	}
	var err error
	evidence.Screenshot, err = p.Capture(ctx, page.Shot{Mark: target, Secrets: secrets})
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		evidence.Notes = append(evidence.Notes, "No screenshot could be taken: "+failure.Message+".")
	}
	if snapshot, err := p.Snapshot(ctx, page.SnapshotOptions{}); err == nil {
		evidence.Snapshot = snapshot.Text
	}
	return evidence
}

func (p tabPage) Picture(ctx context.Context, secrets []string) ([]byte, error) {
	return p.Capture(ctx, page.Shot{Secrets: secrets, Quality: 60, MaxWidth: 640})
}

func (p tabPage) Console() []interp.ConsoleLine { return consoleLines(p.Tab.Console()) }

func consoleLines(console *page.Console) []interp.ConsoleLine {
	var lines []interp.ConsoleLine
	for _, message := range console.Messages() {
		lines = append(lines, interp.ConsoleLine{Level: message.Level, Text: message.Text})
	}
	return lines
}

func last[T any](list []T, most int) []T { return list[max(0, len(list)-most):] }
