package interp

import (
	"fmt"
	"path/filepath"
)

// CheckWritable fails for a path outside the output folder, if the run is under a policy or its files are confined.
func (s Settings) CheckWritable(path string) error {
	if !s.ConfineFiles && !s.Policy.ReadOnly && !s.Policy.NoEval && !s.Policy.LimitsOrigins() {
		return nil
	}
	output := realPath(s.withDefaults().Output)
	if isBelow(path, output) {
		return nil
	}
	return fmt.Errorf("%s is outside %s, which is the only place where a run under a policy or MCP may write", path, output)
}

// InWorkspace reports whether a path, with its links followed, is below Root.
func (s Settings) InWorkspace(path string) bool { return isBelow(path, realPath(s.Root)) }

func isBelow(path, folder string) bool {
	below, err := filepath.Rel(folder, realPath(path))
	return err == nil && filepath.IsLocal(below)
}

// realPath returns the absolute path with the links followed in the part of it that exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	folder := filepath.Dir(path)
	if folder == path {
		return path
	}
	return filepath.Join(realPath(folder), filepath.Base(path))
}
