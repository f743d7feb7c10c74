//go:build !unix

package fileio

import "io/fs"

// takeOver has nothing to do where a new file inherits its rights from its folder.
func takeOver(string, fs.FileInfo) bool { return true }
