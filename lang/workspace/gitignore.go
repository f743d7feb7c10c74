package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/fileio"
)

const ignoreName = ".gitignore"

// ignoreFile is what one .gitignore says about folders. A nil one ignores nothing.
type ignoreFile struct {
	folder string
	rules  []ignoreRule
	outer  *ignoreFile
}

type ignoreRule struct {
	segments []string
	negated  bool
}

// ignoresAbove reads the files between a repository's top and folder. If they ignore folder
// itself, the user has named it in spite of them, and they do not count.
func ignoresAbove(folder string) *ignoreFile {
	chain := []string{folder}
	for at := folder; !fileio.Exists(filepath.Join(at, ".git")); {
		if at == filepath.Dir(at) {
			return nil
		}
		at = filepath.Dir(at)
		chain = append(chain, at)
	}
	var file *ignoreFile
	for i := len(chain) - 1; i > 0; i-- {
		if file = readIgnores(chain[i], file); file.ignores(chain[i-1]) {
			return nil
		}
	}
	return file
}

func readIgnores(folder string, outer *ignoreFile) *ignoreFile {
	name := filepath.Join(folder, ignoreName)
	if !fileio.IsFile(name) {
		return outer
	}
	source, _, err := fileio.ReadSource(name)
	if err != nil {
		return outer
	}
	file := &ignoreFile{folder: folder, outer: outer}
	for line := range strings.Lines(source.Text) {
		if line = strings.TrimRight(line, " \r\n"); line != "" && line[0] != '#' {
			file.rules = append(file.rules, parseIgnoreRule(line, source.Text))
		}
	}
	return file
}

func parseIgnoreRule(line, wholeFile string) ignoreRule {
	pattern, negated := strings.CutPrefix(line, "!")
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(pattern, "/")
	// `build/*` leaves nothing of build, unless another line takes a part of it back.
	if folder := strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/*"); folder != pattern && folder != "**" {
		if !strings.Contains(wholeFile, "!"+folder+"/") && !strings.Contains(wholeFile, "!/"+folder+"/") {
			pattern = folder
		}
	}
	return ignoreRule{slices.Collect(strings.SplitSeq(strings.ReplaceAll(pattern, "[!", "[^"), "/")), negated}
}

// ignores applies git's order: the innermost file that speaks of the folder decides, by its last such line.
func (f *ignoreFile) ignores(folder string) bool {
	for ; f != nil; f = f.outer {
		relative, err := filepath.Rel(f.folder, folder)
		if err != nil {
			continue
		}
		names := strings.Split(filepath.ToSlash(relative), "/")
		for _, rule := range slices.Backward(f.rules) {
			if rule.matches(names) {
				return !rule.negated
			}
		}
	}
	return false
}

func (r ignoreRule) matches(names []string) bool {
	// reached[i] says that the segments so far match the first i names.
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for n, segment := range r.segments {
		last := n == len(r.segments)-1
		if segment != "**" || last {
			for i := len(names); i > 0; i-- {
				matched, _ := path.Match(segment, names[i-1])
				reached[i] = reached[i-1] && matched
			}
			reached[0] = false
		}
		for i := 1; segment == "**" && i <= len(names); i++ {
			reached[i] = reached[i] || reached[i-1]
		}
	}
	return reached[len(names)]
}
