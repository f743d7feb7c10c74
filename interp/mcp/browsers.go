package mcp

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"seq/interp"
	"seq/interp/pool"
)

// sharedBrowser is a running browser that others may be using too.
type sharedBrowser struct {
	Address  string           `json:"id"`
	Profile  string           `json:"label,omitempty"`
	Version  string           `json:"browser,omitempty"`
	Link     string           `json:"link"`
	Problem  string           `json:"problem,omitempty"`
	Selected bool             `json:"selected"`
	Tabs     []pool.TabStatus `json:"tabs"`
}

// pools gives the server its browsers. It keeps to what --connect allows: that address, any for `auto`, or none.
type pools struct {
	allowed string

	mu      sync.Mutex
	options pool.Options
	// current is made at its first use, by when the client has said its name. Earlier pools may still have connections.
	current *pool.Pool
	all     []*pool.Pool
}

// source gives a new source of browsers, which is closed apart from every other.
func (p *pools) source() interp.Browsers {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		p.current = pool.New(p.options)
		p.all = append(p.all, p.current)
	}
	return p.current.ForRun(0)
}

// visible reports whether a person can see the browsers.
func (p *pools) visible() bool { return p.options.Headed || p.connects() }

func (p *pools) connects() bool { return p.allowed != "" }

// name returns what other drivers know this one as. If nobody has said, it is the client's from now on.
func (p *pools) name(client string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.options.ClientName = cmp.Or(p.options.ClientName, client)
	return p.options.ClientName
}

// shared describes the running browsers that the server may use. There are none if it launches its own.
func (p *pools) shared(ctx context.Context) []sharedBrowser {
	if !p.connects() {
		return nil
	}
	p.mu.Lock()
	options, selected := p.options, p.options.Connect
	p.mu.Unlock()
	options.Connect = p.allowed
	found, shared := pool.Status(ctx, options), []sharedBrowser{}
	for _, status := range found {
		shared = append(shared, sharedBrowser{
			Address: status.Address, Profile: status.Profile, Version: status.Version,
			Link: status.Link, Problem: status.Problem, Tabs: status.Tabs,
			Selected: selected == status.Address || selected == p.allowed && len(found) == 1,
		})
	}
	return shared
}

// choose has the browsers that are opened from now on come from that running one.
func (p *pools) choose(address string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.options.Connect, p.current = address, nil
}

func (p *pools) close() error {
	var errs []error
	for _, each := range p.all {
		errs = append(errs, each.Close())
	}
	return errors.Join(errs...)
}
