package suite

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// LongFirst returns the cases with those ahead that have taken over twice as long as most, so that no job is left
// with one at the end. The others keep their order, and so do all that hold a lock.
func LongFirst(cases []*Case, timings map[string]time.Duration) []*Case {
	if len(timings) == 0 {
		return cases
	}
	median := slices.Sorted(maps.Values(timings))[(len(timings)-1)/2]
	weight := func(c *Case) time.Duration {
		if len(c.locks) > 0 || timings[c.ID] <= 2*median {
			return 0
		}
		return timings[c.ID]
	}
	return slices.SortedStableFunc(slices.Values(cases), func(a, b *Case) int { return cmp.Compare(weight(b), weight(a)) })
}
