package stdlib

import (
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/lang/schema"
)

// SaveToDisk fetches an address into a file.
func (library) SaveToDisk() interp.Tool {
	return interp.Tool{Name: "saveToDisk", Doc: "Fetches an address into a file.", Actions: []interp.Action{{Action: schema.Action{
		Settles: true, Result: schema.Record(field("path", schema.String, ""), field("size", schema.Number, "In bytes.")),
		Doc:     "Fetches an address from seq itself, with no cookies, into the `downloads` folder of the run's output. An error status fails.",
		Example: `saveToDisk url: "/report.csv", filename: "report.csv", overwriteIfExists: true`,
		Params: schema.Params{
			holding(schema.URL, need("url", schema.String, "What to fetch.")),
			need("filename", schema.String, "The file's name, with no folder."),
			may("overwriteIfExists", schema.Boolean, "Replace a file that this run saved under that name."),
		},
	}, Run: saveToDisk}}}
}

// savedNames gives the path of each file that a run has saved, by the name that it asked for.
type savedNames struct{ paths map[string]string }

func saveToDisk(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	name, saved := call.Args.String("filename"), interp.RunState[savedNames](call)
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) || name == "." {
		return interp.Done(fault.New(fault.BadArgs, "`filename` must be a file's name with no folder, not %q", name))
	}
	path := saved.paths[name]
	if path != "" && !call.Args.Bool("overwriteIfExists") {
		return interp.Done(fault.New(fault.BadArgs, "this run has saved %s already", name).WithNext("Choose another name, or add `overwriteIfExists: true`."))
	}
	address, err := call.URL(ctx, "url")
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
		if path, err = newOutputFile(call, "downloads", name); err != nil {
			return interp.Done(err)
		}
	}
	if saved.paths == nil {
		saved.paths = map[string]string{}
	}
	saved.paths[name] = path
	size, err := writeOutput(call, "download", path, func(to io.Writer) error {
		if _, err := io.Copy(to, reply.Body); err != nil {
			return out.failure(ctx, err)
		}
		return nil
	})
	return interp.Gives(savedFile{path, size}, err)
}
