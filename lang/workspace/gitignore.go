package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v6/plumbing/format/gitignore"

	"seq/lang/fileio"
)

const ignoreName = ".gitignore"

// ignoreRules are the patterns in force in a folder, outermost first. They match absolute paths.
type ignoreRules []gitignore.Pattern

// ignoresAbove reads the files between a repository's top and folder. If they ignore folder
// itself or all that it holds, the user has named it in spite of them, and they do not count.
func ignoresAbove(folder string) ignoreRules {
	chain := []string{folder}
	for at := folder; !fileio.Exists(filepath.Join(at, ".git")); {
		if at == filepath.Dir(at) {
			return nil
		}
		at = filepath.Dir(at)
		chain = append(chain, at)
	}
	var rules ignoreRules
	for i := len(chain) - 1; i > 0; i-- {
		rules = rules.with(chain[i])
		if rules.ignoresFolder(chain[i-1]) {
			return nil
		}
	}
	if rules.ignoresFolder(filepath.Join(folder, anyName)) {
		return nil
	}
	return rules
}

// with adds the patterns of a folder's own file.
func (r ignoreRules) with(folder string) ignoreRules {
	name := filepath.Join(folder, ignoreName)
	if !fileio.IsFile(name) {
		return r
	}
	source, _, err := fileio.ReadSource(name)
	if err != nil {
		return r
	}
	r = slices.Clip(r)
	for line := range strings.Lines(source.Text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			r = append(r, gitignore.ParsePattern(line, pathParts(folder)))
		}
	}
	return r
}

func (r ignoreRules) ignoresFolder(folder string) bool { return r.match(folder, true) }

// anyName is matched only by a pattern that takes all of a folder's files, such as `build/*`.
const anyName = "\x00"

// ignoresFile is true of a file that is ignored for where it lies. A pattern for names, such as `*.json`, hides no sequence.
func (r ignoreRules) ignoresFile(path string) bool {
	return r.match(path, false) && r.match(filepath.Join(filepath.Dir(path), anyName), false)
}

func (r ignoreRules) match(path string, isFolder bool) bool {
	return len(r) > 0 && gitignore.NewMatcher(r).Match(pathParts(path), isFolder)
}

func pathParts(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == filepath.Separator })
}
