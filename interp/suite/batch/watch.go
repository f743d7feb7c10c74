package batch

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"seq/interp/suite"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// Watch hands run the whole plan, and after each change the part of it that the change reaches, until ctx ends.
// run gets an error in place of a plan that was refused. A plan may have no cases.
func (r Request) Watch(ctx context.Context, registry *schema.Registry, run func(*Plan, error)) {
	paths := r.paths()
	known := map[string]bool{}
	files := &watcher{list: func() []string {
		found, _ := workspace.Find(paths, ".seq") // A path that is missing for now is reported by the check.
		return slices.AppendSeq(found, maps.Keys(known))
	}}
	files.mark()
	// changed holds the changes that no run has followed yet, as when a check failed.
	var changed []string
	everything := true
	for ctx.Err() == nil {
		loader := r.NewLoader(registry)
		p, err := r.Prepare(loader)
		if err == nil {
			p.Cases = slices.DeleteFunc(p.Cases, func(c *suite.Case) bool {
				reached := everything
				for _, path := range c.Inputs(loader) {
					known[path] = true
					reached = reached || slices.Contains(changed, path)
				}
				return !reached
			})
			everything, changed = false, nil
		} else {
			err = errors.Join(err, r.DiscardReports(r.NewLoader(registry)))
			for _, path := range workspaceFiles(loader, paths) {
				known[path] = true
			}
		}
		files.mark()
		run(p, err)
		changed = append(changed, files.next(ctx)...)
	}
}

// workspaceFiles lists all that the paths' sequences could depend on: the cause of a refusal may be in any of it.
func workspaceFiles(loader *workspace.Loader, paths []string) (files []string) {
	selection, err := loader.Select(paths)
	if err != nil {
		return nil
	}
	for _, space := range selection.Workspaces() {
		files = append(files, filepath.Join(space.Root, workspace.ConfigName))
		for _, file := range space.Files() {
			files = append(files, file.Path)
		}
	}
	return files
}
