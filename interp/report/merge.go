package report

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
)

// Merge joins the reports of a suite's shards into the one that a single run would have given.
// It refuses shards that are missing, repeated, or from different splits. The names are for its errors.
func Merge(reports []*Report, names []string) (*Report, error) {
	if len(reports) == 0 {
		return nil, errors.New("there is no report to merge")
	}
	if err := checkShards(reports, names); err != nil {
		return nil, err
	}
	merged := &Report{
		Format: format, StartedAt: reports[0].StartedAt, Environment: reports[0].Environment,
		Sequences: []*Sequence{}, Sources: map[string]Listing{}, Pictures: map[string][]byte{}, Traces: map[string][]byte{},
	}
	checkWarnings := 0
	for _, r := range reports {
		if r.StartedAt.Before(merged.StartedAt) {
			merged.StartedAt = r.StartedAt
		}
		merged.DurationMs = max(merged.DurationMs, r.DurationMs)
		// Each shard has checked the whole suite.
		checkWarnings = max(checkWarnings, r.Summary.CheckWarnings)
		if r.Environment != merged.Environment {
			merged.Environment = ""
		}
		if r.Shard == nil {
			// Whole suites follow one another.
			for i, s := range r.Sequences {
				s.Order = len(merged.Sequences) + i
			}
		}
		merged.Sequences = append(merged.Sequences, r.Sequences...)
		merged.Givens = append(merged.Givens, r.Givens...)
		maps.Copy(merged.Sources, r.Sources)
		maps.Copy(merged.Pictures, r.Pictures)
		maps.Copy(merged.Traces, r.Traces)
	}
	merged.arrange()
	merged.Summary.CheckWarnings = checkWarnings
	return merged, nil
}

func checkShards(reports []*Report, names []string) error {
	first, seen := reports[0].Shard, map[int]string{}
	for i, r := range reports {
		switch shard := r.Shard; {
		case (shard == nil) != (first == nil):
			return fmt.Errorf("of %s and %s, one is a shard and the other is not", names[0], names[i])
		case shard == nil:
		case r.Environment != reports[0].Environment:
			return fmt.Errorf("%s and %s are shards from different environments", names[0], names[i])
		case shard.Total != first.Total || shard.Split != first.Split:
			return fmt.Errorf("%s and %s are shards of different splits: their files, choice, timings or number of shards differed",
				names[0], names[i])
		case seen[shard.Index] != "":
			return fmt.Errorf("%s and %s are both shard %d/%d", seen[shard.Index], names[i], shard.Index, shard.Total)
		default:
			seen[shard.Index] = names[i]
		}
	}
	const mostNamed = 20
	var missing []string
	for index := 1; first != nil && index <= first.Total && len(missing) < mostNamed; index++ {
		if seen[index] == "" {
			missing = append(missing, strconv.Itoa(index)+"/"+strconv.Itoa(first.Total))
		}
	}
	if missing != nil {
		return fmt.Errorf("missing shard %s: its sequences may never have run", strings.Join(missing, ", "))
	}
	return nil
}
