package lsp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"seq/lang/diag"
	"seq/lang/workspace"
)

const (
	caller = "sequence a {\n  run greet, who: \"Ada\"\n}\n"
	helper = "helper greet {\n  param who\n  expect title == who\n}\n"
)

func TestDiagnosticsFollowEditsAcrossFiles(t *testing.T) {
	c := start(t, watching, map[string]string{"a.seq": caller, "b.seq": helper})
	c.open("b.seq", helper)
	c.shows("b.seq", 1, "")
	c.insert("b.seq", 2, position{1, 11}, "m")
	c.insert("b.seq", 3, position{2, 21}, "m")
	c.shows("b.seq", 3, "")
	c.shows("a.seq", 0, "1:13-16 unknown-parameter")
	c.notify("textDocument/didClose", c.at("b.seq", position{}))
	c.shows("a.seq", 0, "")
}

func TestCallersOfARenamedHelperLightUp(t *testing.T) {
	c := start(t, watching, map[string]string{"a.seq": caller, "b.seq": helper})
	c.open("b.seq", helper)
	c.shows("b.seq", 1, "")
	c.insert("b.seq", 2, position{0, 12}, "er")
	c.shows("a.seq", 0, "1:6-11 unknown-sequence")
	c.change("b.seq", 3, textRange{position{0, 12}, position{0, 14}}, "")
	c.shows("a.seq", 0, "")
}

func TestANameThatTwoFilesShareIsShownAtTheSecond(t *testing.T) {
	const text = "sequence same {\n  expect title == \"a\"\n}\n"
	c := start(t, watching, map[string]string{"_lib/a.seq": text, "b.seq": text, "c.seq": text, "d.seq": text})
	c.open("c.seq", text)
	c.shows("c.seq", 1, "0:9-13 shared-name")
	c.shows("d.seq", 0, "0:9-13 shared-name")
	c.open("b.seq", text)
	c.shows("b.seq", 1, "")
	c.insert("b.seq", 2, position{0, 13}, "-not")
	c.shows("c.seq", 1, "")
}

func TestEveryOneOfManyCallersCounts(t *testing.T) {
	files := map[string]string{"z.seq": "sequence z {\n  run shout\n}\n"}
	for i := range 100 {
		files[fmt.Sprintf("a%d.seq", i)] = fmt.Sprintf("sequence a%d {\n  let word = \"Hi\"\n  run shout\n}\n", i)
	}
	c := start(t, watching, files)
	c.open("shout.seq", "helper shout {\n  expect title == word\n}\n")
	c.until("that the last caller does not set the variable", func() bool { return len(c.shown[c.uri("shout.seq")].Diagnostics) == 1 })
	c.insert("shout.seq", 2, position{1, 0}, "  param loud\n")
	c.until("that every caller lacks the argument", func() bool { return len(c.shown) == len(files)+1 })
}

func TestJSONAndUnsavedDocuments(t *testing.T) {
	c := start(t, watching, nil)
	c.open("package.json", `{"name": "not a sequence"}`)
	c.open("old.json", `{"name": "old", "commands": [{"tool": "navigat", "params": {}}]}`)
	c.open("untitled:Untitled-1", "sequence a {\n  goto /a\n}")
	c.open("file:///C%3A/My%20Tests/a.seq", "sequence a {\n  goto /a\n}")
	c.shows("untitled:Untitled-1", 1, "1:7-9 missing-quotes")
	c.until("the JSON file's mistake, and the one under a drive letter", func() bool {
		return len(c.shown[c.uri("old.json")].Diagnostics) == 1 && len(c.shown["file:///C%3A/My%20Tests/a.seq"].Diagnostics) == 1
	})
	c.answers("textDocument/hover", c.at("file:///c:/My Tests/a.seq", position{1, 3}), "goto")
	c.until("nothing about other JSON", func() bool { return len(c.shown[c.uri("package.json")].Diagnostics) == 0 })
}

func TestChangesOnDisk(t *testing.T) {
	for name, capabilities := range map[string]object{"told by the editor": watching, "found by polling": {}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := start(t, capabilities, map[string]string{"a.seq": caller})
			tell := func(name string, kind protocol.FileChangeType) {
				if len(capabilities) > 0 {
					c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": c.uri(name), "type": kind}}})
				}
			}
			c.open("a.seq", caller)
			c.shows("a.seq", 1, "1:6-11 unknown-sequence")
			c.write("_lib/b.seq", helper)
			tell("_lib", protocol.FileChangeTypeCreated)
			c.shows("a.seq", 1, "")
			c.write("seq.toml", "baseUri = \"http://localhost\"\n")
			tell("seq.toml", protocol.FileChangeTypeCreated)
			c.until("the mistake in seq.toml", func() bool { return len(c.shown[c.uri("seq.toml")].Diagnostics) == 1 })
			if err := os.Remove(filepath.Join(c.root, "_lib", "b.seq")); err != nil {
				t.Fatal(err)
			}
			tell("_lib/b.seq", protocol.FileChangeTypeDeleted)
			c.shows("a.seq", 1, "1:6-11 unknown-sequence")
		})
	}
}

