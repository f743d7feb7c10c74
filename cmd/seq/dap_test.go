package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"seq/interp/page/pagetest"
)

// editor is a client of the real `seq dap`. It reads with the protocol library's own types, so a message that they refuse fails the test.
type editor struct {
	*testing.T
	adapter *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	sent    int
	// heard is the text of every message so far, and console that of the output events.
	heard, console string
}

func newEditor(t *testing.T) *editor {
	e := &editor{T: t, adapter: exec.CommandContext(t.Context(), "seq", "dap")}
	e.adapter.Dir, e.adapter.Stderr = t.TempDir(), os.Stderr
	e.in, _ = e.adapter.StdinPipe()
	out, _ := e.adapter.StdoutPipe()
	e.out = bufio.NewReader(out)
	if err := e.adapter.Start(); err != nil {
		t.Fatal(err)
	}
	e.ask("initialize", args{"adapterID": "seq"})
	awaited[*dap.InitializedEvent](e)
	return e
}

type args = map[string]any

func (e *editor) file(text string) string {
	path := filepath.Join(e.adapter.Dir, "case.seq")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		e.Fatal(err)
	}
	return path
}

func awaited[M any](e *editor) M {
	e.Helper()
	for {
		data, err := dap.ReadBaseMessage(e.out)
		if err != nil {
			e.Fatalf("waiting for %T: %v, after\n%s", *new(M), err, e.heard)
		}
		e.heard += string(data) + "\n"
		message, err := dap.DecodeProtocolMessage(data)
		if err != nil {
			e.Fatalf("%v: %s", err, data)
		}
		if output, ok := message.(*dap.OutputEvent); ok {
			e.console += output.Body.Output
		}
		if wanted, ok := message.(M); ok {
			return wanted
		}
		if _, over := message.(*dap.TerminatedEvent); over {
			e.Fatalf("the run ended while waiting for %T:\n%s", *new(M), e.console)
		}
	}
}

func (e *editor) send(command string, arguments args) {
	e.sent++
	data, _ := json.Marshal(args{"seq": e.sent, "type": "request", "command": command, "arguments": arguments})
	if err := dap.WriteBaseMessage(e.in, data); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) try(command string, arguments args) dap.ResponseMessage {
	e.Helper()
	e.send(command, arguments)
	return awaited[dap.ResponseMessage](e)
}

func (e *editor) ask(command string, arguments args) dap.ResponseMessage {
	e.Helper()
	response := e.try(command, arguments)
	if !response.GetResponse().Success {
		e.Fatalf("%s: %s", command, response.GetResponse().Message)
	}
	return response
}

// stops waits for a stop, and checks its reason and the line of each frame.
func (e *editor) stops(reason string, lines ...int) {
	e.Helper()
	got := awaited[*dap.StoppedEvent](e).Body.Reason
	var at []int
	for _, frame := range e.ask("stackTrace", args{"threadId": 1}).(*dap.StackTraceResponse).Body.StackFrames {
		at = append(at, frame.Line)
	}
	if got != reason || !slices.Equal(at, lines) {
		e.Fatalf("stopped for %q at %v, want %q at %v", got, at, reason, lines)
	}
}

func (e *editor) variables(reference int) map[string]dap.Variable {
	named := map[string]dap.Variable{}
	for _, v := range e.ask("variables", args{"variablesReference": reference}).(*dap.VariablesResponse).Body.Variables {
		named[v.Name] = v
	}
	return named
}

func (e *editor) evaluate(context, text string) string {
	e.Helper()
	return e.ask("evaluate", args{"expression": text, "context": context}).(*dap.EvaluateResponse).Body.Result
}

const debugged = `sequence main {
  start "/form"
  param count: number
  secret password
  let heading = {text: text of "h1"}

  run enter, word: password
  expect count == 4
  teardown {
    log "down"
  }
}

helper enter {
  param word
  fill label("Name"), word
}
`

