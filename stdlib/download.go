package stdlib

import (
	"context"
	"io"
	"os"

	"seq/interp"
	"seq/interp/browser"
	"seq/interp/value"
	"seq/lang/schema"
)

// Download takes a file that the page downloaded.
func (library) Download() interp.Tool {
	return interp.Tool{Name: "download", Doc: "Takes a file that the page downloaded.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("download"), Effect: schema.Looks, Asserts: true,
		Doc: "Waits until the oldest download that no step has taken yet is complete.", Example: `let file = download`,
		Result: schema.Record(field("name", schema.String, "The name that the page suggested."), field("path", schema.String, "Where it is on disk."), field("size", schema.Number, "In bytes.")),
	}, Run: onTab(download)}}}
}

func download(ctx context.Context, call *interp.Call, tab *browser.Tab) (interp.Answer, error) {
	begun, cancel := context.WithTimeout(ctx, call.Patience())
	defer cancel()
	got, err := tab.Context().TakeDownload(ctx, begun)
	if err != nil {
		return interp.Done(err)
	}
	result := value.NewObject().Set("name", got.Name).Set("path", "").Set("size", float64(got.Size))
	from, err := os.Open(got.Path)
	if err != nil {
		call.Warn("DOWNLOAD_ELSEWHERE", got.Name+" is on the browser's own disk, so its `path` is empty")
		return interp.Gives(result, nil)
	}
	defer from.Close()
	path, err := newOutputFile(call, "downloads", got.Name)
	if err == nil {
		_, err = writeOutput(call, "download", path, func(to io.Writer) error { _, err := io.Copy(to, from); return err })
	}
	return interp.Gives(result.Set("path", path), err)
}
