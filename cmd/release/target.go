package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// target is the checkout, and a platform to build it for.
type target struct{ root, system, arch string }

func targetsOf(root string, platforms []string) ([]target, error) {
	var targets []target
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		if system == "" || arch == "" {
			return nil, fmt.Errorf("a platform is written SYSTEM/ARCH, not %q", platform)
		}
		targets = append(targets, target{root, system, arch})
	}
	return targets, nil
}

func (t target) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = t.root, os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s for %s/%s: %w", args[0], t.system, t.arch, err)
	}
	return string(out), nil
}

// build returns the program, static and without its symbol table and debugging information.
func (t target) build(flags []string) (file, error) {
	program := file{name: "seq", mode: 0o755}
	if t.system == "windows" {
		program.name += ".exe"
	}
	scratch, err := os.MkdirTemp("", "seq-release")
	if err != nil {
		return program, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, program.name)
	if _, err := t.goCommand(slices.Concat([]string{"build", "-ldflags=-s -w", "-o", path}, flags, []string{"./cmd/seq"})...); err != nil {
		return program, err
	}
	program.data, err = os.ReadFile(path)
	return program, err
}
