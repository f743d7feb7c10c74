package stdlib_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"seq/interp"
	"seq/interp/engine"
	"seq/interp/page"
	"seq/interp/page/pagetest"
	"seq/lang/schema"
	"seq/stdlib"
	"seq/stdlib/seqtest"
	"seq/stdlib/seqtest/verdicts"
)

// everyVerb pairs each step with the effect that the server must then have on record.
var everyVerb = [][2]string{
	{`goto "/every-verb.html?key=KEY"`, "navigate"},
	{`hover "#hover"`, "hover"},
	{`click "#click"`, "click"},
	{`doubleClick "#double"`, "doubleClick"},
	{`rightClick "#right"`, "rightClick"},
	{`focus "#focus"`, "focus"},
	{`press "Escape"`, "press"},
	{`type "#type", "ab"`, "type ab"},
	{`fill "#fill", "cd"`, "fill cd"},
	{`clear "#fill"`, "clear"},
	{`select "#select", "B"`, "select"},
	{`check "#check"`, "check"},
	{`uncheck "#check"`, "uncheck"},
	{`upload "#upload", "seq.toml"`, "upload"},
	{`click "#ask"`, "ask"},
	{`acceptDialog`, "acceptDialog"},
	{`drag "#drag", "#drop", steps: 2`, "drag"},
	{`scroll "#scroll", deltaY: 20`, "scroll"},
	{`tap "#tap"`, "tap"},
	{`swipe "#swipe", direction: "left", steps: 2, durationMs: 0`, "swipe"},
	{"eval js`record('eval')`", "eval"},
	{`request "/api/log?key=KEY", method: "POST", body: "request", destination: "browser"`, "request"},
	{`expect "#click" is present`, ""},
}

// followsOn lists the effects of the steps that mean nothing unless the one before has passed.
var followsOn = []string{"press", "clear", "uncheck", "acceptDialog"}

// mishap is what befalls one message.
type mishap struct {
	// message counts those in both directions, from 1.
	message int
	kind    string
	// inEachStep counts anew in each step after the first, and has the run go on after a failure.
	inEachStep bool
}

var mishapKinds = []string{"drop", "stall", "fail", "cut"}

// saboteur disturbs the links that it wraps.
type saboteur struct {
	mu      sync.Mutex
	planned mishap
	tally
}

// tally is what a saboteur has met in one run.
type tally struct {
	seen int
	// stepsBegan holds how many messages had been seen at the start of each step, in a run that disturbs each.
	stepsBegan []int
	victims    []string
}

func (s *saboteur) plan(next mishap) (last tally) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last, s.planned, s.tally = s.tally, next, tally{}
	return last
}

func (s *saboteur) beginStep() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stepsBegan = append(s.stepsBegan, s.seen)
}

// pass returns a message as it is to go on, or nil if it is lost.
func (s *saboteur) pass(link engine.Transport, message []byte) []byte {
	s.mu.Lock()
	s.seen++
	kind, from := "", 0
	if len(s.stepsBegan) > 0 {
		from = s.stepsBegan[len(s.stepsBegan)-1]
	}
	if s.seen-from == s.planned.message && s.planned.inEachStep == (from > 0) {
		kind, s.victims = s.planned.kind, append(s.victims, fmt.Sprintf("%.200s", message))
	}
	s.mu.Unlock()
	switch kind {
	case "drop":
		return nil
	case "stall":
		<-time.After(400 * time.Millisecond)
	case "cut":
		_ = link.Close()
	case "fail":
		var reply struct {
			ID     int
			Type   string
			Result json.RawMessage
		}
		isReply := json.Unmarshal(message, &reply) == nil && reply.Result != nil
		if isReply && reply.Type == "success" { // WebDriver BiDi spells its replies so.
			return fmt.Appendf(nil, `{"id":%d,"type":"error","error":"unknown error","message":"injected"}`, reply.ID)
		}
		if isReply {
			return fmt.Appendf(nil, `{"id":%d,"error":{"code":-32000,"message":"injected"}}`, reply.ID)
		}
		return bytes.Replace(message, []byte(`"method":"`), []byte(`"method":"No`), 1)
	}
	return message
}

type sabotagedLink struct {
	engine.Transport
	*saboteur
}

func (l sabotagedLink) Write(messages ...[]byte) error {
	for _, message := range messages {
		message = l.pass(l.Transport, message)
		if message == nil {
			continue
		}
		if err := l.Transport.Write(message); err != nil {
			return err
		}
	}
	return nil
}

