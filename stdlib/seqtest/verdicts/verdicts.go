// Package verdicts holds this project's own cases to the verdicts in their folder's want.json.
package verdicts

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"seq/interp"
	"seq/interp/report"
	"seq/lang/diag"
	"seq/stdlib"
	"seq/stdlib/seqtest"
)

// Want is a case's entry in want.json. What it leaves out is not checked.
type Want struct {
	Status, Teardown interp.Status
	// Code is one code, or a list of those that will do.
	Code             json.RawMessage
	Line, Step, Runs int
	// Says must be in the failure as a person reads it, and NeverShows nowhere in the report.
	Says, NeverShows string
}

// Check runs each case of a folder, NAME + extension, as a parallel subtest against a site.
func Check(t *testing.T, folder, extension, baseURL string) {
	t.Helper()
	var wants map[string]Want
	data, err := os.ReadFile(filepath.Join(folder, "want.json"))
	if err == nil {
		err = json.Unmarshal(data, &wants)
	}
	if err != nil || len(wants) == 0 {
		t.Fatalf("no verdicts in %s: %v", folder, err)
	}
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	for _, name := range slices.Sorted(maps.Keys(wants)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := seqtest.Options{BaseURL: baseURL, Pool: pool, Output: t.TempDir()}
			wants[name].Judge(t, seqtest.Report(t, filepath.Join(folder, name+extension), options))
		})
	}
}

// Judge fails the test unless the report is as wanted.
func (want Want) Judge(t *testing.T, r *report.Report) {
	t.Helper()
	if len(r.Sequences) != max(want.Runs, 1) {
		t.Fatalf("%d runs, want %d", len(r.Sequences), max(want.Runs, 1))
	}
	got := r.Sequences[max(0, slices.IndexFunc(r.Sequences, func(s *report.Sequence) bool { return s.Status != interp.Passed }))]
	failure, said := &report.Failure{}, got.Notes(diag.Style{})
	if got.Error != nil {
		failure, said = got.Error, got.Error.Describe(diag.Style{})+said
	}
	whole, err := json.Marshal(r)
	switch {
	case err != nil:
		t.Error(err)
	case got.Status != want.Status:
		t.Errorf("%s, want %s\n%s", got.Status, want.Status, said)
	case want.Code != nil && !strings.Contains(string(want.Code), `"`+string(failure.Code)+`"`):
		t.Errorf("want the code %s\n%s", want.Code, said)
	case want.Line != 0 && failure.Line != want.Line, want.Step != 0 && failure.Step != want.Step:
		t.Errorf("line %d of step %d, want line %d of step %d\n%s", failure.Line, failure.Step, want.Line, want.Step, said)
	case want.Teardown != "" && (got.Teardown == nil || got.Teardown.Status != want.Teardown):
		t.Errorf("want the teardown %s\n%s", want.Teardown, said)
	case !strings.Contains(said, want.Says):
		t.Errorf("want it to say %q\n%s", want.Says, said)
	case want.NeverShows != "" && strings.Contains(string(whole), want.NeverShows):
		t.Errorf("the report shows %q", want.NeverShows)
	}
}
