package interp

import "sync"

// Baselines lets only one step of a suite update each baseline. The zero value is ready for use, by any goroutine.
type Baselines struct{ byPath sync.Map }

type baseline struct {
	mu sync.Mutex
	// owner names the sequence whose step has updated it.
	owner string
}

// Update calls update, unless an earlier call for the path has succeeded: then it returns that call's owner,
// and the caller is to compare. Calls for one path take turns. Nil Baselines remember nothing.
func (b *Baselines) Update(path, owner string, update func() error) (earlier string, err error) {
	if b == nil {
		return "", update()
	}
	stored, _ := b.byPath.LoadOrStore(realPath(path), &baseline{})
	known := stored.(*baseline)
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.owner != "" {
		return known.owner, nil
	}
	if err := update(); err != nil {
		return "", err
	}
	known.owner = owner
	return "", nil
}