func TestPositionEncodings(t *testing.T) {
	const text = "sequence a {\r\n  expect \"😀é\" == titel\r\n}\r\n"
	for encoding, column := range map[string]int{"utf-16": 18, "utf-8": 21} {
		c := start(t, object{"general": object{"positionEncodings": []string{encoding}}}, nil)
		c.open("a.seq", text)
		c.until("the mistake", func() bool { return len(c.shown[c.uri("a.seq")].Diagnostics) == 1 })
		word := textRange{position{1, column}, position{1, column + 5}}
		c.until("it under the word", func() bool { return c.shown[c.uri("a.seq")].Diagnostics[0].Range == word })
		// An end past the line's stops before its CRLF.
		c.change("a.seq", 2, textRange{word.Start, position{1, 999}}, "title")
		c.shows("a.seq", 2, "")
		c.answers("textDocument/formatting", c.at("a.seq", position{}, "options", object{"tabSize": 2, "insertSpaces": true}), "[]")
	}
}

func TestEveryRequestSpeaksTheProtocol(t *testing.T) {
	const text = "sequence a {\n  let n = count of \"li\"\n  run greet, who: \"{{n}}\"\n clik \"#a\"\n  fi\n}\n"
	c := start(t, object{
		"textDocument": object{"completion": object{"completionItem": object{"snippetSupport": true}},
			"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}},
		"workspace": object{"workspaceEdit": object{"documentChanges": true}},
	}, map[string]string{"b.seq": helper})
	c.open("a.seq", text)
	greet, n, all := position{2, 7}, position{1, 6}, textRange{End: position{9, 0}}.json()
	ask := func(method string, at position, want string, more ...any) {
		t.Helper()
		c.answers("textDocument/"+method, c.at("a.seq", at, more...), want)
	}
	ask("completion", position{4, 4}, `"newText":"fill $1, \"$2\"","range":{"end":{"character":4,"line":4},"start":{"character":2,"line":4}}`)
	ask("completion", position{2, 13}, `"label":"who"`, "context", object{"triggerKind": 2, "triggerCharacter": " "})
	ask("completion", position{1, 6}, `"items":[]`, "context", object{"triggerKind": 2, "triggerCharacter": " "})
	ask("hover", n, `let n: number`)
	ask("hover", position{5, 1}, `null`)
	ask("signatureHelp", position{2, 18}, `"activeParameter":0`)
	ask("definition", greet, `"start":{"character":7,"line":0}},"uri":"b.seq"`)
	ask("references", n, `[{"range":{"end":{"character":22,"line":2}`, "context", object{"includeDeclaration": false})
	ask("documentHighlight", n, `"kind":3`)
	ask("prepareRename", greet, `"placeholder":"greet"`)
	ask("rename", greet, `"textDocument":{"uri":"a.seq","version":1}`, "newName", "hello")
	ask("rename", greet, `"textDocument":{"uri":"b.seq","version":null}`, "newName", "hello")
	ask("documentSymbol", n, `"children":[{"detail":"let"`)
	ask("foldingRange", n, `[{"endLine":4,"startLine":0}]`)
	ask("semanticTokens/full", n, `{"data":[0,9,1,0,1,1,6,1,3,1,0,4,5,0,2,`)
	ask("inlayHint", n, `"label":": number"`, "range", all)
	ask("formatting", n, `"newText":"  clik \"#a\"\n"`, "options", object{"tabSize": 8, "insertSpaces": false})
	ask("codeAction", n, `"title":"Change to click"`, "range", all, "context", object{"diagnostics": []any{}})
	ask("codeAction", n, `"kind":"source.fixAll"`, "range", all, "context", object{"diagnostics": []any{}, "only": []string{"source"}})
	c.answers("workspace/symbol", object{"query": "GRT"}, `"name":"greet"`)
	if err := c.try("textDocument/rename", c.at("a.seq", n, "newName", "not"), nil); err == nil ||
		!strings.Contains(err.Error(), "cannot name a variable") {
		t.Errorf("renaming to a reserved word: %v", err)
	}
}

func TestAnEditorGetsOnlyWhatItAskedFor(t *testing.T) {
	const text = "sequence a {\n  expect \"#a\" is visible\n}\n"
	for want, capabilities := range map[string]object{
		`"renameProvider":true`:                     {},
		`"renameProvider":{"prepareProvider":true}`: {"textDocument": object{"rename": object{"prepareSupport": true}}},
	} {
		connect(t, Options{}, nil).answers("initialize", object{"processId": nil, "rootUri": nil, "capabilities": capabilities}, want)
	}
	plain := start(t, object{}, nil)
	plain.open("a.seq", text)
	plain.answers("textDocument/hover", plain.at("a.seq", position{1, 4}), `"kind":"plaintext","value":"expect CONDITION\n\n`)
	plain.answers("textDocument/completion", plain.at("a.seq", position{1, 19}), `"documentation":"There is a match`)
	rich := start(t, object{"textDocument": object{"hover": object{"contentFormat": []string{"markdown"}}}}, nil)
	rich.open("a.seq", text)
	rich.answers("textDocument/hover", rich.at("a.seq", position{1, 4}), `"kind":"markdown"`)
}

func TestNoListStaysOpenAfterAWholeState(t *testing.T) {
	c := start(t, object{}, nil)
	c.open("a.seq", "sequence a {\n  expect \"#a\" is visibl\n}\n")
	c.answers("textDocument/completion", c.at("a.seq", position{1, 23}), `"isIncomplete":true`)
	c.insert("a.seq", 2, position{1, 23}, "e")
	c.answers("textDocument/completion", c.at("a.seq", position{1, 24}), `"items":[]`)
}

func code(err error) jsonrpc2.Code {
	if failure, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return failure.Code
	}
	return 0
}

