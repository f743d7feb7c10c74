// Package child holds what is shared by the processes that seq starts: browsers, app servers and the programs of steps.
package child

import "sync"

// Tail keeps the last Size bytes that are written to it.
type Tail struct {
	Size int

	mu   sync.Mutex
	data []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-t.Size):]
	return len(data), nil
}

// String returns what is kept, which may start in the middle of a character.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.data)
}
