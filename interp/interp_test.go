package interp_test

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/stdlib"
)

// world is a stand-in for browsers and tools, on a clock of its own, that notes what it is asked.
// The interpreter's rules are tested against it here, and against Chromium in the stdlib package.
type world struct {
	notes []string
	began time.Time
	dead  bool
	// launch is how long a browser takes to open.
	launch time.Duration
}

func (w *world) Open(ctx context.Context, spec interp.BrowserSpec) (interp.Page, error) {
	select {
	case <-time.After(w.launch):
	case <-ctx.Done():
		return nil, fault.New(fault.NoBrowser, "the browser did not start in time")
	}
	return &fakePage{world: w, name: spec.Name}, nil
}

func (w *world) Close(context.Context) error { return nil }

// fakePage has "#now" at once, "#late" after three seconds, two of ".twice", and never answers about "#frozen".
type fakePage struct {
	*world
	name, url string
	unsettled bool
	// busy is how long settling takes.
	busy time.Duration
}

func (p *fakePage) Read(ctx context.Context, query locator.Query) (locator.Answer, error) {
	css := query.Target[0].Selector
	if css == "#frozen" {
		<-ctx.Done()
		return locator.Answer{}, fault.New(fault.StepTimeout, "the page did not answer")
	}
	matches := map[string]int{"#now": 1, ".twice": 2}[css]
	if css == "#late" && time.Since(p.began) >= 3*time.Second {
		matches = 1
	}
	switch {
	case p.dead:
		return locator.Answer{}, fault.New(fault.NoBrowser, "the browser is gone")
	case matches == 0 && !query.AcceptsNone():
		return locator.Answer{}, fault.New(fault.NotFound, "nothing matches %v", query.Target)
	case matches > 1 && query.Target.Strict() && !query.AcceptsSeveral():
		return locator.Answer{}, fault.New(fault.Ambiguous, "several match %v", query.Target)
	}
	answers := map[string]any{
		"present": matches > 0, "visible": matches > 0, "absent": matches == 0, "count": matches, "text": "two words", "checked": false,
	}
	answer, err := json.Marshal(answers[query.What])
	return locator.Answer{Value: answer, Matches: matches}, err
}

func (p *fakePage) Settle(context.Context) error {
	if p.unsettled {
		time.Sleep(p.busy)
		p.notes, p.unsettled = append(p.notes, "settle"), false
	}
	return nil
}

func (p *fakePage) Goto(_ context.Context, url string) error {
	p.url, p.notes = url, append(p.notes, strings.TrimSpace(p.name+" "+url))
	return nil
}

func (p *fakePage) Eval(_ context.Context, script value.Script) (value.Value, error) {
	if script.Code == "undefined" && script.KeepUndefined {
		return value.Undefined{}, nil
	}
	p.notes = append(p.notes, "in the page")
	return true, nil
}

func (p *fakePage) Location(context.Context) (url, title string, err error) {
	return p.url, "Home", nil
}
func (p *fakePage) NearMiss(context.Context, locator.Locator) (*locator.NearMiss, error) {
	return nil, nil
}

func (p *fakePage) Nearest(context.Context, locator.Locator) []string { return []string{`"#now"`} }
func (p *fakePage) Changed() <-chan struct{}                          { return nil }
func (p *fakePage) Spent() (app, waiting time.Duration)               { return 0, 0 }

func (p *fakePage) URL() string                                       { return cmp.Or(p.url, "http://a.test/") }
func (p *fakePage) Claim(bool) error                                  { return nil }
func (p *fakePage) Blocked() ([]string, error)                        { return nil, nil }
func (p *fakePage) AsyncError() error                                 { return nil }
func (p *fakePage) Console() []interp.ConsoleLine                     { return nil }
func (p *fakePage) CheckSocket(context.Context, string) error         { return nil }
func (p *fakePage) Clipboard(context.Context) (string, error)         { return "", nil }
func (p *fakePage) SaveStorage(context.Context) (any, error)          { return nil, nil }
func (p *fakePage) Picture(context.Context, []string) ([]byte, error) { return nil, nil }

