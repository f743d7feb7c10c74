package stdlib

import (
	"context"
	"io"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
)

// Snapshot gives a page's accessibility tree.
func (library) Snapshot() interp.Tool {
	doc := "Gives the accessibility tree of the page and its frames, with a ref for each element. If it must be cut, dialogs, overlays and what is in view are kept first."
	return interp.Tool{Name: "snapshot", Doc: "Gives a page's accessibility tree.", Actions: []interp.Action{{Action: schema.Action{
		Effect: schema.Looks, Settles: true, Doc: doc,
		Example: "let tree = snapshot()\nexpect tree.text contains 'button \"Pay\"'",
		Params: schema.Params{
			preset("maxLength", schema.Number, float64(page.DefaultSnapshotLength), "The most characters to give."),
			may("verbose", schema.Boolean, "List elements without a role too."),
			may("filePath", schema.String, "A file to write the tree to as well."),
		},
		Result: schema.Record(field("text", schema.String, "One node to a line."), field("truncated", schema.Boolean, ""),
			field("omitted", schema.Number, "How many lines were left out.")),
	}, Run: takeSnapshot}}}
}

func takeSnapshot(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	const leastUseful = 200
	limit, err := atLeast(call, "maxLength", leastUseful)
	if err != nil {
		return interp.Done(err)
	}
	tab, err := tabFor(ctx, call)
	if err != nil {
		return interp.Done(err)
	}
	snapshot, err := tab.Snapshot(ctx, page.SnapshotOptions{MaxLength: limit, Verbose: call.Args.Bool("verbose")})
	if err == nil && call.Args.Has("filePath") {
		var path string
		if path, err = chosenFile(call, "filePath", snapshotFile, "snapshot.txt"); err == nil {
			err = saveText(call, "snapshot", path, snapshot.Text)
		}
	}
	return interp.Gives(snapshot, err)
}

// saveText writes a text without the run's secrets, and attaches the file to the step.
func saveText(call *interp.Call, label, path, text string) error {
	_, err := writeOutput(call, label, path, func(w io.Writer) error {
		_, err := io.WriteString(w, call.Mask(text))
		return err
	})
	return err
}
