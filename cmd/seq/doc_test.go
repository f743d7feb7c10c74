package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"seq/lang/fileio"
)

func markdownFiles(t *testing.T, folder string) []string {
	t.Helper()
	var paths []string
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestReferenceIsFresh(t *testing.T) {
	folder := filepath.Join("..", "..", "docs", "reference")
	want := map[string]string{}
	for _, path := range markdownFiles(t, folder) {
		want[path] = ""
	}
	for name, text := range theManual().Pages() {
		want[filepath.Join(folder, name)] = text
	}
	for path, text := range want {
		var err error
		switch saved, _ := os.ReadFile(path); {
		case strings.ReplaceAll(string(saved), "\r\n", "\n") == text:
		case !*update:
			t.Errorf("%s is stale: run `go generate ./cmd/seq`", path)
		case text == "":
			err = os.Remove(path)
		default:
			err = fileio.WriteAtomic(path, []byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// The examples package runs each of these, from the reference.
func TestEveryStepHasAnExample(t *testing.T) {
	m := theManual()
	for _, name := range m.Names() {
		for _, entry := range m.Lookup(name) {
			if verb := m.Registry.Verb(name); verb != nil && entry.Kind == "step" && entry.Example == "" && verb.Action.Refusal == "" {
				t.Errorf("%s has no example", name)
			}
		}
	}
}

var (
	shellBlock  = regexp.MustCompile("(?s)```sh\n.*?```")
	commandLine = regexp.MustCompile(`(?m)(?:^|&& |\| )seq ([^#&|\n]+)`)
)

// The examples package runs these. This holds also for those that it excuses, or runs with other addresses.
func TestCommandLinesInTheManualParse(t *testing.T) {
	count := 0
	for _, path := range markdownFiles(t, filepath.Join("..", "..", "docs")) {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range commandLine.FindAllStringSubmatch(strings.Join(shellBlock.FindAllString(string(page), -1), "\n"), -1) {
			count++
			words := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(line[1], -1)
			cmd, err := findCommand(words[0])
			if err == nil {
				flags, _ := cmd.flags()
				err = flags.Parse(words[1:])
			}
			if err != nil {
				t.Errorf("%s: seq %s: %v", path, line[1], err)
			}
		}
	}
	if count == 0 {
		t.Error("no command line was found")
	}
}

func TestEveryFailureIsExplained(t *testing.T) {
	source, err := os.ReadFile(filepath.Join("..", "..", "interp", "fault", "fault.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, code := range regexp.MustCompile(`Code = "(.*)"`).FindAllSubmatch(source, -1) {
		if len(theManual().Lookup(string(code[1]))) == 0 {
			t.Errorf("`seq doc %s` finds nothing", code[1])
		}
	}
}