func (p *fakePage) Stored(context.Context, value.Stored) (value.Value, bool, error) {
	return nil, false, nil
}

func (p *fakePage) Pointer() [2]float64 { return [2]float64{} }

func (p *fakePage) Requests(context.Context, func(interp.Request) bool) []interp.Request { return nil }

func (p *fakePage) CopyDOM(context.Context, []string, map[string]string) (*interp.DOM, error) {
	return nil, nil
}

func (p *fakePage) Evidence(context.Context, locator.Locator, []string) interp.Evidence {
	return interp.Evidence{}
}

// Status is 404 at /gone, and OpenDialog fails at /asks.
func (p *fakePage) Status() int {
	if strings.HasSuffix(p.url, "/gone") {
		return 404
	}
	return 200
}

func (p *fakePage) OpenDialog() error {
	if strings.HasSuffix(p.url, "/asks") {
		return fault.New(fault.DialogOpen, "the page asks")
	}
	return nil
}

func (w *world) tools(t *testing.T) *interp.Toolbox {
	var tools []interp.Tool
	for _, tool := range stdlib.Tools() {
		if slices.Contains([]string{"fail", "skip", "log", "wait", "assert"}, tool.Name) {
			tools = append(tools, tool)
		}
	}
	add := func(name string, action schema.Action, param schema.Param, run interp.Behaviour) {
		param.Name = "it"
		action.Params, action.Verbs = schema.Params{param}, []*schema.Verb{{Name: name, Positional: []string{"it"}}}
		tools = append(tools, interp.Tool{Name: name, Actions: []interp.Action{{Action: action, Run: run}}})
	}
	anything := schema.Param{Type: schema.Any}
	add("note", schema.Action{Effect: schema.Local}, anything, func(_ context.Context, call *interp.Call) (interp.Answer, error) {
		w.notes = append(w.notes, value.Text(call.Args.Get("it")))
		return interp.Done(nil)
	})
	add("visit", schema.Action{Effect: schema.Navigates}, schema.Param{Type: schema.String, Use: schema.URL, Required: true}, visit)
	add("fetch", schema.Action{Effect: schema.Local}, schema.Param{Type: schema.String, Use: schema.URL, Required: true},
		func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
			url, err := call.URL(ctx, "it")
			w.notes = append(w.notes, "fetched "+url)
			return interp.Done(err)
		})
	add("poke", schema.Action{}, schema.Param{Type: schema.Number}, poke)
	add("silent", schema.Action{}, anything, func(context.Context, *interp.Call) (interp.Answer, error) { return interp.Answer{}, nil })
	add("crash", schema.Action{}, anything, func(context.Context, *interp.Call) (interp.Answer, error) { panic("oh no") })
	add("hang", schema.Action{}, anything, func(ctx context.Context, _ *interp.Call) (interp.Answer, error) {
		<-ctx.Done()
		return interp.Done(ctx.Err())
	})
	add("dawdle", schema.Action{}, anything, func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
		<-ctx.Done()
		return interp.Done(call.Retry(ctx, interp.Retry{Look: func(context.Context, interp.Page) error { return nil }}))
	})
	add("kill", schema.Action{}, anything, func(context.Context, *interp.Call) (interp.Answer, error) {
		w.dead = true
		return interp.Done(nil)
	})
	box, err := interp.NewToolbox(tools...)
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func visit(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	url, err := call.URL(ctx, "it")
	if err != nil {
		return interp.Done(err)
	}
	page, err := call.Page(ctx)
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(page.Goto(ctx, url))
}

// poke acts on the page, which throws after the time given, if one is.
func poke(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	page, err := call.Page(ctx)
	if err != nil {
		return interp.Done(err)
	}
	page.(*fakePage).unsettled, page.(*fakePage).busy = true, call.Duration("it")
	due := time.Now().Add(call.Duration("it"))
	call.DeferCheck(func(bool) error {
		if call.Args.Has("it") && !time.Now().Before(due) {
			return fault.New(fault.ConsoleError, "the page threw")
		}
		return nil
	})
	return interp.Done(nil)
}

