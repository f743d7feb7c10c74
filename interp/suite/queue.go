package suite

import (
	"slices"
	"sync"
)

const (
	// lookAhead is how many runs may wait for locks while later ones overtake them.
	lookAhead = 1000
	// mostDropped is how many repeats are still reported once a suite has stopped: there may be a billion.
	mostDropped = 1000
)

// queue hands out a suite's runs: every case once, then every case again for each repeat.
// A run whose locks are held waits, and a later one goes first, so that no job stands idle.
type queue struct {
	cases []*Case

	mu       sync.Mutex
	released sync.Cond
	// made counts the runs that have been made from the cases.
	made    int
	waiting []*Case
	held    map[string]bool
	// running counts the runs that have been taken, and isAlone says that the one of them wants no other beside it.
	running int
	isAlone bool
	halted  bool
	dropped int
}

func newQueue(cases []*Case) *queue {
	q := &queue{cases: cases, held: map[string]bool{}}
	q.released.L = &q.mu
	return q
}

// take returns the next run with its locks held, or nil after the last. halted says that it must not start.
func (q *queue) take() (c *Case, halted bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		at := slices.IndexFunc(q.waiting, q.isFree)
		for at < 0 && len(q.waiting) < lookAhead && q.makeNext() {
			if last := len(q.waiting) - 1; q.isFree(q.waiting[last]) {
				at = last
			}
		}
		if at >= 0 {
			c = q.waiting[at]
			q.waiting = slices.Delete(q.waiting, at, at+1)
			for _, name := range c.locks {
				q.held[name] = true
			}
			q.running, q.isAlone = q.running+1, c.alone
			return c, q.halted
		}
		if len(q.waiting) == 0 {
			return nil, false
		}
		q.released.Wait()
	}
}

// isFree reports whether a run may start now. It needs q.mu.
func (q *queue) isFree(c *Case) bool {
	if q.isAlone || c.alone && q.running > 0 {
		return false
	}
	return !slices.ContainsFunc(c.locks, func(name string) bool { return q.held[name] })
}

// makeNext adds a run to those that wait, if there is one more.
func (q *queue) makeNext() bool {
	if q.made == Count(q.cases) {
		return false
	}
	c, round := q.cases[q.made%len(q.cases)], q.made/len(q.cases)
	if q.halted && round > 0 {
		q.dropped++
		if q.dropped > mostDropped {
			return false
		}
	}
	if c.repeats > 1 {
		c = new(*c)
		c.Repeat = round + 1
		c.Order += round
	}
	q.made++
	q.waiting = append(q.waiting, c)
	return true
}

// release gives back a run's locks. With halt, nothing more is to start.
func (q *queue) release(c *Case, halt bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, name := range c.locks {
		delete(q.held, name)
	}
	q.running, q.isAlone = q.running-1, false
	q.halted = q.halted || halt
	q.released.Broadcast()
}

// Count is the number of runs that the cases of one plan stand for, with their repeats.
func Count(cases []*Case) int {
	if len(cases) == 0 {
		return 0
	}
	return len(cases) * max(cases[0].repeats, 1)
}
