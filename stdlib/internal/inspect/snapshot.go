package inspect

import (
	"context"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/output"
	"seq/stdlib/internal/tool"
)

func snapshotTool() interp.Tool {
	return interp.Tool{Name: "snapshot", Doc: "Gives a page's accessibility tree.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(takeSnapshot), schema.Action{
			Effect: schema.Looks, Settles: true,
			Doc: "Gives the accessibility tree of the page and its frames, with a ref for each element. If it must be cut, dialogs, " +
				"overlays and what is in view are kept first.",
			Example: "let tree = snapshot()\nexpect tree.text contains 'button \"Pay\"'",
			Result: schema.Record(
				tool.Field("text", schema.String, "One node to a line."),
				tool.Field("truncated", schema.Boolean, ""),
				tool.Field("omitted", schema.Number, "How many lines were left out."),
			),
		}),
	}}
}

type snapshotArgs struct {
	MaxLength *int    `min:"200" doc:"The most characters to give. Without it, all if [let] keeps the result, and else 40,000."`
	Verbose   bool    `doc:"List elements without a role too."`
	FilePath  *string `doc:"A file to write the tree to as well."`
}

func takeSnapshot(ctx context.Context, call *interp.Call, tab *page.Tab, args snapshotArgs) (interp.Answer, error) {
	most := tool.Most(call, args.MaxLength, page.DefaultSnapshotLength)
	snapshot, err := tab.Inspector.Snapshot(ctx, page.SnapshotOptions{MaxLength: most, Verbose: args.Verbose})
	if err != nil || args.FilePath == nil {
		return interp.Gives(snapshot, err)
	}
	path, err := output.Chosen(call, "filePath", *args.FilePath, output.Snapshot, "snapshot.txt")
	if err == nil {
		_, err = output.WriteText(call, "snapshot", path, snapshot.Text)
	}
	return interp.Gives(snapshot, err)
}