func (l sabotagedLink) Read() ([]byte, error) {
	for {
		message, err := l.Transport.Read()
		if err != nil {
			return nil, err
		}
		message = l.pass(l.Transport, message)
		if message != nil {
			return message, nil
		}
	}
}

// TestNoPhantomSuccessUnderFaults disturbs the protocol's messages in runs of a sequence that uses every verb: one in
// a run, or one in each of its steps. SEQ_FAULTS says how many runs to sample. With "all", every message is disturbed in every
// way, in a run of its own; with "steps", every one is dropped, stalled and failed in as few runs as will do.
func TestNoPhantomSuccessUnderFaults(t *testing.T) {
	t.Run(schema.Chromium, func(t *testing.T) { injectFaults(t, schema.Chromium, "10") })
	// A Firefox whose link is cut takes seconds to replace.
	t.Run(schema.Firefox, func(t *testing.T) { injectFaults(t, schema.Firefox, "5") })
}

func injectFaults(t *testing.T, in, samples string) {
	site, wrecker := pagetest.NewSite(t, "../testdata/delivery"), &saboteur{}
	before := driverGoroutines(t)
	pool := stdlib.NewPool(stdlib.PoolOptions{Wrap: func(link engine.Transport) engine.Transport { return sabotagedLink{link, wrecker} }})
	run := func(t *testing.T, key string, next mishap) (interp.Status, tally) {
		wrecker.plan(next)
		// Only a lost message makes a step sit out its budget.
		budget := cmp.Or(map[string]string{"drop": "2s"}[next.kind], "30s")
		options := seqtest.Options{BaseURL: site.URL, Engine: in, Pool: pool, Output: t.TempDir()}
		var beginStep func()
		if next.inEachStep {
			beginStep = wrecker.beginStep
		}
		return runEveryVerb(t, site, key, budget, options, beginStep), wrecker.plan(mishap{})
	}
	if status, _ := run(t, "undisturbed", mishap{}); status != interp.Passed {
		t.Errorf("undisturbed, the run %s", status)
	}
	_, messages := run(t, "counted", mishap{inEachStep: true})
	t.Logf("%d messages; steps begin after %v", messages.seen, messages.stepsBegan)
	for _, next := range sampleMishaps(t, messages, samples) {
		name := fmt.Sprint(next.kind, next.message)
		if next.inEachStep {
			name += "-of-each-step"
		}
		t.Run(name, func(t *testing.T) {
			status, met := run(t, name, next)
			t.Logf("%s after disturbing %d:\n%s", status, len(met.victims), strings.Join(met.victims, "\n"))
		})
	}
	if err := pool.Close(); err != nil {
		t.Error(err)
	}
	for ctx := pagetest.Deadline(t); driverGoroutines(t) > before; <-time.After(10 * time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("%d goroutines of the driver are left", driverGoroutines(t)-before)
		}
	}
}

func sampleMishaps(t *testing.T, messages tally, samples string) []mishap {
	began, longestStep := messages.stepsBegan, 0
	for i := 1; i < len(began); i++ {
		longestStep = max(longestStep, began[i]-began[i-1])
	}
	// upTo gives the mishaps of the first so many messages.
	upTo := func(last int, kinds []string, inEachStep bool) (all []mishap) {
		for message := range last {
			for _, kind := range kinds {
				all = append(all, mishap{message + 1, kind, inEachStep})
			}
		}
		return all
	}
	// No step follows a cut.
	all, survivable := upTo(messages.seen, mishapKinds, false), mishapKinds[:3]
	wanted := cmp.Or(os.Getenv("SEQ_FAULTS"), samples)
	switch wanted {
	case "all":
		return all
	case "steps":
		longestStep = max(longestStep, messages.seen-began[len(began)-1])
		return append(upTo(longestStep, survivable, true), upTo(began[0], survivable, false)...)
	}
	count, err := strconv.Atoi(wanted)
	if err != nil {
		t.Fatal(err)
	}
	rand.New(rand.NewPCG(1, uint64(count))).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return append(all[:min(count, len(all))], mishap{4, "fail", true}, mishap{9, "fail", true}, mishap{11, "drop", true})
}

