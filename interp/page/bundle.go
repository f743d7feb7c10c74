package page

import (
	"embed"
	"encoding/json"
	"fmt"
)

//go:generate go run ./internal/bundler

// bundles holds what esbuild has made of the modules under js/, so that no run has to.
//
//go:embed bundles/*.js
var bundles embed.FS

func bundle(name string) string {
	source, err := bundles.ReadFile("bundles/" + name + ".js")
	if err != nil {
		panic(err) // The names are constants, so any test that reaches one meets this.
	}
	return string(source)
}

// pageScript runs in the isolated world of every document, and watcherScript in the page's own.
func pageScript() string    { return bundle("core") }
func watcherScript() string { return bundle("watcher") }

// Script is JavaScript for the isolated world that is loaded into a document only when it is first called there.
// It is a CommonJS module, which can require the page script.
type Script struct {
	Name   string
	Source string
}

// ScriptNamed returns a file of js/lazy, or the index of another folder of js.
func ScriptNamed(name string) *Script { return &Script{Name: name, Source: bundle(name)} }

func inspectScript() *Script { return ScriptNamed("inspect") }

// loader is the source that makes the script's exports callable.
func (s *Script) loader() string {
	return fmt.Sprintf("{const module = {exports: {}}; ((require, exports) => {%s\n})(() => seqPage.functions, module.exports);"+
		"seqPage.scripts[%q] = module.exports; void 0}", s.Source, s.Name)
}

// starter is source that loads the script and calls one of its functions, where the page script is.
func (s *Script) starter(function string, args ...any) string {
	encoded, _ := json.Marshal(append([]any{}, args...)) // They are plain data.
	return fmt.Sprintf("if (globalThis.seqPage?.invoke) {%s\nseqPage.invoke(%q, %q, %s)}", s.loader(), s.Name, function, encoded)
}