var wantMark = regexp.MustCompile(`# want ([A-Z_]+)(?:: (.*))?`)

// TestRules runs each sequence of testdata, unchecked. It must fail as its `# want CODE: text` line says, or else pass.
// Its `outcome` lists what the world notes, and its `meta` may hold the settings for addresses,
// whether it counts as foreign, how long a launch takes and when to cancel.
func TestRules(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.seq")
	if len(paths) == 0 {
		t.Fatal("no test files")
	}
	for _, path := range paths {
		source, _, err := fileio.ReadSource(path)
		if err != nil {
			t.Fatal(err)
		}
		w := &world{}
		tools := w.tools(t)
		file, problems := ir.Parse(source, tools.Schemas)
		if diag.HasErrors(problems) {
			t.Fatal(problems)
		}
		for _, sequence := range file.Sequences {
			if !sequence.Helper && !strings.HasPrefix(sequence.Name.Text, "called-") {
				t.Run(filepath.Base(path)+"/"+sequence.Name.Text, func(t *testing.T) {
					// The regex engine has one clock for the whole process, which cannot run on false time.
					if filepath.Base(path) == "expressions.seq" {
						w.judge(t, sequence, tools)
					} else {
						synctest.Test(t, func(t *testing.T) { w.judge(t, sequence, tools) })
					}
				})
			}
		}
	}
}

func (w *world) judge(t *testing.T, sequence *ir.Sequence, tools *interp.Toolbox) {
	*w = world{began: time.Now()}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := interp.Options{Tools: tools, Browsers: w}
	if sequence.Meta != nil {
		options.Settings.BaseURL, _ = ir.Text(sequence.Meta.Fields.Get("baseUrl"))
		options.Settings.WorkspaceURL, _ = ir.Text(sequence.Meta.Fields.Get("workspaceUrl"))
		if origin, ok := ir.Text(sequence.Meta.Fields.Get("moved")); ok {
			options.Settings.MovedOrigins = map[string]string{origin: "http://moved.test"}
		}
		sequence.File.Foreign = sequence.Meta.Fields.Get("foreign") != nil
		defer func() { sequence.File.Foreign = false }()
		if launch, ok := sequence.Meta.Fields.Get("launch").(*ir.Literal); ok {
			w.launch = interp.Milliseconds(launch.Value.(float64))
		}
		if after, ok := sequence.Meta.Fields.Get("cancel").(*ir.Literal); ok {
			time.AfterFunc(interp.Milliseconds(after.Value.(float64)), cancel)
		}
	}
	result := interp.Run(ctx, sequence, options)
	if result.Status == interp.Skipped {
		w.notes = append(w.notes, "skipped: "+result.SkipReason)
	}
	if result.Teardown != nil && result.Teardown.Status != interp.Passed {
		w.notes = append(w.notes, "teardown failed")
	}
	for _, warning := range result.Warnings {
		w.notes = append(w.notes, warning.Code)
	}
	if got := strings.Join(w.notes, ", "); got != sequence.Outcome {
		t.Errorf("noted %q\n want %q", got, sequence.Outcome)
	}

	source, failure := sequence.File.Source, result.Failure
	if failure == nil {
		if mark := wantMark.FindString(source.Slice(sequence.Span)); mark != "" {
			t.Errorf("%s, but %s", result.Status, mark)
		}
		return
	}
	said := failure.Fault.Message + " " + strings.Join(failure.Fault.Found, " ") + " after " + result.Duration.String()
	for _, place := range append([]interp.Place{failure.Place}, failure.Calls...) {
		mark := wantMark.FindStringSubmatch(source.Slice(source.LineSpan(place.Position().Line)))
		if mark != nil && mark[1] == string(failure.Fault.Code) && strings.Contains(said, mark[2]) {
			return
		}
	}
	t.Errorf("line %d: %s: %s", failure.Position().Line, failure.Fault.Code, said)
}
