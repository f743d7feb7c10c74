package live_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/workspace"
	"seq/stdlib"
)

// world is a file, and tools that write down what a run does with it.
type world struct {
	*testing.T
	path   string
	loader *workspace.Loader
	tools  *interp.Toolbox
	trail  []string
	// broken makes `risky` fail at once, and `poke` only once the next step has begun.
	broken bool
	closed int
	run    *live.Run
}

func (w *world) Open(context.Context, interp.BrowserSpec) (interp.Page, error) {
	return nil, errors.New("these tests have no browser")
}

func (w *world) Close(context.Context) error { w.closed++; return nil }

func newWorld(t *testing.T, text string) *world {
	w := &world{T: t, path: filepath.Join(t.TempDir(), "case.seq")}
	tool := func(name string, then func(*interp.Call) error) interp.Tool {
		return interp.Tool{Name: name, Actions: []interp.Action{{
			Action: schema.Action{
				Verbs: []*schema.Verb{{Name: name, Positional: []string{"text"}}}, Params: schema.Params{{Name: "text", Type: schema.Any}},
			},
			Run: func(_ context.Context, call *interp.Call) (interp.Answer, error) {
				w.trail = append(w.trail, value.Text(call.Args.Get("text")))
				return interp.Done(then(call))
			},
		}}}
	}
	verdict := func(*interp.Call) error {
		if w.broken {
			return fault.New(fault.ConsoleError, "broken")
		}
		return nil
	}
	late := func(call *interp.Call) error {
		call.DeferCheck(func(last bool) error {
			if !last {
				return nil
			}
			return verdict(call)
		})
		return nil
	}
	var err error
	w.tools, err = interp.NewToolbox(append(stdlib.Tools(), tool("mark", func(*interp.Call) error { return nil }), tool("risky", verdict),
		tool("poke", late))...)
	w.must(err)
	w.loader = workspace.NewLoader(w.tools.Schemas)
	w.write(text)
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(text string) { w.must(os.WriteFile(w.path, []byte(text), 0o600)) }

func (w *world) text() string {
	data, err := os.ReadFile(w.path)
	w.must(err)
	return string(data)
}

func (w *world) edit(old, edited string) { w.write(strings.Replace(w.text(), old, edited, 1)) }

func (w *world) start(plan live.Plan, settings ...interp.Settings) {
	plan.Loader = w.loader
	options := interp.Options{Tools: w.tools, Resolver: w.loader, Browsers: w, Settings: append(settings, interp.Settings{})[0]}
	w.run = live.Start(w.Context(), w.loader.Open(w.path).IR.Sequences[0], options, plan)
}

func (w *world) pausedAt(reason live.Reason, line int) *live.Pause {
	w.Helper()
	state := w.run.Wait(w.Context())
	if state.Pause == nil {
		w.Fatalf("the run ended as %s (%v) after %v, and a pause at line %d was due", state.Result.Status, state.Result.Failure, w.trail, line)
	}
	if got := state.Pause.Where().Position().Line; state.Pause.Reason != reason || got != line {
		w.Fatalf("paused at line %d for %q, want line %d for %q", got, state.Pause.Reason, line, reason)
	}
	return state.Pause
}

func (w *world) ends(status interp.Status, trail string) *interp.Result {
	w.Helper()
	state := w.run.Wait(w.Context())
	if state.Pause != nil {
		w.Fatalf("paused at line %d, and the end was due", state.Pause.Where().Position().Line)
	}
	if got := strings.Join(w.trail, " "); state.Result.Status != status || got != trail || w.closed != 1 {
		w.Fatalf("ended as %s (%v) after %q and %d closings, want %s after %q", state.Result.Status, state.Result.Failure, got, w.closed, status,
			trail)
	}
	return state.Result
}

const nested = `sequence main {
  mark 1
  run inner, n: 2
  if 1 < 2 {
    mark 4
  }
  teardown {
    mark "down"
  }
}

helper inner {
  param n
  mark n
  mark 3
}
`

func TestMotions(t *testing.T) {
	w := newWorld(t, nested)
	w.start(live.Plan{Motion: live.Into, HoldsAtEnd: true})
	w.must(w.pausedAt(live.AtStep, 2).Resume(live.Into))
	w.must(w.pausedAt(live.AtStep, 3).Resume(live.Into))
	inside := w.pausedAt(live.AtStep, 14)
	if stack := inside.Stack(); len(stack) != 2 || stack[1].Position().Line != 3 {
		t.Errorf("the stack is %v", stack)
	}
	w.must(inside.Resume(inside.Out()))
	branch := w.pausedAt(live.AtStep, 4)
	w.must(branch.Resume(branch.Over()))
	w.must(w.pausedAt(live.AtStep, 5).Continue())
	w.must(w.pausedAt(live.AtEnd, 10).Resume(live.Into))
	w.must(w.pausedAt(live.AtStep, 8).Continue())
	w.ends(interp.Passed, "1 2 3 4 down")
	if _, err := inside.Variables(); fault.CodeOf(err) != fault.NotPaused {
		t.Errorf("a pause that is over gave %v", err)
	}
}

func TestCountingTopLevelSteps(t *testing.T) {
	w := newWorld(t, nested)
	w.start(live.Plan{Motion: live.Past(1)})
	pause := w.pausedAt(live.AtStep, 3)
	w.must(pause.Resume(pause.Steps(1)))
	pause = w.pausedAt(live.AtStep, 4)
	w.must(pause.Resume(pause.Steps(5)))
	w.ends(interp.Passed, "1 2 3 4 down")
}

func TestBreakpoints(t *testing.T) {
	w := newWorld(t, "sequence main {\n  forEach n in [1, 2, 3] {\n    # which?\n    mark n\n  }\n}\n")
	file, points := w.loader.Open(w.path).IR, &live.Breakpoints{Follow: true}
	point, err := live.BreakpointAt(file, 3, "n > 1")
	w.must(err)
	points.Add(point)
	if _, err := live.BreakpointAt(file, 6, ""); err == nil {
		t.Error("a line with no step after it took a breakpoint")
	}
	w.start(live.Plan{Breakpoints: points})
	pause := w.pausedAt(live.AtBreakpoint, 4)
	w.edit("sequence", "\n\nsequence")
	w.must(pause.Continue())
	w.must(w.pausedAt(live.AtBreakpoint, 6).Continue())
	w.ends(interp.Passed, "1 2 3")
}

func TestWhateverEndsAPauseRunsTheTeardown(t *testing.T) {
	for name, c := range map[string]struct {
		plan   live.Plan
		status interp.Status
		trail  string
	}{
		"at a step":    {live.Plan{Motion: live.Into}, interp.Cancelled, "down"},
		"at a failure": {live.Plan{Catches: live.AnyFailure}, interp.Failed, "try down"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "sequence main {\n  let x = 1\n  risky \"try\"\n  teardown {\n    mark \"down\"\n  }\n}\n")
			w.broken = true
			w.start(c.plan)
			w.run.Wait(t.Context())
			w.run.Cancel()
			w.run.Result()
			w.ends(c.status, c.trail)
		})
	}
}

