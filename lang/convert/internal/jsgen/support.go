package jsgen

import (
	"embed"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
)

//go:embed support/*.ts
var sharedSupport embed.FS

// SharedSupport gives the TypeScript modules that every library's support file holds, one after another.
func SharedSupport() string { return ReadAll(sharedSupport, "support/*.ts") }

// ReadAll joins the embedded files that match a pattern.
func ReadAll(files embed.FS, pattern string) string {
	var all strings.Builder
	paths, _ := fs.Glob(files, pattern) // The patterns are constants.
	for _, path := range paths {
		text, _ := files.ReadFile(path) // It is embedded.
		all.Write(text)
	}
	return all.String()
}

// JoinModules makes one module of several that import each other, with one import from each package.
func JoinModules(source string) string {
	statement := regexp.MustCompile(`(?m)^(?:import|export) (type )?(?:\{([^}]*)\}|(\w+)|\*) from ['"](.*)['"];\n`)
	imported := map[string][]string{}
	for _, found := range statement.FindAllStringSubmatch(source, -1) {
		kind, names, whole, from := found[1], found[2], found[3], found[4]
		if strings.HasPrefix(from, ".") {
			continue
		}
		if whole != "" {
			imported[from] = append(imported[from], DefaultImport+whole)
		}
		for name := range strings.SplitSeq(names, ",") {
			name = strings.TrimSpace(name)
			if name != "" {
				imported[from] = append(imported[from], kind+name)
			}
		}
	}
	var head Writer
	head.Comment("What the exported tests need of seq. Keep it beside them.")
	for _, from := range slices.Sorted(maps.Keys(imported)) {
		head.Import(imported[from], from)
	}
	return regexp.MustCompile(`\n{3,}`).ReplaceAllString(head.String()+"\n"+statement.ReplaceAllString(source, ""), "\n\n")
}

// ReservedNames gives the functions and constants that a support file exports, and the others that are named.
func ReservedNames(support string, others ...string) map[string]bool {
	reserved := wordSet(strings.Join(others, " "))
	declaration := regexp.MustCompile(`(?m)^export (?:async )?(?:function\*?|const|let|class) (\w+)`)
	for _, found := range declaration.FindAllStringSubmatch(support, -1) {
		reserved[found[1]] = true
	}
	return reserved
}
