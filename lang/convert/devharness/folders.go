package devharness

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// The names of the folder in which devharness keeps a project's files.
const (
	Folder       = ".devharness"
	FormerFolder = ".cdp-tools"
)

const configName = "config.json"

// IsFolderName reports whether devharness keeps a project's files under this name.
func IsFolderName(name string) bool { return name == Folder || name == FormerFolder }

// IsSequencesFolder reports whether a folder is where devharness keeps a project's sequences.
func IsSequencesFolder(path string) bool { return isOwn(path, "sequences") }

// IsConfig reports whether a file holds devharness's settings.
func IsConfig(path string) bool { return isOwn(path, configName) }

func isOwn(path, name string) bool {
	return filepath.Base(path) == name && IsFolderName(filepath.Base(filepath.Dir(path)))
}

// SequencesBelow is where devharness keeps a project's sequences: under its newer name if that is in use.
func SequencesBelow(project string) string {
	if _, err := os.Stat(filepath.Join(project, Folder)); err == nil {
		return filepath.Join(project, Folder, "sequences")
	}
	return filepath.Join(project, FormerFolder, "sequences")
}

// Skim reports whether a JSON text is meant as a sequence, and its name. A broken text that
// speaks of commands is one, so that a stray comma never takes a sequence out of its suite unnoticed.
func Skim(text string) (name string, isSequence bool) {
	if !strings.Contains(text, `"commands"`) {
		return "", false
	}
	if !json.Valid([]byte(text)) {
		return "", true
	}
	var keys map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &keys) != nil || keys["commands"] == nil {
		return "", false
	}
	if json.Unmarshal(keys["name"], &name) != nil {
		return "", true
	}
	return name, true
}