func TestCancelStopsAStepThatWasTyped(t *testing.T) {
	w := newWorld(t, nested)
	w.start(live.Plan{Motion: live.Into})
	pause, typed := w.pausedAt(live.AtStep, 2), make(chan error)
	go func() {
		_, err := pause.Enter(t.Context(), "wait 1h")
		typed <- err
	}()
	w.run.Cancel()
	if code := fault.CodeOf(<-typed); code != fault.Cancelled && code != fault.NotPaused {
		t.Errorf("the step ended with %q", code)
	}
	w.run.Result()
	w.ends(interp.Cancelled, "down")
}

func TestAPauseHoldsTheClock(t *testing.T) {
	const budget = time.Second
	w := newWorld(t, nested)
	w.start(live.Plan{Motion: live.Into}, interp.Settings{Timeouts: interp.Timeouts{Run: budget}})
	pause := w.pausedAt(live.AtStep, 2)
	_, err := pause.Enter(t.Context(), "wait 1100ms")
	w.must(err)
	w.must(pause.Continue())
	w.ends(interp.Passed, "1 2 3 4 down")
}

func TestRetryRunsTheEditedFile(t *testing.T) {
	const text = "sequence main {\n  mark 1\n  if true {\n    fail \"no\"\n    mark 2\n  }\n  mark 3\n}\n"
	for name, c := range map[string]struct{ old, edited, trail string }{
		"changed":           {`fail "no"`, `mark "mended"`, "1 mended 2 3"},
		"removed":           {"    fail \"no\"\n", "", "1 2 3"},
		"made into several": {`fail "no"`, "mark \"a\"\nmark \"b\"", "1 a b 2 3"},
		"and steps around": {
			"mark 1\n  if true {\n    fail \"no\"\n    mark 2\n  }\n  mark 3",
			"mark 0\nmark 1\nif true {\nmark \"x\"\nmark 2\nmark 22\n}\nmark 33\nmark 4", "1 x 2 22 33 4",
		},
		"and added after the block": {"fail \"no\"\n    mark 2\n  }\n  mark 3", "mark 9\nmark 2\n}\nmark 3\nmark 4", "1 9 2 3 4"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, text)
			w.start(live.Plan{Catches: live.AnyFailure})
			pause := w.pausedAt(live.AtFailure, 4)
			w.write("sequence main {\n  mark \"\n}\n")
			if _, refused := errors.AsType[*live.Mistakes](pause.Resume(nil)); !refused {
				t.Fatal("a file with a syntax error was taken up")
			}
			w.write(strings.Replace(text, c.old, c.edited, 1))
			w.must(pause.Resume(nil))
			w.ends(interp.Passed, c.trail)
		})
	}
}

