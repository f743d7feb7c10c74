// These examples use seq as a library. They import only what another module can.
package library_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"seq/examples/shop"
	"seq/interp"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
	"seq/lsp"
	"seq/stdlib"
	"seq/stdlib/seqtest"
)

func Example_parse() {
	source := diag.NewSource("hello.seq", "sequence hello {\n  goto '/'\n  expect title   ==  'Hello'\n}\n")
	file, problems := ir.Parse(source, stdlib.Schemas())
	fmt.Println(len(problems), "problems")
	for _, step := range file.Sequences[0].Steps {
		fmt.Println(strings.TrimSpace(ir.PrintStep(step)))
	}
	// Output:
	// 0 problems
	// goto "/"
	// expect title == "Hello"
}

// check loads a text as a file of the current workspace, and prints its errors.
func check(tools *schema.Registry, text string) (*workspace.Loader, *workspace.Selection) {
	loader := workspace.NewLoader(tools)
	selection, err := loader.SelectStdin("example.seq", strings.NewReader(text))
	if err != nil {
		log.Fatal(err)
	}
	for _, found := range loader.Check(selection, workspace.CheckOptions{}).Diagnostics {
		if found.Severity == diag.Error {
			fmt.Printf("line %d: %s\n", found.Source.Line(found.Span.Start), found.Code)
		}
	}
	return loader, selection
}

func Example_check() {
	check(stdlib.Schemas(), "sequence hello {\n  clik button(\"Pay\")\n}\n")
	// Output: line 2: unknown-verb
}

func Example_run() {
	server := httptest.NewServer(shop.Handler())
	defer server.Close()
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	defer pool.Close()

	loader, selection := check(stdlib.Schemas(), `sequence browse {
		goto "/"
		expect text of css("h1") == "Good things for small rooms"
	}`)
	result := interp.Run(context.Background(), selection.Sequences()[0], interp.Options{
		Tools: stdlib.Toolbox(), Resolver: loader, Browsers: pool.ForRun(0), Settings: interp.Settings{BaseURL: server.URL},
		Listener: func(event interp.Event) {
			if event.Kind == interp.StepEnded {
				fmt.Println(event.Step.Status, event.Step.Text)
			}
		},
	})
	fmt.Println(result.Status)
	// Output:
	// passed goto "/"
	// passed expect text of css("h1") == "Good things for small rooms"
	// passed
}

// inbox is a tool of one's own: one declaration serves the checker, the editor and the run.
var inbox = interp.Tool{Name: "inbox", Doc: "Reads the test mailbox.", Actions: []interp.Action{{
	Action: schema.Action{
		Verbs:  []*schema.Verb{{Name: "inbox", Positional: []string{"address"}}},
		Doc:    "Gives the newest mail to an address.",
		Effect: schema.Local,
		Params: schema.Params{{Name: "address", Type: schema.String, Required: true}},
		Result: schema.Record(schema.Field{Name: "subject", Type: schema.String}),
	},
	Run: func(_ context.Context, call *interp.Call) (interp.Answer, error) {
		return interp.Gives(map[string]string{"subject": "Welcome, " + call.Args.String("address")}, nil)
	},
}}}

func withInbox() *interp.Toolbox {
	tools, err := interp.NewToolbox(append(stdlib.Tools(), inbox)...)
	if err != nil {
		log.Fatal(err)
	}
	return tools
}

func Example_ownTool() {
	check(withInbox().Schemas, `sequence mail {
		let mail = inbox "ada@example.com"
		expect mail.subjekt contains "Welcome"
	}`)
	// Output: line 3: unknown-field
}

// A language server that knows the tool is lsp.Serve on standard input and output. Here a pipe stands in for the editor.
func Example_languageServer() {
	editor, server := net.Pipe()
	defer editor.Close()
	go func() { _ = lsp.Serve(context.Background(), server, lsp.Options{Registry: withInbox().Schemas}) }()
	go func() {
		const document = `"textDocument": {"uri": "untitled:a.seq", "languageId": "seq", "version": 1, ` +
			`"text": "sequence a {\n  inbox \"ada\"\n}"}`
		for _, message := range []string{
			`"id": 1, "method": "initialize", "params": {"capabilities": {}}`,
			`"method": "textDocument/didOpen", "params": {` + document + `}`,
			`"id": 2, "method": "textDocument/hover", "params": {` + document + `, "position": {"line": 1, "character": 4}}`,
		} {
			message = `{"jsonrpc": "2.0", ` + message + `}`
			_, _ = fmt.Fprintf(editor, "Content-Length: %d\r\n\r\n%s", len(message), message)
		}
	}()
	for replies := bufio.NewReader(editor); ; {
		var length int
		if _, err := fmt.Fscanf(replies, "Content-Length: %d\r\n\r\n", &length); err != nil {
			fmt.Println(err)
			return
		}
		if reply, _ := io.ReadAll(io.LimitReader(replies, int64(length))); strings.Contains(string(reply), `"id":2`) {
			fmt.Println(strings.Contains(string(reply), "Gives the newest mail to an address."))
			return
		}
	}
	// Output: true
}

// Each sequence of a folder is a subtest: go test -run TestFolder/welcome
func TestFolder(t *testing.T) {
	folder := t.TempDir()
	err := os.WriteFile(folder+"/welcome.seq", []byte(`sequence welcome {
		let mail = inbox "ada@example.com"
		expect mail.subject == "Welcome, ada@example.com"
	}`), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	seqtest.Run(t, folder, seqtest.Options{Tools: []interp.Tool{inbox}})
}
