package reader

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"seq/lang/fileio"
)

// resolve finds the file that an import means: by a relative path, or by an alias of tsconfig.json or package.json.
func (r *loader) resolve(folder, name string) string {
	if strings.HasPrefix(name, ".") {
		return sourceFile(filepath.Join(folder, name))
	}
	for _, candidate := range r.aliases(folder, name) {
		if path := sourceFile(candidate); path != "" {
			return path
		}
	}
	return ""
}

func sourceFile(path string) string {
	candidates := []string{}
	if slices.Contains(extensions, filepath.Ext(path)) {
		candidates = append(candidates, path)
	}
	for _, stem := range []string{path, strings.TrimSuffix(path, ".js"), strings.TrimSuffix(path, ".mjs"), filepath.Join(path, "index")} {
		for _, extension := range extensions {
			candidates = append(candidates, stem+extension)
		}
	}
	for _, candidate := range candidates {
		if info, err := os.Stat(candidate); err == nil && info.Mode().IsRegular() {
			return candidate
		}
	}
	return ""
}

// nearest reads the first of the named files in a folder or above it, and gives what it exports.
func (r *loader) nearest(folder string, names ...string) (exports value, home string) {
	for folder = fileio.Absolute(folder); ; folder = filepath.Dir(folder) {
		for _, name := range names {
			if path := sourceFile(filepath.Join(folder, name)); path != "" {
				if src, _, err := fileio.ReadSource(path); err == nil {
					if m, failure := r.load(src, false); failure == nil {
						return m.exports(), folder
					}
				}
				return undefined{}, folder
			}
		}
		if folder == filepath.Dir(folder) {
			return undefined{}, ""
		}
	}
}

func (r *loader) aliases(folder, name string) []string {
	if strings.HasPrefix(name, "#") {
		manifest, home := r.nearest(folder, "package.json")
		if found := r.aliased(r.at(manifest, "imports"), home, name); found != nil {
			return found
		}
	}
	settings, home := r.nearest(folder, "tsconfig.json", "jsconfig.json")
	base, hasBase := constant[string](r.at(settings, "compilerOptions", "baseUrl"))
	candidates := r.aliased(r.at(settings, "compilerOptions", "paths"), filepath.Join(home, base), name)
	if hasBase {
		candidates = append(candidates, filepath.Join(home, base, name))
	}
	return candidates
}

// aliased gives the paths that a table of patterns has for a name.
func (r *loader) aliased(table value, folder, name string) (paths []string) {
	patterns, ok := table.(*object)
	if !ok {
		return nil
	}
	for i, pattern := range patterns.keys {
		prefix, wild := strings.CutSuffix(pattern, "*")
		if rest, fits := strings.CutPrefix(name, prefix); fits && (wild || rest == "") {
			for _, target := range r.itemsOf(patterns.values[i]) {
				path, _ := constant[string](target)
				paths = append(paths, filepath.Join(folder, strings.Replace(path, "*", rest, 1)))
			}
		}
	}
	return paths
}

// plainModules lists those of Node that specs use outside their tests, and the package that every config does.
var plainModules = strings.Fields("fs fs/promises path os process child_process url crypto util dotenv")

// mayUsePlaywright reports whether a package depends on it, or is not installed so that nobody can tell.
func (r *loader) mayUsePlaywright(specifier string) bool {
	if strings.HasPrefix(specifier, "node:") || slices.Contains(plainModules, specifier) {
		return false
	}
	folder := filepath.Dir(r.scope.module.script.Source.Path)
	manifest, home := r.nearest(folder, filepath.Join("node_modules", packageName.FindString(specifier), "package.json"))
	needed := slices.Concat(r.options(r.at(manifest, "dependencies")).keys, r.options(r.at(manifest, "peerDependencies")).keys)
	return home == "" || slices.ContainsFunc(needed, func(name string) bool { return strings.Contains(name, "playwright") })
}

var packageName = regexp.MustCompile(`^(?:@[^/]+/)?[^/]+`)