func TestDAPStopsAtALineAndReadsAVariable(t *testing.T) {
	site, e := pagetest.NewSite(t), newEditor(t)
	site.Page("/form", form)
	path := e.file(debugged)
	e.ask("launch", args{
		"program": path, "baseUrl": site.URL, "stopOnEntry": true, "vars": args{"count": 3, "password": "correct-horse-battery"},
	})
	set := e.ask("setBreakpoints",
		args{"source": args{"path": path}, "breakpoints": []args{{"line": 6}, {"line": 13}}}).(*dap.SetBreakpointsResponse).Body.Breakpoints
	if !set[0].Verified || set[0].Line != 7 || set[1].Verified {
		t.Errorf("the breakpoints are %+v", set)
	}
	e.ask("configurationDone", nil)
	e.stops("entry", 5)
	e.ask("continue", args{"threadId": 1})
	e.stops("breakpoint", 7)

	all := e.variables(e.ask("scopes", args{"frameId": 1}).(*dap.ScopesResponse).Body.Scopes[0].VariablesReference)
	if got := all["count"].Value + all["password"].Value +
		e.variables(all["heading"].VariablesReference)["text"].Value; got != `3"••••••""Form"` {
		t.Errorf("the variables are %s", got)
	}
	if got := e.evaluate("watch", `button("Save")`); !strings.HasPrefix(got, "1 element") {
		t.Errorf("the locator gave %s", got)
	}
	if e.try("evaluate", args{"expression": `click button("Break")`, "context": "hover"}).GetResponse().Success {
		t.Error("a hover ran a step")
	}
	offered := e.ask("completions", args{"text": "heading.te", "column": 11}).(*dap.CompletionsResponse).Body.Targets
	if len(offered) == 0 || offered[0].Label != "text" || offered[0].Start != 9 || offered[0].Length != 2 {
		t.Errorf("the completions are %+v", offered)
	}

	e.ask("stepIn", args{"threadId": 1})
	e.stops("step", 16, 7)
	e.ask("next", args{"threadId": 1})
	e.stops("step", 8)
	e.evaluate("repl", `log value of label("Name")`)
	e.ask("continue", args{"threadId": 1})
	e.stops("exception", 8)
	if id := e.ask("exceptionInfo", args{"threadId": 1}).(*dap.ExceptionInfoResponse).Body.ExceptionId; id != "ASSERT_FAILED" {
		t.Errorf("the exception is %s", id)
	}
	e.ask("setVariable", args{"variablesReference": 1, "name": "count", "value": "count + 2"})
	e.file(strings.Replace(debugged, "== 4", "== 5", 1))
	e.evaluate("repl", ":retry")
	if status := awaited[*dap.ExitedEvent](e).Body.ExitCode; status != 0 {
		t.Errorf("the run ended with %d:\n%s", status, e.console)
	}
	awaited[*dap.TerminatedEvent](e)
	e.ask("disconnect", nil)
	if err := e.adapter.Wait(); err != nil || strings.Contains(e.heard, "correct-horse") || !strings.Contains(e.console, "log: ••••••") {
		t.Errorf("the adapter ended with %v, after\n%s", err, e.heard)
	}
}

func TestDAPRefusesMistakesAndTearsDownWhenItsEditorGoes(t *testing.T) {
	site, e := pagetest.NewSite(t), newEditor(t)
	launches := []args{{"program": e.file("sequence a {\n  clik \"#a\"\n}\n")}, {}}
	for i, want := range []string{"`clik`", "needs `program`"} {
		if response := e.try("launch", launches[i]).GetResponse(); response.Success || !strings.Contains(response.Message, want) {
			t.Errorf("the launch gave %+v, want %s", response, want)
		}
	}
	if e.try("noSuchRequest", nil).GetResponse().Success {
		t.Error("an unknown request succeeded")
	}
	e.ask("configurationDone", nil)
	e.ask("launch", args{"baseUrl": site.URL, "stopOnEntry": true, "program": e.file(`sequence a {
  log 1
  teardown {
    request "/api/log?key=dap", method: "POST", body: "down"
  }
}`)})
	e.stops("entry", 2)
	e.send("evaluate", args{"expression": "wait 1h", "context": "repl"})
	_ = e.in.Close()
	_, _ = io.Copy(io.Discard, e.out)
	if err := e.adapter.Wait(); err != nil || len(site.Record("dap")) != 1 {
		t.Errorf("the adapter ended with %v, and the teardown posted %v", err, site.Record("dap"))
	}
}

func TestDAPServesTheTestingViewWithoutADisplay(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	e := newEditor(t)
	refused := e.try("launch", args{"program": e.file("sequence a {\n  clik\n}\n")}).(*dap.ErrorResponse)
	if !refused.Body.Error.ShowUser {
		t.Error("an editor would not show why the launch was refused")
	}
	path := e.file("sequence a {\n  log 1\n}\nsequence b {\n  log 2\n}\n")
	e.ask("launch", args{"program": e.adapter.Dir, "ids": []string{"case.seq::b"}, "headed": true, "noDebug": true, "events": true})
	e.ask("setBreakpoints", args{"source": args{"path": path}, "breakpoints": []args{{"line": 5}}})
	e.ask("configurationDone", nil)
	// The library knows no custom event.
	for !strings.Contains(e.heard, `"terminated"`) && !strings.Contains(e.heard, `"stopped"`) {
		data, err := dap.ReadBaseMessage(e.out)
		if err != nil {
			t.Fatal(err)
		}
		e.heard += string(data) + "\n"
	}
	for _, want := range []string{`"ids":["case.seq::b"]`, `"event":"step"`, `"status":"passed"`, `{"event":"end","status":0}`} {
		if !strings.Contains(e.heard, want) {
			t.Errorf("want %s in\n%s", want, e.heard)
		}
	}
	if !hasDesktop() && !strings.Contains(e.console, "no display") {
		t.Errorf("the console has %q", e.console)
	}
	e.ask("disconnect", nil)
	if err := e.adapter.Wait(); err != nil {
		t.Error(err)
	}
}
