package suite

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"seq/lang/workspace"
)

// Servers are the apps that [server] starts, one for each workspace. The zero value is ready for use, by any goroutine.
type Servers struct {
	mu     sync.Mutex
	byRoot map[string]*server
}

// Start makes sure that a workspace's app is up, unless the run is sent to a base URL elsewhere.
func (s *Servers) Start(ctx context.Context, space *workspace.Workspace, baseURL string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	config := space.Config
	if config.Server.Command == "" || !config.Serves(baseURL) {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(config.Unusable)) {
		if strings.HasPrefix(key, "server.") {
			return config.Unusable[key]
		}
	}
	if running := s.byRoot[space.Root]; running != nil {
		if running.died(ctx) == nil && reflect.DeepEqual(running.declared, config.Server) {
			return nil
		}
		running.stop()
		delete(s.byRoot, space.Root)
	}
	started, err := startServer(ctx, config)
	if started == nil {
		return err
	}
	if s.byRoot == nil {
		s.byRoot = map[string]*server{}
	}
	s.byRoot[space.Root] = started
	return nil
}

// StartFor starts the apps that the cases need.
func (s *Servers) StartFor(ctx context.Context, cases []*Case) error {
	started := map[*workspace.Workspace]bool{}
	for _, c := range cases {
		if started[c.Workspace] {
			continue
		}
		started[c.Workspace] = true
		if err := s.Start(ctx, c.Workspace, c.Settings.BaseURL); err != nil {
			return err
		}
	}
	return nil
}

func (s *Servers) all() []*server {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.byRoot))
}

// Died says, with their last output, which apps have ended; or is nil.
func (s *Servers) Died(ctx context.Context) error {
	var errs []error
	for _, each := range s.all() {
		errs = append(errs, each.died(ctx))
	}
	return errors.Join(errs...)
}

// Dying is for a moment at which a step has just failed: an app that has stopped answering is given time to end.
func (s *Servers) Dying(ctx context.Context) bool {
	for _, each := range s.all() {
		if !answers(ctx, each.url) {
			awaitExit(each.exited)
		}
	}
	return s.Died(ctx) != nil
}

// Hide keeps a run's secrets out of the output that is shown when an app dies: it may log what it is sent.
func (s *Servers) Hide(mask func(string) string) {
	for _, each := range s.all() {
		each.hide(mask)
	}
}

// Stop ends the apps, and every process that they started.
func (s *Servers) Stop() {
	for _, each := range s.all() {
		each.stop()
	}
}