// everyVerbSource has each step tell that it has passed. With goesOn, those after the first tell of their start too,
// and do not end the run if they fail.
func everyVerbSource(key string, goesOn bool) string {
	var parts []string
	for i, step := range everyVerb {
		lines := fmt.Sprintf("%s\npassed step: %d\n", strings.ReplaceAll(step[0], "KEY", key), i)
		if slices.Contains(followsOn, step[1]) {
			parts[len(parts)-1] += lines
		} else {
			parts = append(parts, lines)
		}
	}
	if last := len(parts) - 1; goesOn {
		// Nothing disturbs the first step, and all the others need it.
		parts[0] = strings.Replace(parts[0], "\n", ", timeout: 30s\n", 1)
		for i := 1; i < last; i++ {
			parts[i] = "begin\ntry {\n" + parts[i] + "} catch {\nlog \"failed\"\n}\n"
		}
		parts[last] = "begin\n" + parts[last]
	}
	return "sequence every-verb {\n" + strings.Join(parts, "") + "}\n"
}

// runEveryVerb holds the run to the server's record: a step that passed took effect, and none did so twice.
// With beginStep, which it calls before each, it goes on after a step that fails.
func runEveryVerb(t *testing.T, site *pagetest.Site, key, budget string, options seqtest.Options, beginStep func()) interp.Status {
	passed := map[int]bool{}
	begin := func(context.Context, *interp.Call, struct{}) (interp.Answer, error) {
		beginStep()
		return interp.Done(nil)
	}
	pass := func(_ context.Context, _ *interp.Call, args struct{ Step int }) (interp.Answer, error) {
		passed[args.Step] = true
		return interp.Done(nil)
	}
	options.Tools = []interp.Tool{
		{Name: "begin", Actions: []interp.Action{interp.NewAction(begin, schema.Action{Effect: schema.Looks})}},
		{Name: "passed", Actions: []interp.Action{interp.NewAction(pass, schema.Action{Effect: schema.Looks})}},
	}
	folder := t.TempDir()
	settings := strings.ReplaceAll("[timeouts]\nstep = B\ntarget = B\nexpect = B\n", "B", strconv.Quote(budget))
	for name, text := range map[string]string{"every-verb.seq": everyVerbSource(key, beginStep != nil), "seq.toml": settings} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result := seqtest.Report(t, folder, options).Sequences[0]
	record := site.Record(key)
	for i, step := range everyVerb {
		times := len(slices.DeleteFunc(slices.Clone(record), func(effect string) bool { return effect != step[1] }))
		isUnreached := beginStep == nil && i > len(passed)
		if times > 1 || step[1] != "" && (passed[i] && times == 0 || isUnreached && times > 0) {
			t.Errorf("`%s` (passed: %v) took effect %d times; the record is %q", step[0], passed[i], times, record)
		}
	}
	t.Logf("%d of %d steps passed", len(passed), len(everyVerb))
	if result.Error != nil {
		t.Logf("%s: %s", result.Error.Code, result.Error.Message)
		if strings.Contains(result.Error.Message, "crashed:") {
			t.Error("a tool panicked")
		}
	}
	return result.Status
}

func driverGoroutines(t *testing.T) int {
	var stacks bytes.Buffer
	if err := pprof.Lookup("goroutine").WriteTo(&stacks, 2); err != nil {
		t.Fatal(err)
	}
	return len(slices.DeleteFunc(strings.Split(stacks.String(), "\n\n"), func(stack string) bool {
		return !strings.Contains(stack, "seq/interp/engine") && !strings.Contains(stack, "seq/interp/page.")
	}))
}

func TestNoStepAnswersFromTheLogsOfALostBrowser(t *testing.T) {
	cut := interp.Tool{Name: "cut", Actions: []interp.Action{{Run: func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
		tab, err := page.TabOf(call.Page(ctx))
		if err == nil {
			_ = tab.Context().Browser().Close()
			<-tab.Context().Browser().Lost()
		}
		return interp.Done(err)
	}}}}
	for _, step := range []string{"console.list", "network.list", "dialog.answered"} {
		t.Run(step, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "case.seq")
			if err := os.WriteFile(path, []byte("sequence case {\ncut\nlet found = "+step+"\nexpect found == []\n}\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			want := verdicts.Want{Status: interp.Failed, Code: json.RawMessage(`"NO_BROWSER"`), Step: 2}
			want.Judge(t, seqtest.Report(t, path, seqtest.Options{Tools: []interp.Tool{cut}}))
		})
	}
}
