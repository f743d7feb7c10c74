package network

import (
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/lang/schema"
	"seq/stdlib/internal/output"
)

func saveToDiskTool() interp.Tool {
	return interp.Tool{Name: "saveToDisk", Doc: "Fetches an address into a file.", Actions: []interp.Action{
		interp.NewAction(saveToDisk, schema.Action{
			Settles: true, Result: interp.ResultOf[output.Saved](),
			Doc: "Fetches an address from seq itself, with no cookies, into the `downloads` folder of the run's output. " +
				"An error status fails.",
			Example: `saveToDisk url: "/report.csv", filename: "report.csv", overwriteIfExists: true`,
		}),
	}}
}

type saveArgs struct {
	URL               string `is:"required url" doc:"What to fetch."`
	Filename          string `is:"required" doc:"The file's name, with no folder."`
	OverwriteIfExists bool   `doc:"Replace a file that this run saved under that name."`
}

// savedNames gives the path of each file that a run has saved, by the name that it asked for.
type savedNames struct{ paths map[string]string }

func saveToDisk(ctx context.Context, call *interp.Call, args saveArgs) (interp.Answer, error) {
	name, saved := args.Filename, interp.RunState[savedNames](call)
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) || name == "." {
		return interp.Done(fault.New(fault.BadArgs, "`filename` must be a file's name with no folder, not %q", name))
	}
	path := saved.paths[name]
	if path != "" && !args.OverwriteIfExists {
		return interp.Done(fault.New(fault.BadArgs, "this run has saved %s already", name).
			WithNext("Choose another name, or add `overwriteIfExists: true`."))
	}
	address, err := call.Address(ctx, args.URL)
	if err != nil {
		return interp.Done(err)
	}
	out := outgoing{method: http.MethodGet, address: address}
	reply, err := out.send(ctx, call)
	if err != nil {
		return interp.Done(err)
	}
	defer reply.Body.Close()
	if reply.StatusCode/100 != 2 {
		return interp.Done(fault.New(fault.RequestFailed, "%s answered %s, so nothing was saved", address, reply.Status))
	}
	if path == "" {
		path, err = output.NewFile(call, "downloads", name)
		if err != nil {
			return interp.Done(err)
		}
	}
	if saved.paths == nil {
		saved.paths = map[string]string{}
	}
	saved.paths[name] = path
	size, err := output.Write(call, "download", path, func(to io.Writer) error {
		if _, err := io.Copy(to, reply.Body); err != nil {
			return out.failure(ctx, err)
		}
		return nil
	})
	return interp.Gives(output.Saved{Path: path, Size: size}, err)
}
