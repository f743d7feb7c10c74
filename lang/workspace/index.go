package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/convert/devharness"
	"seq/lang/fileio"
)

// index says which files of a workspace may declare a name, so that only those are parsed.
type index struct {
	root   string
	names  map[string][]string
	byName map[string][]string
	// byAlias is keyed by what a JSON sequence may also call by: a name, a file name or a relative path, in any case.
	byAlias map[string][]string
	// defined and byDefinition are names and byName for definitions.
	defined      map[string][]string
	byDefinition map[string][]string
}

// declared is the names that a file may declare.
type declared struct{ sequences, definitions []string }

// withIndex calls use with an index that is up to date.
func (w *Workspace) withIndex(use func(*index)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.index == nil {
		w.index = &index{
			root: w.Root, names: map[string][]string{}, byName: map[string][]string{}, byAlias: map[string][]string{},
			defined: map[string][]string{}, byDefinition: map[string][]string{},
		}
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
	names, present := make([]declared, len(paths)), make([]bool, len(paths))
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
func (l *Loader) skim(path string) (names declared, present bool) {
	file := l.opened(path)
	if file == nil || file.Source.Text == "" || fileio.IsJSON(path) {
		source, _, err := l.readSource(path)
		switch {
		case err != nil:
			return declared{}, !fileio.IsJSON(path) && fileio.IsFile(path)
		case fileio.IsJSON(path):
			name, isSequence := devharness.Skim(source.Text)
			if name != "" || !isSequence {
				return declared{sequences: []string{name}}, isSequence
			}
		default:
			if sequences, sure := skimSeq(source.Text); sure {
				return declared{sequences, skimDefinitions(source.Text)}, true
			}
		}
		file = l.Open(path)
	}
	names.sequences = slices.Collect(maps.Keys(file.named))
	// A JSON file carries copies of the definitions that it uses, which are not for others.
	if !fileio.IsJSON(path) {
		names.definitions = slices.Collect(maps.Keys(file.defined))
	}
	return names, true
}

// skimDefinitions finds the names that a .seq text may define. It leaves out a `let` that is both
// indented and after an open brace, so that looking up a common variable does not parse every file.
func skimDefinitions(text string) []string {
	var names []string
	depth := 0
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		rest, isLet := strings.CutPrefix(strings.TrimLeftFunc(line, isBlank), "let")
		if isLet && (depth <= 0 || strings.HasPrefix(line, "let")) {
			name, _, _ := strings.Cut(rest, "=")
			name, _, _ = strings.Cut(name, "(")
			names = append(names, strings.Trim(strings.TrimFunc(name, isBlank), `"'`))
		}
		if !strings.HasPrefix(line, "#") {
			depth += strings.Count(line, "{") - strings.Count(line, "}")
		}
	}
	return names
}

func (x *index) add(path string, found declared) {
	x.defined[path] = slices.Compact(slices.Sorted(slices.Values(found.definitions)))
	for _, name := range x.defined[path] {
		x.byDefinition[name] = append(x.byDefinition[name], path)
	}
	names := slices.Compact(slices.Sorted(slices.Values(found.sequences)))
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
	drop(x.byDefinition, x.defined[path])
	delete(x.names, path)
	delete(x.defined, path)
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
