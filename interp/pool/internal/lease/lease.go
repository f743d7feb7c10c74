// Package lease keeps two drivers on one machine from acting on the same tab at once.
//
// Each tab has a small file that names its holder. A holder also keeps a lock for as long as its
// process lives, so the lease of one that has died is free at once.
package lease

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"seq/interp/fault"
	"seq/interp/internal/process"
)

// idleAfter is how long a holder may leave a tab alone before anybody may have it.
const idleAfter = time.Minute

// Folder is where this user's leases are.
func Folder() string {
	return cmp.Or(os.Getenv("SEQ_LEASES"), filepath.Join(os.TempDir(), "seq-leases-"+strconv.Itoa(os.Getuid())))
}

// Lease says who drives a tab.
type Lease struct {
	Name    string    `json:"name"`
	PID     int       `json:"pid"`
	Token   string    `json:"token"`
	Renewed time.Time `json:"renewed"`
}

func (l Lease) String() string { return fmt.Sprintf("%s (process %d)", l.Name, l.PID) }

func (l Lease) inForce(folder string) bool {
	if l.Token == "" || time.Since(l.Renewed) > idleAfter {
		return false
	}
	free, err := process.Lock(lockPath(folder, l.Token))
	if free != nil {
		_ = free.Close()
		_ = os.RemoveAll(lockPath(folder, l.Token)) // It is only litter.
	}
	return free == nil && err == nil
}

func lockPath(folder, token string) string {
	return filepath.Join(folder, "holder-"+filepath.Base(token))
}

func fileOf(folder, tab string) string {
	return filepath.Join(folder, "tab-"+hex.EncodeToString([]byte(tab)))
}

// Of returns the lease that is in force on a tab, or nil.
func Of(folder, tab string) *Lease {
	var l Lease
	if data, err := lockedfile.Read(fileOf(folder, tab)); err != nil || json.Unmarshal(data, &l) != nil || !l.inForce(folder) {
		return nil
	}
	return &l
}

// Holder is one driver.
type Holder struct {
	folder, token string

	mu    sync.Mutex
	name  string
	alive io.Closer
	// held says, of each tab that was ever claimed, whether this holder still takes it for its own.
	held map[string]bool
}

// NewHolder returns a driver that others see under the name. It must be released.
func NewHolder(folder, name string) *Holder {
	return &Holder{folder: folder, token: rand.Text(), name: name, held: map[string]bool{}}
}

// Keep renews the lease on a tab, if this holder had it. It fails with LEASE_LOST, once, if another has taken it.
func (h *Holder) Keep(tab string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.held[tab] {
		return nil
	}
	return h.write(tab, false)
}

// Claim is Keep that also takes a lease that this holder does not have. That fails with TAB_CLAIMED
// if another's is in force, unless it is forced; and force serves only once for each tab.
func (h *Holder) Claim(tab string, force bool) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, heldBefore := h.held[tab]
	return h.write(tab, force && !heldBefore)
}

// Seize takes a tab from whoever has it.
func (h *Holder) Seize(tab string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.held, tab)
	return h.write(tab, true)
}

func (h *Holder) write(tab string, force bool) (err error) {
	if h.alive == nil {
		h.alive, err = process.Lock(lockPath(h.folder, h.token))
		if err != nil {
			return unusable(err)
		}
	}
	err = lockedfile.Transform(fileOf(h.folder, tab), func(old []byte) ([]byte, error) {
		var current Lease
		_ = json.Unmarshal(old, &current) // What cannot be read is nobody's.
		switch {
		case current.Token == h.token:
		case h.held[tab]:
			h.held[tab] = false
			taker := "another driver"
			if current.Token != "" {
				taker = current.String()
			}
			return nil, fault.New(fault.LeaseLost, "%s has taken this tab over", taker).
				WithNext("The page may have changed under this run. Start again, or use another tab.")
		case !force && current.inForce(h.folder):
			return nil, fault.New(fault.TabClaimed, "%s is driving this tab", current).
				WithNext("Wait for it, use another tab, or take over with --force-claim (over MCP, `browser_force_claim`).")
		}
		return json.Marshal(Lease{Name: h.name, PID: os.Getpid(), Token: h.token, Renewed: time.Now()})
	})
	if err == nil {
		h.held[tab] = true
	} else if fault.CodeOf(err) == "" {
		return unusable(err)
	}
	return err
}

func unusable(err error) error {
	return fault.New(fault.TabClaimed, "cannot tell who drives this tab: %w", err).WithNext("Name a folder that can be written in SEQ_LEASES.")
}

// Release gives up every lease.
func (h *Holder) Release() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.alive == nil {
		return nil
	}
	for tab := range h.held {
		if l := Of(h.folder, tab); l != nil && l.Token == h.token {
			_ = os.Remove(fileOf(h.folder, tab)) // Without its holder's lock it is void in any case.
		}
	}
	err := errors.Join(h.alive.Close(), os.RemoveAll(lockPath(h.folder, h.token)))
	h.alive, h.held = nil, map[string]bool{}
	return err
}
