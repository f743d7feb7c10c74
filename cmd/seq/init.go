package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"seq/lang/fileio"
)

//go:embed starter
var starter embed.FS

// newInitCommand writes a new workspace.
func newInitCommand() command {
	return command{
		name: "init", args: "[FOLDER]", summary: "Write a workspace whose first sequence passes at once",
		setup: func(*pflag.FlagSet) action { return initialise },
	}
}

func initialise(c console, args []string) int {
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

// writeStarter writes nothing if it would replace anything.
func writeStarter(folder string) (written []string, err error) {
	files, err := fs.Sub(starter, "starter")
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path := filepath.Join(folder, name)
		if fileio.Exists(path) {
			return fmt.Errorf("%s exists already, so nothing was written", path)
		}
		written = append(written, path)
		return nil
	})
	if err == nil {
		err = os.CopyFS(folder, files)
	}
	if err != nil {
		return nil, err
	}
	return written, nil
}
