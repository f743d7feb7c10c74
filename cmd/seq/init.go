package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/pflag"

	"seq/lang/fileio"
)

//go:embed starter
var starter embed.FS

// newInitCommand writes a new workspace.
func newInitCommand() command {
	return command{name: "init", args: "[FOLDER]", summary: "Write a workspace whose first sequence passes at once", setup: func(*pflag.FlagSet) action {
		return func(c console, args []string) int {
			if len(args) > 1 {
				return c.refuse(errors.New("init takes one folder"))
			}
			folder := filepath.Clean(append(args, ".")[0])
			written, err := writeStarter(folder)
			for _, path := range written {
				c.printf("wrote %s\n", path)
			}
			if err != nil {
				return c.refuse(err)
			}
			c.printf("\nRun it with `seq run %s`. Then set baseUrl in seq.toml to your own app.\n", folder)
			return exitOK
		}
	}}
}

// writeStarter writes nothing if it would replace anything.
func writeStarter(folder string) (written []string, err error) {
	files, err := fs.ReadDir(starter, "starter")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if path := filepath.Join(folder, file.Name()); fileio.Exists(path) {
			return nil, fmt.Errorf("%s exists already, so nothing was written", path)
		}
	}
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		text, err := starter.ReadFile("starter/" + file.Name())
		if err == nil {
			err = fileio.WriteAtomic(path, text)
		}
		if err != nil {
			return written, err
		}
		written = append(written, path)
	}
	return written, nil
}
