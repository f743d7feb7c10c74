package interp_test

import (
	"errors"
	"testing"

	"seq/interp"
)

func TestOnlyOneStepUpdatesABaseline(t *testing.T) {
	var baselines interp.Baselines
	unsteady := errors.New("the page did not hold still")
	if _, err := baselines.Update("a.png", "failing", func() error { return unsteady }); !errors.Is(err, unsteady) {
		t.Errorf("got %v", err)
	}
	writes := 0
	write := func() error {
		writes++
		return nil
	}
	first, _ := baselines.Update("a.png", "first", write)
	second, _ := baselines.Update("./a.png", "second", write)
	if first != "" || second != "first" || writes != 1 {
		t.Errorf("owners %q and %q, after %d writes", first, second, writes)
	}
}
