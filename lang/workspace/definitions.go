package workspace

import (
	"maps"
	"slices"

	"seq/lang/fileio"
	"seq/lang/ir"
)

// Definition returns the `let` outside any block that a name means, seen from a file, or nil.
func (l *Loader) Definition(from *ir.File, name string) *ir.Definition {
	if found := l.DefinitionCandidates(from, name); len(found) > 0 {
		return found[0]
	}
	return nil
}

// DefinitionCandidates is Candidates for definitions. A JSON file knows only its own.
func (l *Loader) DefinitionCandidates(from *ir.File, name string) []*ir.Definition {
	file := l.owner(from)
	own := file.defined[name]
	if file.defined == nil {
		own = from.Defined(name)
	}
	if own != nil {
		return []*ir.Definition{own}
	}
	if fileio.IsJSON(file.Path) {
		return nil
	}
	var paths []string
	file.Workspace.withIndex(func(x *index) { paths = x.byDefinition[name] })
	return nearest(l, file.Path, paths, func(other *File) *ir.Definition { return other.defined[name] })
}

// DefinitionNames lists, in order, the names that may mean a definition in a file. A few may turn out not to.
func (l *Loader) DefinitionNames(from *ir.File) []string {
	var names []string
	l.WorkspaceOf(from.Source.Path).withIndex(func(x *index) { names = slices.Collect(maps.Keys(x.byDefinition)) })
	for _, definition := range from.Definitions {
		names = append(names, definition.Name.Text)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// definitionsByName keeps the first of each name.
func definitionsByName(file *ir.File) map[string]*ir.Definition {
	defined := make(map[string]*ir.Definition, len(file.Definitions))
	for _, definition := range slices.Backward(file.Definitions) {
		defined[definition.Name.Text] = definition
	}
	return defined
}

func (l *Loader) uses(user, used *File) bool {
	return slices.ContainsFunc(user.uses(), func(name string) bool {
		definition := l.Definition(user.IR, name)
		return definition != nil && definition.File == used.IR
	})
}

// DefinitionFiles lists a file and those whose definitions it may use, directly or not.
func (l *Loader) DefinitionFiles(file *File) []*File {
	files := []*File{file}
	for i := 0; i < len(files); i++ {
		for _, name := range files[i].uses() {
			definition := l.Definition(files[i].IR, name)
			if definition == nil {
				continue
			}
			if holder := l.FileOf(definition.File); holder != nil && !slices.Contains(files, holder) {
				files = append(files, holder)
			}
		}
	}
	return files
}

// outsideUses lists the names that may mean a definition of another file.
func (f *File) outsideUses() []string {
	var free []ir.FreeName
	for _, sequence := range f.IR.Sequences {
		free = append(free, sequence.FreeNames()...)
	}
	for _, definition := range f.IR.Definitions {
		free = append(free, definition.FreeNames()...)
	}
	var names []string
	for _, name := range free {
		if f.defined[name.Text] == nil {
			names = append(names, name.Text)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
