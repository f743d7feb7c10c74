package page

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

// The JavaScript that goes into documents, by how it gets there.
var (
	// pageFiles share one scope in the isolated world of every document.
	//go:embed page/*.js
	pageFiles embed.FS
	// inspectFiles share another, and load together when a document is first inspected or drawn on.
	//go:embed inspect/*.js
	inspectFiles embed.FS
	// lazyFiles each stand alone, and load when a step needs one.
	//go:embed lazy/*.js
	lazyFiles embed.FS

	// These two run in the page's own world: the first in every document, the second for a run that depends on a socket.
	//go:embed mainworld/watcher.js
	watcherSource string
	//go:embed mainworld/sockets.js
	socketsSource string
	// connectionsSource runs there too, under a policy on origins.
	//go:embed mainworld/connections.js
	connectionsSource string
)

var watcherScript = sync.OnceValue(func() string { return withoutComments(watcherSource) })

var pageSource = sync.OnceValue(func() string { return joinSources(pageFiles) })

var pageFunctions = sync.OnceValue(func() string { return functionsOf(pageSource()) })

var pageScript = sync.OnceValue(func() string {
	return "(() => {'use strict';\n" + withoutComments(pageSource()) + "installPage(" + pageFunctions() + ");\n})()"
})

// joinSources gives the .js files that are one folder down in each file system, one after another.
func joinSources(files ...fs.FS) string {
	var source strings.Builder
	for _, folder := range files {
		paths, _ := fs.Glob(folder, "*/*.js") // The pattern is well formed.
		for _, path := range paths {
			text, _ := fs.ReadFile(folder, path) // A file that cannot be read shows as a missing function.
			source.Write(text)
		}
	}
	return source.String()
}

// withoutComments drops indentation and whole-line comments, which every document would have to parse.
func withoutComments(source string) string {
	var kept strings.Builder
	inBlock := false
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if inBlock || strings.HasPrefix(line, "/*") {
			var closed bool
			_, line, closed = strings.Cut(line, "*/")
			inBlock = !closed
		}
		if line != "" && !strings.HasPrefix(line, "//") {
			kept.WriteString(line)
			kept.WriteByte('\n')
		}
	}
	return kept.String()
}

// functionsOf returns an object literal of the functions that a script declares at its top level.
func functionsOf(source string) string {
	var names []string
	for line := range strings.Lines(source) {
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(line, "async "), "function "); ok {
			name, _, _ := strings.Cut(rest, "(")
			names = append(names, name)
		}
	}
	return "{" + strings.Join(names, ",") + "}"
}

// Script is JavaScript for the isolated world that is loaded into a document only when it is first
// called there. It is a plain script, and sees the top-level functions of the page script.
type Script struct {
	Name   string
	Source string
}

// NewScript joins the .js files of a file system into a script. Beside the page script, they see
// the files of inspect/: best locators, summaries of elements, and layers to draw on.
func NewScript(name string, files ...fs.FS) *Script {
	return &Script{Name: name, Source: withoutComments(joinSources(inspectFiles) + joinSources(files...))}
}

var inspectScript = sync.OnceValue(func() *Script { return NewScript("inspect") })

// lazyScript returns a file of lazy/.
func lazyScript(name string) *Script {
	source, _ := lazyFiles.ReadFile("lazy/" + name + ".js") // Embedded files cannot fail.
	return &Script{Name: name, Source: string(source)}
}

// loader is the source that makes the script's top-level functions callable.
func (s *Script) loader() string {
	name, _ := json.Marshal(s.Name) // A string always encodes.
	return fmt.Sprintf("{const %s = seqPage.functions; seqPage.scripts[%s] = (() => {\n%s\n;return %s})(); void 0}",
		pageFunctions(), name, s.Source, functionsOf(s.Source))
}

// starter is source that loads the script and calls one of its functions, where the page script is.
func (s *Script) starter(function string, args ...any) string {
	encoded, _ := json.Marshal(append([]any{}, args...)) // They are plain data.
	return fmt.Sprintf("if (globalThis.seqPage?.invoke) {%s\nseqPage.invoke(%q, %q, %s)}", s.loader(), s.Name, function, encoded)
}
