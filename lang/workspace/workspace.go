package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/fileio"
)

// ConfigName is the name of the file that marks a workspace and holds its settings.
const ConfigName = "seq.toml"

// Workspace is a folder whose sequences may call each other, with its settings.
type Workspace struct {
	Root string
	// Devharness is set when Root is the `sequences` folder of a devharness project.
	Devharness bool
	// Config holds its settings in the loader's environment.
	Config Config
	// Diagnostics are those of its settings.
	Diagnostics []diag.Diagnostic

	loader *Loader
	reach  reach
	setup  sync.Once
	// defaults are the settings that seq.toml starts from, and file is empty if there is none.
	defaults Config
	file     *settingsFile
	// foreign is zero unless Devharness is set.
	foreign devharness.Config

	mu sync.Mutex
	// index is nil until a name has to be looked up.
	index *index
	// pending holds the files that the index must look at, beside those that a walk finds.
	pending map[string]bool
}

// reach says how far a workspace is searched. A folder that nobody named may be huge.
type reach int

const (
	// shallow is for a file that lies in a home folder, a temporary one or the root: `_` folders only.
	shallow reach = iota + 1
	// bounded is for any other file's own folder: the nearest maxFolders below it.
	bounded
	whole
)

// AddFolder makes a folder the workspace of the files below it that have no seq.toml above them.
func (l *Loader) AddFolder(folder string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	folder = l.absolute(folder)
	if l.folders[folder] != whole {
		l.folders[folder] = whole
		l.forgetAll()
	}
}

// WorkspaceOf returns the workspace of the file at path.
func (l *Loader) WorkspaceOf(path string) *Workspace {
	return l.workspaceAt(filepath.Dir(l.absolute(path)))
}

func (l *Loader) workspaceAt(folder string) *Workspace {
	l.mu.Lock()
	root, reach := l.rootOf(folder)
	w := l.workspaces[root]
	if w == nil {
		w = &Workspace{Root: root, Devharness: devharness.IsSequencesFolder(root), loader: l, reach: reach, pending: map[string]bool{}}
		l.workspaces[root] = w
		for path := range l.unsaved {
			if owner, _ := l.rootOf(filepath.Dir(path)); owner == root && hasExtension(path, sequenceExtensions) {
				w.pending[path] = true
			}
		}
	}
	environment := l.environment
	l.mu.Unlock()
	w.setup.Do(func() { w.readConfig(environment) })
	return w
}

// rootOf finds the nearest marked folder; else the outermost one that the user gave; else folder itself.
func (l *Loader) rootOf(folder string) (string, reach) {
	if root := l.markedRoot(folder); root != "" {
		return root, whole
	}
	root, onlyLibraries := "", true
	for above := folder; ; above = filepath.Dir(above) {
		if reach := l.folders[above]; reach > shallow || reach == shallow && onlyLibraries {
			root = above
		}
		name := filepath.Base(above)
		if above == filepath.Dir(above) || isPassedOver(name) {
			break
		}
		onlyLibraries = onlyLibraries && isLibrary(name)
	}
	if root == "" {
		root, l.folders[folder] = folder, reachOfOwnFolder(folder)
	}
	return root, l.folders[root]
}

func (l *Loader) markedRoot(folder string) string {
	root, known := l.marked[folder]
	if !known {
		if devharness.IsSequencesFolder(folder) || fileio.IsFile(filepath.Join(folder, ConfigName)) {
			root = folder
		} else if parent := filepath.Dir(folder); parent != folder {
			root = l.markedRoot(parent)
		}
		l.marked[folder] = root
	}
	return root
}

func reachOfOwnFolder(folder string) reach {
	home, _ := os.UserHomeDir()
	if folder == filepath.Dir(folder) || slices.Contains([]string{home, filepath.Clean(os.TempDir()), "/tmp"}, folder) {
		return shallow
	}
	return bounded
}

// isLibrary knows a folder of helpers. A name such as __tests__ is another tool's convention.
func isLibrary(folderName string) bool {
	isWrapped := strings.HasPrefix(folderName, "__") && strings.HasSuffix(folderName, "__")
	return strings.HasPrefix(folderName, "_") && !isWrapped
}

// underLibrary reports whether a folder between root and the file at path starts with `_`.
func underLibrary(root, path string) bool {
	between, _ := strings.CutPrefix(filepath.Dir(path), root)
	return slices.ContainsFunc(strings.Split(between, string(filepath.Separator)), isLibrary)
}

// Files reads every file of the workspace.
func (w *Workspace) Files() []*File {
	var paths []string
	w.withIndex(func(x *index) { paths = x.paths() })
	return w.loader.openAll(paths)
}
