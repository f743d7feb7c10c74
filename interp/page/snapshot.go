package page

import (
	"cmp"
	"context"
)

// DefaultSnapshotLength is the number of characters at which a snapshot is cut, unless told otherwise.
const DefaultSnapshotLength = 40_000

// SnapshotOptions says how much a snapshot holds.
type SnapshotOptions struct {
	MaxLength int
	// Verbose gives elements without a role a line too.
	Verbose bool
}

// Snapshot is the accessibility tree of a tab and its frames, one node to a line.
type Snapshot struct {
	Text      string `json:"text"`
	Truncated bool   `json:"truncated"`
	// Omitted counts the lines that were left out.
	Omitted int `json:"omitted"`
}

// Snapshot looks once at the tab. Each element's line has a ref that works as a target. It shows
// the values of fields, passwords aside, so mask it before writing it anywhere.
func (i *Inspector) Snapshot(ctx context.Context, options SnapshotOptions) (Snapshot, error) {
	byPrefix := map[string][]snapshotLine{}
	err := i.Inspect(ctx, func(top Document) error {
		documents, err := top.WithFrames(ctx)
		for _, document := range documents {
			var lines []snapshotLine
			if err := document.Call(ctx, inspectScript(), "snapshotLines", &lines, options.Verbose); err != nil {
				return err
			}
			byPrefix[document.refPrefix] = lines
		}
		return err
	})
	if err != nil {
		return Snapshot{}, err
	}
	return renderSnapshot(joinFrames(byPrefix, ""), cmp.Or(options.MaxLength, DefaultSnapshotLength)), nil
}

// joinFrames returns a document's lines, with those of each frame under the frame's own.
func joinFrames(byPrefix map[string][]snapshotLine, prefix string) []snapshotLine {
	var joined []snapshotLine
	for _, line := range byPrefix[prefix] {
		joined = append(joined, line)
		if !line.Frame {
			continue
		}
		for _, inner := range joinFrames(byPrefix, refPrefixInside(line.Ref)) {
			inner.Depth += line.Depth + 1
			if line.Rank != rankInView {
				inner.Rank = line.Rank
			}
			joined = append(joined, inner)
		}
	}
	return joined
}
