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
// cases' IDs and locks, and on the timings, which may be nil: the longest group goes first, each to the lightest shard.
func (s *Shard) Take(cases []*Case, timings map[string]time.Duration) []*Case {
	var sum time.Duration
	for _, length := range timings {
		sum += length
	}
	usual := max(sum/time.Duration(max(len(timings), 1)), time.Millisecond)
	weight := func(group []*Case) (length time.Duration) {
		for _, c := range group {
			length += cmp.Or(timings[c.ID], usual)
		}
		return length
	}
	groups := groupByLocks(cases)
	slices.SortFunc(groups, func(a, b []*Case) int {
		return cmp.Or(cmp.Compare(weight(b), weight(a)), cmp.Compare(a[0].ID, b[0].ID))
	})

	loads := make([]time.Duration, min(s.Total, len(groups)))
	mine := map[*Case]bool{}
	var division []byte
	for _, group := range groups {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += weight(group)
		for _, c := range group {
			mine[c] = lightest+1 == s.Index
			division = fmt.Appendln(division, c.ID, lightest)
		}
	}
	digest := sha256.Sum256(division)
	s.Split = hex.EncodeToString(digest[:8])
	return slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return !mine[c] })
}

// groupByLocks joins the cases that share a lock, directly or through others, since only one process can make them take turns.
// Each group is sorted by ID.
func groupByLocks(cases []*Case) [][]*Case {
	holders := map[string][]*Case{}
	for _, c := range cases {
		for _, name := range c.locks {
			holders[name] = append(holders[name], c)
		}
	}
	var groups [][]*Case
	grouped := map[*Case]bool{}
	for _, first := range cases {
		var group []*Case
		for pending := []*Case{first}; len(pending) > 0; pending = pending[1:] {
			c := pending[0]
			if grouped[c] {
				continue
			}
			grouped[c] = true
			group = append(group, c)
			for _, name := range c.locks {
				pending = append(pending, holders[name]...)
				delete(holders, name)
			}
		}
		if len(group) > 0 {
			slices.SortFunc(group, func(a, b *Case) int { return cmp.Compare(a.ID, b.ID) })
			groups = append(groups, group)
		}
	}
	return groups
}
