package suite

import (
	"path/filepath"
	"strings"

	"seq/lang/ir"
	"seq/lang/workspace"
)

// FileID is how the ID of each of a file's cases begins: its path in its workspace.
func FileID(file *workspace.File) string {
	path, err := filepath.Rel(file.Workspace.Root, file.Path)
	if err != nil {
		path = file.Path
	}
	return filepath.ToSlash(path)
}

// FileIDIn returns the part of an ID that names the file.
func FileIDIn(id string) string {
	file, _, _ := strings.Cut(id, "::")
	return file
}

// SequenceID is the ID of a sequence's cases, without the row and the project.
func SequenceID(file *workspace.File, sequence *ir.Sequence) string {
	return FileID(file) + "::" + sequence.Name.Text
}

// IsUnder reports whether an ID is the case's own, or that of its file, its sequence or its row.
func (c *Case) IsUnder(id string) bool {
	file := FileIDIn(c.ID)
	return id == c.ID || id == file || id == file+"::"+c.Sequence.Name.Text || id+"@"+c.Settings.Project == c.ID
}
