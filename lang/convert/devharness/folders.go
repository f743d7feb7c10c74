package devharness

import (
	"os"
	"path/filepath"
)

// The names of the folder in which devharness keeps a project's files.
const (
	Folder       = ".devharness"
	FormerFolder = ".cdp-tools"
)

// IsFolderName reports whether devharness keeps a project's files under this name.
func IsFolderName(name string) bool { return name == Folder || name == FormerFolder }

// IsSequencesFolder reports whether a folder is where devharness keeps a project's sequences.
func IsSequencesFolder(path string) bool { return isOwn(path, "sequences") }

// IsConfig reports whether a file holds devharness's settings.
func IsConfig(path string) bool { return isOwn(path, "config.json") }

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
