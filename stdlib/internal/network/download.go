package network

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/httpbody"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/output"
	"seq/stdlib/internal/tool"
)

func downloadTool() interp.Tool {
	return interp.Tool{Name: "download", Doc: "Takes a file that the page downloaded.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(download), schema.Action{
			Verbs: tool.Verb("download"), Effect: schema.Looks, Asserts: true,
			Doc:     "Waits until the oldest download that no step has taken yet is complete.",
			Example: "let file = download",
			Result: schema.Record(
				tool.Field("name", schema.String, "The name that the page suggested."),
				tool.Field("path", schema.String, "Where it is on disk."),
				tool.Field("size", schema.Number, "In bytes."),
				tool.Field("text", schema.String, "What it holds. Reading this fails for a file that is not text."),
			),
		}),
	}}
}

func download(ctx context.Context, call *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	begun, cancel := context.WithTimeout(ctx, call.TargetTimeout())
	defer cancel()
	got, err := tab.Context().TakeDownload(ctx, begun)
	if err != nil {
		return interp.Done(err)
	}
	result := value.NewObject().Set("name", got.Name).Set("path", "").Set("size", float64(got.Size))
	from, err := os.Open(got.Path)
	if err != nil {
		call.Warn("DOWNLOAD_ELSEWHERE", got.Name+" is on the browser's own disk, so its `path` is empty")
		return interp.Gives(withText(result, "", errors.New("it is on the browser's own disk")), nil)
	}
	defer from.Close()
	path, err := output.NewFile(call, "downloads", got.Name)
	if err == nil {
		_, err = output.Write(call, "download", path, func(to io.Writer) error {
			_, err := io.Copy(to, from)
			return err
		})
	}
	text, unreadable := downloadedText(got)
	return interp.Gives(withText(result.Set("path", path), text, unreadable), err)
}

func downloadedText(got page.Download) (string, error) {
	if got.Size > value.MaxText {
		return "", fmt.Errorf("it is over %d MiB", value.MaxText>>20)
	}
	data, err := os.ReadFile(got.Path)
	if err != nil {
		return "", err
	}
	return httpbody.Text(data, "")
}

func withText(download *value.Object, text string, unreadable error) *value.Object {
	if unreadable == nil {
		return download.Set("text", text)
	}
	failure := fault.New(fault.RequestFailed, "%s cannot be read as text: %w", download.String("name"), unreadable).
		WithNext("Check its `name` and `size`, or hand its `path` to `exec` or `node`.")
	return download.SetUnreadable("text", failure)
}