func TestLifecycleAndStrangeMessages(t *testing.T) {
	c := connect(t, Options{}, nil)
	if err := c.try("textDocument/hover", c.at("a.seq", position{}), nil); code(err) != -32002 {
		t.Errorf("before initialize: %v", err)
	}
	c.initialize(watching)
	c.notify("$/never-heard-of", object{})
	c.notify("$/cancelRequest", object{"id": []int{1}})
	c.notify("textDocument/didChange", object{"textDocument": 7})
	c.insert("never-opened.seq", 2, position{}, "x")
	for _, method := range []string{"seq/never-heard-of", "textDocument/moniker"} {
		if err := c.try(method, c.at("a.seq", position{}), nil); code(err) != jsonrpc2.MethodNotFound {
			t.Errorf("%s: %v", method, err)
		}
	}
	if c.try("textDocument/hover", object{"position": "nowhere"}, nil) == nil {
		t.Error("malformed parameters were accepted")
	}
	c.answers("textDocument/completion", c.at("missing.seq", position{99, 99}), `"label":"sequence"`)
	c.call("shutdown", nil, nil)
	if err := c.try("textDocument/hover", c.at("a.seq", position{}), nil); code(err) != jsonrpc2.InvalidRequest {
		t.Errorf("after shutdown: %v", err)
	}
	c.notify("exit", nil)
	if err := <-c.served; err != nil {
		t.Error(err)
	}
	hasty := start(t, watching, nil)
	hasty.notify("exit", nil)
	if err := <-hasty.served; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("exit without shutdown: %v", err)
	}
}

// TestCancellationAndPanics holds up the server's one goroutine, so that a request must wait in the queue.
func TestCancellationAndPanics(t *testing.T) {
	s := &server{queue: make(chan func(), 1), initialized: true}
	s.life, s.end = context.WithCancelCause(t.Context())
	ours, theirs := jsonrpc2.NewChannelStreamPair(1)
	s.conn = jsonrpc2.NewConn(theirs, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(t.Context(), s.dispatcher())
	c := &client{TB: t, conn: jsonrpc2.NewConn(ours)}
	c.conn.Go(t.Context(), jsonrpc2.MethodNotFoundHandler)
	answered := make(chan error)
	ask := func() func() {
		go func() { answered <- c.try("textDocument/hover", c.at("a.seq", position{}), nil) }()
		return <-s.queue
	}
	ask()
	c.notify("$/cancelRequest", object{"id": 1})
	if err := <-answered; code(err) != -32800 {
		t.Errorf("a cancelled request: %v", err)
	}
	// This server has no loader, so the request panics.
	ask()()
	if err := <-answered; err == nil || !strings.Contains(err.Error(), "seq has a bug") {
		t.Errorf("a request that panics: %v", err)
	}
	ask()
	s.end(nil)
	if err := <-answered; code(err) != -32800 {
		t.Errorf("a request after the panic: %v", err)
	}
}

func TestRunLens(t *testing.T) {
	const text = "sequence a {\n  expect title == \"Unsaved\"\n}\n"
	fail := func(_ context.Context, loader *workspace.Loader, path, name string) (string, []diag.Diagnostic, error) {
		file := loader.Open(path)
		step := file.IR.Sequences[0].Steps[0].Info().Head
		return name + " failed", []diag.Diagnostic{{Source: file.Source, Span: step, Severity: diag.Error, Code: "ASSERT_FAILED",
			Message: "no"}}, nil
	}
	c := connect(t, Options{Run: fail}, nil).initialize(watching)
	c.open("a.seq", text)
	var lenses []struct {
		Command object `json:"command"`
	}
	c.call("textDocument/codeLens", c.at("a.seq", position{}), &lenses)
	if len(lenses) != 1 {
		t.Fatalf("got the lenses %v", lenses)
	}
	c.call("workspace/executeCommand", lenses[0].Command, nil)
	c.shows("a.seq", 1, "1:2-27 ASSERT_FAILED")
	c.until("the summary", func() bool { return slices.Contains(c.messages, "a failed") })
	c.insert("a.seq", 2, position{1, 9}, "x")
	c.shows("a.seq", 2, "1:9-15 unset-variable")
	if err := c.try("workspace/executeCommand", lenses[0].Command, nil); err == nil || !strings.Contains(err.Error(), "mend the errors") {
		t.Errorf("running a file with errors: %v", err)
	}
}
