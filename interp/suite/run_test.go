package suite_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"seq/interp"
	"seq/interp/suite"
	"seq/lang/schema"
	"seq/lang/workspace"
	"seq/stdlib"
)

// profileKeeper refuses a second browser while one is open, as the lock on a profile does.
type profileKeeper struct {
	inUse *atomic.Bool
	holds bool
}

type blankPage struct{ interp.Page }

func (blankPage) Settle(context.Context) error        { return nil }
func (blankPage) AsyncError() error                   { return nil }
func (blankPage) OpenDialog() error                   { return nil }
func (blankPage) Claim(bool) error                    { return nil }
func (blankPage) Blocked() ([]string, error)          { return nil, nil }
func (blankPage) Spent() (app, waiting time.Duration) { return 0, 0 }

func (k *profileKeeper) Open(context.Context, interp.BrowserSpec) (interp.Page, error) {
	k.holds = k.inUse.CompareAndSwap(false, true)
	if !k.holds {
		return nil, errors.New("the profile is in use")
	}
	return blankPage{}, nil
}

func (k *profileKeeper) Close(context.Context) error {
	k.inUse.CompareAndSwap(k.holds, false)
	return nil
}

func TestRunsTakeTurnsAtAProfileThatAHelperDeclares(t *testing.T) {
	const text = "sequence visits {\n  run device\n}\n\nhelper device {\n  browser phone, profile: \"a\"\n  wait 1s\n}\n"
	loader := workspace.NewLoader(stdlib.Schemas())
	path := filepath.Join(t.TempDir(), "a.seq")
	loader.SetText(path, text)
	cases, err := suite.Plan(loader, workspace.SelectionOf(loader.Open(path)), suite.Choice{Repeat: 3})
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		var inUse atomic.Bool
		passed := 0
		runner := &suite.Runner{
			Tools: stdlib.Toolbox(), Resolver: loader, Jobs: 3,
			Browsers: func(int) interp.Browsers { return &profileKeeper{inUse: &inUse} },
			Listener: func(event suite.Event) {
				if event.Outcome != nil && event.Outcome.Result.Status == interp.Passed {
					passed++
				}
			},
		}
		runner.Run(t.Context(), cases)
		if passed != 3 {
			t.Errorf("%d of 3 passed", passed)
		}
	})
}

func TestInputsIncludePageFilesAndWhatIsRead(t *testing.T) {
	folder := t.TempDir()
	loader := workspace.NewLoader(stdlib.Schemas())
	loader.AddFolder(folder)
	for name, text := range map[string]string{
		"a.seq": "sequence a {\n  expect title == wanted\n}\n", "page.seq": "let wanted = trim(raw)\n",
		"data.seq": "let raw = readFile(\"title.txt\")\n", "other.seq": "let unused = 1\n",
	} {
		loader.SetText(filepath.Join(folder, name), text)
	}
	cases, err := suite.Plan(loader, workspace.SelectionOf(loader.Open(filepath.Join(folder, "a.seq"))), suite.Choice{})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, path := range cases[0].Inputs(loader) {
		names = append(names, filepath.Base(path))
	}
	if want := []string{"seq.toml", "a.seq", "page.seq", "data.seq", "title.txt"}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}

// slowPage takes a second to settle.
type slowPage struct{ blankPage }

func (slowPage) Settle(context.Context) error {
	time.Sleep(time.Second)
	return nil
}

type slowPages struct{}

func (slowPages) Open(context.Context, interp.BrowserSpec) (interp.Page, error) {
	return slowPage{}, nil
}
func (slowPages) Close(context.Context) error { return nil }

func TestAmongSeveralJobsARunStartsWhileTheLastOnlySettles(t *testing.T) {
	for name, test := range map[string]struct {
		more   string
		jobs   int
		engine string
		// want is the time of four runs, whose steps take 2 s.
		want time.Duration
	}{
		"two jobs":   {"", 2, schema.Chromium, 5100 * time.Millisecond},
		"one job":    {"", 1, schema.Chromium, 12 * time.Second},
		"Firefox":    {"", 2, schema.Firefox, 6 * time.Second},
		"a lock":     {"  lock \"a\"\n", 2, schema.Chromium, 12 * time.Second},
		"a teardown": {"  teardown {\n    log \"x\"\n  }\n", 2, schema.Chromium, 8 * time.Second},
	} {
		loader := workspace.NewLoader(stdlib.Schemas())
		path := filepath.Join(t.TempDir(), "a.seq")
		loader.SetText(path, "sequence visits {\n  browser other\n  wait 2s\n"+test.more+"}\n")
		choice := suite.Choice{Repeat: 4, Overrides: interp.Settings{Engine: test.engine}}
		cases, err := suite.Plan(loader, workspace.SelectionOf(loader.Open(path)), choice)
		if err != nil {
			t.Fatal(err)
		}
		synctest.Test(t, func(t *testing.T) {
			runner := &suite.Runner{
				Tools: stdlib.Toolbox(), Resolver: loader, Jobs: test.jobs,
				Browsers: func(int) interp.Browsers { return slowPages{} },
			}
			began := time.Now()
			runner.Run(t.Context(), cases)
			if took := time.Since(began); took != test.want {
				t.Errorf("%s: the simulated clock went on by %v, want %v", name, took, test.want)
			}
		})
	}
}
