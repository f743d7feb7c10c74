package suite

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Shard is one of the parts into which a suite is split.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Total int `json:"total"`
	// Split names the whole division. Shards with the same one are disjoint, and together complete.
	Split string `json:"split"`
}

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(first)
	total, errTotal := strconv.Atoi(second)
	if errIndex != nil || errTotal != nil || index < 1 || index > total {
		return Shard{}, fmt.Errorf("--shard takes I/N with I from 1 to N, such as 2/3, not %q", text)
	}
	return Shard{Index: index, Total: total}, nil
}

// Take returns the shard's cases, in their order, and sets Split. The division depends only on the
// cases' IDs and on the timings, which may be nil: the longest case goes first, each to the lightest shard.
func (s *Shard) Take(cases []*Case, timings map[string]time.Duration) []*Case {
	var sum time.Duration
	for _, length := range timings {
		sum += length
	}
	usual := max(sum/time.Duration(max(len(timings), 1)), time.Millisecond)
	weight := func(c *Case) time.Duration { return cmp.Or(timings[c.ID], usual) }
	ordered := slices.SortedStableFunc(slices.Values(cases), func(a, b *Case) int {
		return cmp.Or(cmp.Compare(weight(b), weight(a)), cmp.Compare(a.ID, b.ID))
	})

	loads := make([]time.Duration, min(s.Total, len(cases)))
	mine := map[*Case]bool{}
	var division []byte
	for _, c := range ordered {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += weight(c)
		mine[c] = lightest+1 == s.Index
		division = fmt.Appendln(division, c.ID, lightest)
	}
	digest := sha256.Sum256(division)
	s.Split = hex.EncodeToString(digest[:8])
	return slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return !mine[c] })
}
