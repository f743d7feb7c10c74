package suite

import (
	"testing"
	"time"
)

func TestLongCasesStartFirst(t *testing.T) {
	cases := []*Case{{ID: "a"}, {ID: "b"}, {ID: "c"}, {ID: "d", locks: []string{"x"}}, {ID: "e"}, {ID: "f"}, {ID: "g"}, {ID: "h"}}
	timings := map[string]time.Duration{"a": 10, "b": 12, "c": 30, "d": 90, "e": 50, "f": 11, "g": 9}
	var order string
	for _, c := range LongFirst(cases, timings) {
		order += c.ID
	}
	if order != "ecabdfgh" {
		t.Errorf("they start in the order %s", order)
	}
}
