package main

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"seq/interp/suite"
	"seq/lang/workspace"
)

// keepWatching runs the suite, and then again whatever each change reaches, until it is interrupted.
func (r *runCommand) keepWatching(ctx context.Context) int {
	known := map[string]bool{}
	watcher := &suite.Watcher{List: func() []string {
		found, _ := workspace.Find(r.paths, ".seq") // A path that is missing for now is reported by the check.
		return slices.AppendSeq(found, maps.Keys(known))
	}}
	watcher.Mark()
	// pending holds the changes that no run has followed yet, as when a check failed.
	var pending []string
	for everything := true; ; {
		if p, ok := r.plan(); ok {
			p.cases = slices.DeleteFunc(slices.Clone(p.cases), func(c *suite.Case) bool {
				reached := everything
				for _, path := range c.Inputs(p.loader) {
					known[path], reached = true, reached || slices.Contains(pending, path)
				}
				return !reached
			})
			watcher.Mark()
			if everything, pending = false, nil; len(p.cases) > 0 {
				r.carryOut(ctx, p)
			}
		} else {
			for _, path := range workspaceFiles(p.loader, r.paths) {
				known[path] = true
			}
			watcher.Mark()
		}
		if ctx.Err() == nil {
			r.console.notef("\nWatching for changes. Press Ctrl+C to stop.\n\n")
		}
		if pending = append(pending, watcher.Next(ctx)...); ctx.Err() != nil {
			return exitCancelled
		}
	}
}

// workspaceFiles lists all that the paths' sequences could depend on: the cause of a refusal may be in any of it.
func workspaceFiles(loader *workspace.Loader, paths []string) (files []string) {
	selection, err := loader.Select(paths)
	if err != nil {
		return nil
	}
	seen := map[*workspace.Workspace]bool{}
	for _, selected := range selection.Files {
		if space := selected.Workspace; !seen[space] {
			seen[space], files = true, append(files, filepath.Join(space.Root, workspace.ConfigName))
			for _, file := range space.Files() {
				files = append(files, file.Path)
			}
		}
	}
	return files
}
