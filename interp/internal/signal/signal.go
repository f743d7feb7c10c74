// Package signal wakes those who wait for a change of state.
package signal

import "sync"

// Signal wakes all who wait for the next time that something happens. Its zero value is ready.
type Signal struct {
	mu      sync.Mutex
	waiting chan struct{}
}

// Next returns a channel that the next Fire closes. Take it before looking at the state.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

// Fire closes the channel that Next has given.
func (s *Signal) Fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}
