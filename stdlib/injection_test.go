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

// mishap is what befalls one message.
type mishap struct {
	// message counts those in both directions, from 1.
	message int
	kind    string
}

var mishapKinds = []string{"drop", "stall", "fail", "cut"}

// saboteur disturbs the links that it wraps.
type saboteur struct {
	mu      sync.Mutex
	planned mishap
	seen    int
	victim  string
}

func (s *saboteur) plan(next mishap) (seen int, victim string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen, victim = s.seen, s.victim
	s.planned, s.seen, s.victim = next, 0, ""
	return seen, victim
}

// pass returns a message as it is to go on, or nil if it is lost.
func (s *saboteur) pass(link engine.Transport, message []byte) []byte {
	s.mu.Lock()
	s.seen++
	kind := ""
	if s.seen == s.planned.message {
		kind, s.victim = s.planned.kind, fmt.Sprintf("%.200s", message)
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

// TestNoPhantomSuccessUnderFaults disturbs one protocol message in each run of a sequence that uses
// every verb. SEQ_FAULTS says how many runs to sample, or "all" for every message in every way.
func TestNoPhantomSuccessUnderFaults(t *testing.T) {
	t.Run(schema.Chromium, func(t *testing.T) { injectFaults(t, schema.Chromium, "10") })
	// A Firefox whose link is cut takes seconds to replace.
	t.Run(schema.Firefox, func(t *testing.T) { injectFaults(t, schema.Firefox, "5") })
}

func injectFaults(t *testing.T, in, samples string) {
	site, wrecker := pagetest.NewSite(t, "../testdata/delivery"), &saboteur{}
	before := driverGoroutines(t)
	pool := stdlib.NewPool(stdlib.PoolOptions{Wrap: func(link engine.Transport) engine.Transport { return sabotagedLink{link, wrecker} }})
	run := func(t *testing.T, key, budget string) interp.Status {
		return runEveryVerb(t, site, key, budget, seqtest.Options{BaseURL: site.URL, Engine: in, Pool: pool, Output: t.TempDir()})
	}
	if status := run(t, "undisturbed", "30s"); status != interp.Passed {
		t.Errorf("undisturbed, the run %s", status)
	}
	messages, _ := wrecker.plan(mishap{})
	for _, next := range sampleMishaps(t, messages, samples) {
		name := fmt.Sprint(next.kind, next.message)
		t.Run(name, func(t *testing.T) {
			wrecker.plan(next)
			// Only a lost message makes a step sit out its budget.
			status := run(t, name, cmp.Or(map[string]string{"drop": "2s"}[next.kind], "30s"))
			_, victim := wrecker.plan(mishap{})
			t.Logf("%s after disturbing %s", status, victim)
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

func sampleMishaps(t *testing.T, messages int, samples string) []mishap {
	var all []mishap
	for message := range messages {
		for _, kind := range mishapKinds {
			all = append(all, mishap{message + 1, kind})
		}
	}
	wanted := cmp.Or(os.Getenv("SEQ_FAULTS"), samples)
	if wanted == "all" {
		return all
	}
	count, err := strconv.Atoi(wanted)
	if err != nil {
		t.Fatal(err)
	}
	rand.New(rand.NewPCG(1, uint64(count))).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(count, len(all))]
}

// runEveryVerb holds the run to the server's record: a step that passed took effect, and none did so twice.
func runEveryVerb(t *testing.T, site *pagetest.Site, key, budget string, options seqtest.Options) interp.Status {
	source := "sequence every-verb {\n"
	for _, step := range everyVerb {
		source += strings.ReplaceAll(step[0], "KEY", key) + "\n"
	}
	folder := t.TempDir()
	settings := strings.ReplaceAll("[timeouts]\nstep = B\ntarget = B\nexpect = B\n", "B", strconv.Quote(budget))
	for name, text := range map[string]string{"every-verb.seq": source + "}\n", "seq.toml": settings} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result := seqtest.Report(t, folder, options).Sequences[0]
	record := site.Record(key)
	for i, step := range everyVerb {
		times := len(slices.DeleteFunc(slices.Clone(record), func(effect string) bool { return effect != step[1] }))
		passed := i < len(result.Steps) && result.Steps[i].Status == interp.Passed
		if times > 1 || step[1] != "" && (passed && times == 0 || i >= len(result.Steps) && times > 0) {
			t.Errorf("`%s` (passed: %v) took effect %d times; the record is %q", step[0], passed, times, record)
		}
	}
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
