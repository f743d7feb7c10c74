package page

import "sync"

// signal wakes all who wait for the next time that something happens. Its zero value is ready.
type signal struct {
	mu      sync.Mutex
	waiting chan struct{}
}

// next returns a channel that the next fire closes. Take it before looking at the state.
func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}
