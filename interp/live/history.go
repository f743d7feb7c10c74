package live

import (
	"slices"
	"sync"

	"seq/interp"
	"seq/interp/fault"
)

// Entry is a step that was run by hand.
type Entry struct {
	// Index counts from 0, and never changes.
	Index int
	// Text is the step as a file would hold it, and Shown the same with secrets masked.
	Text, Shown string
	// Connection names the browser or tab that it was sent to; empty if none was named.
	Connection string
	// Page is where a step that named none went, if that is known.
	Page interp.Connection
	// Status is empty for a step that was only loaded.
	Status interp.Status
}

// History is the steps that were run by hand, in order. It is safe for concurrent use, and its zero value is empty.
type History struct {
	mu      sync.Mutex
	entries []Entry
}

// EntryOf returns the entry for a step that has run.
func EntryOf(done Done) Entry {
	return Entry{Text: done.Text, Shown: done.Mask(done.Text), Status: done.Status}
}

// Add appends an entry, and returns it with its index.
func (h *History) Add(entry Entry) Entry {
	h.mu.Lock()
	defer h.mu.Unlock()
	entry.Index = len(h.entries)
	h.entries = append(h.entries, entry)
	return entry
}

// All returns the entries, oldest first.
func (h *History) All() []Entry {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.entries)
}

// Pick returns the entries of those indices, in the order given.
func (h *History) Pick(indices []int) ([]Entry, error) {
	all := h.All()
	picked := make([]Entry, len(indices))
	for i, index := range indices {
		if len(all) == 0 {
			return nil, fault.New(fault.BadArgs, "the history is empty").WithNext("Run the steps by hand first.")
		}
		if index < 0 || index >= len(all) {
			return nil, fault.New(fault.BadArgs, "the history has no entry %d; it goes from 0 to %d", index, len(all)-1)
		}
		picked[i] = all[index]
	}
	return picked, nil
}

// Writable fails if one of the entries spells out a secret, which no file may hold.
func Writable(entries []Entry) error {
	for _, entry := range entries {
		if entry.Shown != entry.Text {
			return fault.New(fault.BadArgs, "step %d spells out a secret, so nothing was written", entry.Index).
				WithNext("Run it again with the secret's name in place of its text.")
		}
	}
	return nil
}

// Failed reports whether the step was run, and did not pass.
func (e Entry) Failed() bool { return e.Status != "" && e.Status != interp.Passed }