func TestAnEditMayRenameTheSequenceAndSpellASecret(t *testing.T) {
	w := newWorld(t, "sequence old {\n  mark 1\n}\n")
	w.start(live.Plan{Motion: live.Into, HoldsAtEnd: true})
	pause := w.pausedAt(live.AtStep, 2)
	w.write("sequence new {\n  secret word = \"lamplight\"\n  mark 2\n}\n")
	w.must(pause.Continue())
	pause = w.pausedAt(live.AtEnd, 4)
	if pause.Mask("lamplight") == "lamplight" {
		t.Error("the new secret is not masked")
	}
	w.edit("mark 2\n", "mark 2\n  mark 3\n")
	if err := pause.Continue(); err == nil || !strings.Contains(err.Error(), "has not run") {
		t.Errorf("a step added after the end gave %v", err)
	}
	w.must(pause.Continue())
	w.ends(interp.Passed, "2")
}

func TestALateFailurePausesAtItsCause(t *testing.T) {
	for name, c := range map[string]struct{ rest, trail string }{
		"before the next action": {"  mark 2\n", "1 1 2"},
		"at the end":             {"", "1 1"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "sequence main {\n  poke 1\n"+c.rest+"}\n")
			w.broken = true
			w.start(live.Plan{Catches: live.AnyFailure})
			pause := w.pausedAt(live.AtFailure, 2)
			w.broken = false
			w.must(pause.Resume(nil))
			w.ends(interp.Passed, c.trail)
		})
	}
}

func TestAStopFirstHearsOutTheStepBefore(t *testing.T) {
	w := newWorld(t, "sequence main {\n  poke 1\n  mark 2\n}\n")
	w.broken = true
	w.start(live.Plan{Motion: live.Past(1), Catches: live.AnyFailure})
	pause := w.pausedAt(live.AtFailure, 2)
	w.broken = false
	w.must(pause.Resume(pause.Steps(1)))
	w.must(w.pausedAt(live.AtStep, 3).Continue())
	w.ends(interp.Passed, "1 1 2")
}

func TestKeepsFailure(t *testing.T) {
	w := newWorld(t, "sequence main {\n  risky 1\n  mark 2\n}\n")
	w.broken = true
	w.start(live.Plan{Catches: live.AnyFailure, KeepsFailure: true})
	pause := w.pausedAt(live.AtFailure, 2)
	w.broken = false
	w.must(pause.Resume(nil))
	w.ends(interp.Failed, "1 1 2")
}

func TestAFailedDeclarationCanBeLookedAtButNotRetried(t *testing.T) {
	w := newWorld(t, "sequence main {\n  param p = env(\"SEQ_LIVE_TEST_UNSET\")\n  mark 1\n}\n")
	w.start(live.Plan{Catches: live.AnyFailure})
	pause := w.pausedAt(live.AtFailure, 2)
	if pause.Resume(nil) == nil {
		t.Fatal("there was no step to try again")
	}
	w.must(pause.Continue())
	w.ends(interp.Failed, "")
}

func TestEnter(t *testing.T) {
	t.Setenv("SEQ_LIVE_TEST_SECRET", "hunter2-hunter2")
	w := newWorld(t, "sequence main {\n  secret pw = env(\"SEQ_LIVE_TEST_SECRET\")\n  mark x\n}\n\nhelper h {\n  mark \"h\"\n}\n")
	w.start(live.Plan{Motion: live.Into})
	pause := w.pausedAt(live.AtStep, 3)
	for _, c := range [][2]string{
		{`1 + 2`, "3"},
		{`let x = 40`, "let x = 40"},
		{`x + 2`, "42"},
		{`let log = 7`, "let log = 7"},
		{`log`, "7"},
		{`[pw, "is " + pw]`, `["••••••","is ••••••"]`},
		{`run h`, "run h"},
		{"mark  'a'\nmark 'b'", `mark "a";mark "b"`},
		{`mork "a"`, "BAD_ARGS: unknown step `mork`; did you mean `mark`?"},
		{`fail pw`, "ASSERT_FAILED: ••••••"},
		{`nothing`, "UNRESOLVED"},
		{`mark (`, "<input>:1:"},
	} {
		reply, err := pause.Enter(t.Context(), c[0])
		var texts []string
		for _, done := range reply.Done {
			texts = append(texts, done.Text)
		}
		got := strings.Join(texts, ";")
		if reply.IsValue {
			got = value.Text(reply.Value)
		}
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c[1]) {
			t.Errorf("%s gave %s, want %s", c[0], got, c[1])
		}
	}
	w.must(pause.Continue())
	if result := w.ends(interp.Passed, "h a b 40"); len(result.Steps) != 1 {
		t.Errorf("the run's record has %d steps, of which only one is its own", len(result.Steps))
	}
}

