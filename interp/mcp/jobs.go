package mcp

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/lang/diag"
	"seq/lang/ir"
)

// jobs keeps those that are under way, and for a while those that are over.
type jobs struct {
	mu    sync.Mutex
	all   []*job
	count int
}

// A job that is over is kept this long, and at most this many.
const (
	keptFor  = 30 * time.Minute
	mostKept = 50
)

func (js *jobs) newID() string {
	js.mu.Lock()
	defer js.mu.Unlock()
	js.count++
	return fmt.Sprintf("run-%d-%s", js.count, strconv.FormatInt(time.Now().UnixMilli(), 36))
}

func (js *jobs) add(j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	js.all = append(js.all, j)
}

// list returns the jobs, newest first.
func (js *jobs) list() []*job {
	js.mu.Lock()
	defer js.mu.Unlock()
	var kept []*job
	over := 0
	for _, j := range slices.Backward(js.all) {
		if j.isOver() {
			over++
			if over > mostKept || time.Since(j.ended) > keptFor {
				continue
			}
		}
		kept = append(kept, j)
	}
	js.all = slices.Clone(kept)
	slices.Reverse(js.all)
	return kept
}

func (js *jobs) inState(states ...string) []*job {
	return slices.DeleteFunc(js.list(), func(j *job) bool {
		state, _ := j.look()
		return !slices.Contains(states, state)
	})
}

func (js *jobs) find(id string) (*job, error) {
	var ids []string
	for _, j := range js.list() {
		ids = append(ids, j.id)
		if j.id == id {
			return j, nil
		}
	}
	return nil, fault.New(runNotFound, "there is no run `%s`%s", id, diag.DidYouMean(id, ids)).
		WithNext("A run is kept for 30 minutes after its end, by the server that ran it. `status` without a runId lists them.")
}

// pausedWith returns the newest pause that a step by hand belongs in, and the connection's name there.
// A launch belongs only where the name that it gives is in use.
func (js *jobs) pausedWith(connection, launched string, launches bool) (*live.Pause, string) {
	key := ir.PageKey(connection)
	if launches {
		key = launched
	}
	for _, j := range js.list() {
		pause := j.pause()
		if pause == nil || launches && key == "" {
			continue
		}
		if named, _ := pause.Pages(nil); key == "" || named[key] != nil {
			return pause, connection
		}
		if key == j.connection && !launches {
			return pause, ""
		}
	}
	return nil, ""
}

func (js *jobs) wait() {
	for _, j := range js.list() {
		<-j.done
	}
}
