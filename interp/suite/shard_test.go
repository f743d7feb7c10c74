package suite_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"seq/interp/suite"
)

func TestShardsAreDisjointCompleteStableAndBalanced(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		cases, timings := make([]*suite.Case, 1+random.IntN(200)), map[string]time.Duration{}
		const longest = 10 * time.Second
		for i := range cases {
			cases[i] = &suite.Case{ID: strconv.Itoa(i)}
			timings[cases[i].ID] = 1 + time.Duration(random.Int64N(int64(longest)))
		}
		total, taken := 1+random.IntN(8), map[*suite.Case]int{}
		loads, splits := make([]time.Duration, total), map[string]bool{}
		for i := range total {
			// Each machine may find the files in another order.
			random.Shuffle(len(cases), func(a, b int) { cases[a], cases[b] = cases[b], cases[a] })
			shard := suite.Shard{Index: i + 1, Total: total}
			for _, c := range shard.Take(cases, timings) {
				taken[c]++
				loads[i] += timings[c.ID]
			}
			splits[shard.Split] = true
		}
		if slices.ContainsFunc(cases, func(c *suite.Case) bool { return taken[c] != 1 }) || len(splits) != 1 {
			t.Errorf("seed %d: the shards do not divide the cases", seed)
		}
		if slices.Max(loads)-slices.Min(loads) > longest {
			t.Errorf("seed %d: the loads are %v", seed, loads)
		}
	}
}

func TestParseShardRefusesNonsense(t *testing.T) {
	for _, text := range []string{"", "1", "0/3", "4/3", "a/b", "1/0", "-1/2"} {
		if _, err := suite.ParseShard(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