func TestOnlyAVariableThatHoldsASecretIsDeclaredAsOne(t *testing.T) {
	w := newWorld(t, "sequence main {\n  secret pw = \"lamplight\"\n  let login = {word: pw}\n  let card = \"•••••• 42\"\n}\n")
	w.start(live.Plan{HoldsAtEnd: true})
	pause := w.pausedAt(live.AtEnd, 5)
	lines, err := pause.DeclarationsFor([]string{"mark [login, card]"})
	if got := strings.Join(lines, "; "); err != nil || got != `secret login; param card = "•••••• 42"` {
		t.Errorf("declared %s (%v)", got, err)
	}
	w.must(pause.Continue())
	w.ends(interp.Passed, "")
}

func TestUnfinished(t *testing.T) {
	for text, want := range map[string]bool{
		`click "#a"`: false, `1 +`: true, `if x {`: true, "if x {\n  click \"#a\"\n}": false, `fill "#a",`: true,
		"eval js`1 +": true, `[1, 2`: true, `click "#a`: false, `text of "#a"`: false, `click "a" "b"`: false, `log "a,"`: false,
	} {
		if got := live.Unfinished(text); got != want {
			t.Errorf("Unfinished(%q) = %v", text, got)
		}
	}
}

func TestInsertedStepsAreNotRunAgain(t *testing.T) {
	w := newWorld(t, "sequence main {\n  mark 1\n  # why\n  mark 2  # and how\n  mark 3\n}\n")
	w.start(live.Plan{Motion: live.Past(1), HoldsAtEnd: true})
	pause := w.pausedAt(live.AtStep, 4)
	for _, step := range []string{"mark 2", "mark 7"} {
		_, err := pause.Enter(t.Context(), step)
		w.must(err)
		w.must(pause.Insert([]string{step}))
	}
	w.must(w.pausedAt(live.AtStep, 6).Resume(live.Into))
	w.must(w.pausedAt(live.AtStep, 7).Continue())
	end := w.pausedAt(live.AtEnd, 8)
	w.must(end.Insert([]string{"mark 8"}))
	w.must(end.Continue())
	w.ends(interp.Passed, "1 2 7 2 3")
	if want := "sequence main {\n  mark 1\n  mark 2\n  mark 7\n  # why\n  mark 2  # and how\n  mark 3\n  mark 8\n}\n"; w.text() != want {
		t.Errorf("the file is\n%s", w.text())
	}
}

func TestInsertSteps(t *testing.T) {
	for _, c := range [][2]string{
		{"sequence a {\n}\n", "sequence a {\n  eval js`1\n+ 1`\n}\n"},
		{"sequence a {\r\n\tmark  1 # x\r\n}\r\n", "sequence a {\r\n\tmark  1 # x\r\n\teval js`1\n+ 1`\r\n}\r\n"},
		{"sequence a { mark  1 }", "sequence a { mark  1\neval js`1\n+ 1`\n }"},
		{
			"sequence a {\n  tags  x\n  # last\n  teardown {\n  }\n}\n",
			"sequence a {\n  tags  x\n  eval js`1\n+ 1`\n  # last\n  teardown {\n  }\n}\n",
		},
	} {
		w := newWorld(t, c[0])
		got, err := live.InsertSteps(w.loader.Open(w.path).IR.Sequences[0], nil, []string{"eval js`1\n+ 1`"})
		if err != nil || got != c[1] {
			t.Errorf("%q became %q (%v), want %q", c[0], got, err, c[1])
		}
	}
}

func TestReplaceLeavesAFileThatHasChanged(t *testing.T) {
	w := newWorld(t, "# theirs\n")
	if live.Replace(diag.NewSource(w.path, "# before\n"), "# ours\n") == nil || w.text() != "# theirs\n" {
		t.Errorf("the file is %q", w.text())
	}
}
