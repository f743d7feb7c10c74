package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/fileio"
)

// index says which files of a workspace may declare a name, so that only those are parsed.
type index struct {
	root   string
	names  map[string][]string
	byName map[string][]string
	// byAlias is keyed by what devharness also accepts: a name, a file name or a relative path, in any case.
	byAlias map[string][]string
}

// withIndex calls use with an index that is up to date.
func (w *Workspace) withIndex(use func(*index)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.index == nil {
		w.index = &index{root: w.Root, names: map[string][]string{}, byName: map[string][]string{}, byAlias: map[string][]string{}}
		// A folder that cannot be read declares nothing; selecting it is what reports the error.
		found, _ := walk(w.Root, walkRules{extensions: sequenceExtensions, reach: w.reach})
		for _, path := range found {
			w.pending[path] = true
		}
	}
	if len(w.pending) > 0 {
		w.skimPending()
	}
	use(w.index)
}

func (w *Workspace) skimPending() {
	paths := slices.Sorted(maps.Keys(w.pending))
	w.pending = map[string]bool{}
	names, present := make([][]string, len(paths)), make([]bool, len(paths))
	inParallel(len(paths), func(i int) { names[i], present[i] = w.loader.skim(paths[i]) })
	for i, path := range paths {
		w.index.remove(path)
		if present[i] {
			w.index.add(path, names[i])
		}
	}
}

// revisit has the file at path looked at again before the next look-up.
func (w *Workspace) revisit(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pending[path] = true
}

// skim returns the names that a file may declare, and whether it is a file of sequences at all.
func (l *Loader) skim(path string) (names []string, present bool) {
	file := l.opened(path)
	if file == nil || file.Source.Text == "" || fileio.IsJSON(path) {
		source, _, err := l.readSource(path)
		switch {
		case err != nil:
			return nil, !fileio.IsJSON(path) && fileio.IsFile(path)
		case fileio.IsJSON(path):
			name, isSequence := skimJSON(source.Text)
			if name != "" || !isSequence {
				return []string{name}, isSequence
			}
		default:
			if names, sure := skimSeq(source.Text); sure {
				return names, true
			}
		}
		file = l.Open(path)
	}
	return slices.Collect(maps.Keys(file.named)), true
}

func (x *index) add(path string, names []string) {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	x.names[path] = names
	for _, name := range names {
		x.byName[name] = append(x.byName[name], path)
	}
	for _, alias := range x.aliases(path) {
		x.byAlias[alias] = append(x.byAlias[alias], path)
	}
}

func (x *index) remove(path string) {
	if _, known := x.names[path]; !known {
		return
	}
	drop := func(from map[string][]string, keys []string) {
		for _, key := range keys {
			from[key] = slices.DeleteFunc(slices.Clone(from[key]), func(other string) bool { return other == path })
			if len(from[key]) == 0 {
				delete(from, key)
			}
		}
	}
	drop(x.byName, x.names[path])
	drop(x.byAlias, x.aliases(path))
	delete(x.names, path)
}

func (x *index) paths() []string { return slices.Sorted(maps.Keys(x.names)) }

func (x *index) aliases(path string) []string {
	aliases := fileAliases(x.root, path)
	for _, name := range x.names[path] {
		aliases = append(aliases, aliasOf(name))
	}
	slices.Sort(aliases)
	return slices.Compact(aliases)
}

func fileAliases(root, path string) []string {
	relative := strings.TrimPrefix(strings.TrimPrefix(path, root), string(filepath.Separator))
	return []string{aliasOf(filepath.ToSlash(relative)), aliasOf(filepath.Base(path))}
}

func aliasOf(name string) string {
	if hasExtension(name, sequenceExtensions) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return strings.ToLower(name)
}
