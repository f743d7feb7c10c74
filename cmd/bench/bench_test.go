//go:build linux

package main

import (
	"strings"
	"testing"

	"seq/lang/workspace"
	"seq/stdlib"
)

// A workload that seq refused, or that had fewer steps than its peer's, would measure nothing.
func TestWorkloadsAreSoundAndEqual(t *testing.T) {
	sequences, specs := checkProjects(1)
	run := shape{sequences: 2, notes: 3, jobs: 1}
	for ours, theirs := range map[string]string{sequences["area0/order0.seq"]: specs["area0/order0.spec.ts"], run.asSeq(): run.asSpec()} {
		loader := workspace.NewLoader(stdlib.Schemas())
		selection, err := loader.SelectStdin("a.seq", strings.NewReader(ours))
		if err != nil {
			t.Fatal(err)
		}
		if found := loader.Check(selection, workspace.CheckOptions{}).Diagnostics; len(found) > 0 {
			t.Error(found)
		}
		if steps, awaits := strings.Count(ours, "\n  "), strings.Count(theirs, "await "); steps == 0 || steps != awaits {
			t.Errorf("%d steps stand against %d", steps, awaits)
		}
	}
	if lines := strings.Count(sequences["area0/order0.seq"], "\n"); lines != 50 {
		t.Errorf("a file has %d lines", lines)
	}
}
