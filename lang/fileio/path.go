package fileio

import (
	"path/filepath"
	"strings"
	"unicode"
)

// SafeName turns any text into one short file name that stays in its folder on every system.
func SafeName(text string) string {
	const longest = 60
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	name := []rune(strings.Join(words, "-"))
	if len(name) == 0 {
		return "unnamed"
	}
	return string(name[:min(len(name), longest)])
}

// Stem returns a file's name without its folder and its last extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// IsJSON reports whether a path ends in .json, in any case.
func IsJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// Absolute is filepath.Abs, but leaves the path as it is if the working folder is gone.
func Absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// Canonical is Absolute with links followed, where they can be: an editor and a shell may reach one file by different ones.
func Canonical(path string) string {
	path = Absolute(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// IsWithin reports whether path is folder or lies below it. Both must be clean, and links are not followed.
func IsWithin(path, folder string) bool {
	const separator = string(filepath.Separator)
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, separator)+separator)
}
