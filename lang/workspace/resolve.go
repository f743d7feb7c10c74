package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/fileio"
	"seq/lang/ir"
)

// Resolve returns what a name in `run` or `given` means, seen from a file, or nil.
func (l *Loader) Resolve(from *ir.File, name string) *ir.Sequence {
	if found := l.Candidates(from, name); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Candidates returns the sequences that have the best claim to a name; several make it ambiguous.
// The file's own comes first, then those that share the most folders with it, then those in its notation.
func (l *Loader) Candidates(from *ir.File, name string) []*ir.Sequence {
	file := l.FileOf(from)
	if file == nil {
		// The file has changed since, or comes from elsewhere; its path still says where it stands.
		if own := from.Named(name); own != nil {
			return []*ir.Sequence{own}
		}
		file = &File{Path: l.absolute(from.Source.Path), Workspace: l.WorkspaceOf(from.Source.Path)}
	}
	if own := file.named[name]; own != nil {
		return []*ir.Sequence{own}
	}
	w := file.Workspace
	var byName, byAlias []string
	w.withIndex(func(x *index) { byName, byAlias = x.byName[name], x.byAlias[aliasOf(name)] })
	found := nearest(l, file.Path, byName, func(other *File) *ir.Sequence { return other.named[name] })
	if len(found) == 0 && (w.Devharness || fileio.IsJSON(file.Path) || slices.ContainsFunc(from.Sequences, (*ir.Sequence).Imported)) {
		found = nearest(l, file.Path, byAlias, func(other *File) *ir.Sequence { return other.byFileName(aliasOf(name)) })
		if len(found) == 0 {
			found = nearest(l, file.Path, byAlias, func(other *File) *ir.Sequence { return other.byFoldedName(name) })
		}
	}
	return found
}

func (f *File) byFileName(alias string) *ir.Sequence {
	if len(f.IR.Sequences) > 0 && slices.Contains(fileAliases(f.Workspace.Root, f.Path), alias) {
		return f.IR.Sequences[0]
	}
	return nil
}

func (f *File) byFoldedName(name string) *ir.Sequence {
	for _, sequence := range f.IR.Sequences {
		if strings.EqualFold(sequence.Name.Text, name) {
			return sequence
		}
	}
	return nil
}

// nearest returns what pick finds in those of the paths that are closest to from.
func nearest[T any](l *Loader, from string, paths []string, pick func(*File) *T) []*T {
	var found []*T
	best := -1
	for _, path := range slices.Sorted(slices.Values(paths)) {
		rank := closeness(from, path)
		if rank < best {
			continue
		}
		if picked := pick(l.Open(path)); picked != nil {
			if rank > best {
				found, best = nil, rank
			}
			found = append(found, picked)
		}
	}
	return found
}

func closeness(from, to string) int {
	shared := 0
	for i := 0; i < min(len(from), len(to)) && from[i] == to[i]; i++ {
		if from[i] == filepath.Separator {
			shared++
		}
	}
	if fileio.IsJSON(from) == fileio.IsJSON(to) {
		return 2*shared + 1
	}
	return 2 * shared
}

// Names lists, in order, the names that `run` may use in a file.
func (l *Loader) Names(from *ir.File) []string {
	var names []string
	l.WorkspaceOf(from.Source.Path).withIndex(func(x *index) { names = slices.Collect(maps.Keys(x.byName)) })
	for _, sequence := range from.Sequences {
		names = append(names, sequence.Name.Text)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// Callers returns the other files that call a sequence or use a definition of this one, directly or through others.
// It reads the whole workspace.
func (l *Loader) Callers(file *File) []*File {
	callersOf := map[string][]*File{}
	for _, other := range file.Workspace.Files() {
		for _, name := range slices.Concat(other.calls(), other.uses()) {
			callersOf[aliasOf(name)] = append(callersOf[aliasOf(name)], other)
		}
	}
	found, seen := []*File{file}, map[*File]bool{file: true}
	for i := 0; i < len(found); i++ {
		for _, alias := range found[i].aliases() {
			for _, caller := range callersOf[alias] {
				if !seen[caller] && (l.calls(caller, found[i]) || l.uses(caller, found[i])) {
					seen[caller] = true
					found = append(found, caller)
				}
			}
		}
	}
	return found[1:]
}

func (f *File) aliases() []string {
	aliases := fileAliases(f.Workspace.Root, f.Path)
	for _, sequence := range f.IR.Sequences {
		aliases = append(aliases, aliasOf(sequence.Name.Text))
	}
	for name := range f.defined {
		aliases = append(aliases, aliasOf(name))
	}
	return aliases
}

func (l *Loader) calls(caller, callee *File) bool {
	return slices.ContainsFunc(caller.calls(), func(name string) bool {
		called := l.Resolve(caller.IR, name)
		return called != nil && called.File == callee.IR
	})
}

// outsideCalls lists the names that the file calls and does not declare.
func (f *File) outsideCalls() []string {
	var names []string
	for _, sequence := range f.IR.Sequences {
		for _, name := range sequence.Calls() {
			if f.named[name.Text] == nil {
				names = append(names, name.Text)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
