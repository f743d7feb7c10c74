package record_test

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/page/pagetest"
	"seq/interp/record"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/stdlib"
	"seq/stdlib/seqtest"
)

//go:embed testdata/spy.js
var spySource string

var (
	spy  = &page.Script{Name: "spy", Source: spySource}
	pool = stdlib.NewPool(stdlib.PoolOptions{})
)

func TestMain(m *testing.M) {
	status := m.Run()
	if pool.Close() != nil {
		status = 1
	}
	os.Exit(status)
}

// barTool is the step `bar "Finish"`, which clicks a button of the overlay with the real mouse.
var barTool = interp.Tool{Name: "bar", Actions: []interp.Action{{
	Action: schema.Action{
		Verbs:  []*schema.Verb{{Name: "bar", Positional: []string{"label"}}},
		Params: schema.Params{{Name: "label", Type: schema.String, Required: true}, {Name: "pick", Type: schema.Target}},
	},
	Run: func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
		tab, err := page.TabOf(call.Page(ctx))
		label, point := call.Args.String("label"), page.Point{}
		if err == nil {
			err = tab.Scripts.Call(ctx, spy, "awaitButton", &point, label, false)
		}
		if err == nil {
			_, err = tab.Input.Click(ctx, page.Target{Point: &point}, page.ClickOptions{})
		}
		if err == nil && label == "Expect" {
			listening := tab.Scripts.Call(ctx, spy, "awaitButton", nil, label, true)
			// The page does not get the click that picks.
			_, err = tab.Input.Click(ctx, page.Target{Locator: call.Target("pick")}, page.ClickOptions{})
			if fault.CodeOf(err) == fault.NotDelivered {
				err = listening
			}
		}
		return interp.Done(err)
	},
}}}

// openPage hands a run the page that is being recorded, and leaves it open.
type openPage struct{ interp.Page }

func (o openPage) Open(context.Context, interp.BrowserSpec) (interp.Page, error) { return o.Page, nil }
func (openPage) Close(context.Context) error                                     { return nil }

// perform records while a stand-in person, whose doings are written as steps, sends real input to the page.
func perform(t *testing.T, url string, opts record.Options, person string) (*record.Recording, error) {
	t.Helper()
	ctx := pagetest.Deadline(t)
	browsers := pool.ForRun(0)
	defer browsers.Close(ctx)
	tab, err := page.TabOf(browsers.Open(ctx, interp.BrowserSpec{Width: 1280, Height: 720}))
	must(t, err)
	_, err = tab.Context().Observe(ctx, spy, "spyOnLayers")
	must(t, err)
	must(t, tab.Goto(ctx, url))

	var recording *record.Recording
	started, ended := make(chan struct{}), make(chan error, 1)
	start := sync.OnceFunc(func() { close(started) })
	opts.OnChange = func(*record.Recording) { start() }
	go func() {
		defer start()
		var err error
		recording, err = record.Record(ctx, tab, opts)
		ended <- err
	}()
	<-started

	tools, err := interp.NewToolbox(append(stdlib.Tools(), barTool)...)
	must(t, err)
	file, problems := ir.Parse(diag.NewSource("person.seq", "sequence person {\n"+person+"\n}"), tools.Schemas)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	if result := interp.Run(ctx, file.Sequences[0], interp.Options{Tools: tools, Browsers: openPage{tab}}); result.Failure != nil {
		t.Fatalf("step %d of the person: %v", result.Failure.Step, result.Failure)
	}
	if !strings.Contains(person, `bar "Finish"`) && !strings.Contains(person, `bar "Cancel"`) {
		must(t, tab.Close(ctx))
	}
	err = <-ended
	must(t, ctx.Err())
	return recording, err
}

// wantLines compares a recorded file's body with the lines wanted, whatever their indentation.
func wantLines(t *testing.T, source, want string) {
	t.Helper()
	lines := func(text string) (trimmed []string) {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if line != "" && !strings.HasPrefix(line, "start ") {
				trimmed = append(trimmed, line)
			}
		}
		return trimmed
	}
	got := lines(source)
	if diff := cmp.Diff(lines(want), got[1:len(got)-1]); diff != "" {
		t.Errorf("the recording differs (-want +got):\n%s", diff)
	}
}

// replay checks and runs a recording in dir, with further steps that show its effect.
func replay(t *testing.T, recording *record.Recording, dir, then string) {
	t.Helper()
	path := filepath.Join(dir, "recorded.seq")
	source := strings.TrimSuffix(recording.Source("recorded", dir), "}\n") + then + "\n}\n"
	must(t, os.WriteFile(path, []byte(source), 0o600))
	seqtest.Run(t, path, seqtest.Options{Pool: pool, Output: t.TempDir()})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
