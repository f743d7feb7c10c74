// Package pool supplies runs with browsers: it launches or connects to them, and puts their tabs under the policy and the leases.
package pool

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"seq/interp"
	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/pool/internal/webdriver"
)

// Options says where browsers come from. The zero value launches one, headless.
type Options struct {
	Headed bool
	// ShowInput draws a cursor, a ripple for each press and the keys over every page.
	ShowInput bool
	// Connect is the address of a running browser's debugging endpoint, or "auto".
	Connect string
	// SignedIn gives a run that browser's own cookies and storage rather than fresh ones.
	SignedIn bool
	// ForceClaim takes a tab over from another driver, and ClientName is what other drivers are told of this one.
	ForceClaim bool
	ClientName string
	// WebDriver is the address of a Selenium Grid or a driver, which gives each job a browser with the Capabilities.
	WebDriver    string
	Capabilities map[string]any
	// Header goes with every request to either.
	Header http.Header
	// Wrap is put between seq and a browser that it launches, to observe or disturb the link.
	Wrap func(engine.Transport) engine.Transport
}

func (o Options) launches() bool { return o.Connect == "" && o.WebDriver == "" }

// Pool supplies runs with browsers. In Chromium they share one process, in which each gets contexts of its own;
// one that dies or freezes is replaced for the runs that follow.
type Pool struct {
	options Options
	// life ends when the pool is closed, and with it any start that is under way.
	life  context.Context
	close context.CancelFunc

	mu     sync.Mutex
	shared map[job]*sharedBrowser
	all    []*sharedBrowser
	// unavailable is why no browser could be had, if the last attempt failed.
	unavailable error
}

// sharedBrowser is one attempt to get a browser. What it got is set once ready is closed.
type sharedBrowser struct {
	began   time.Time
	ready   chan struct{}
	browser *page.Browser
	session *webdriver.Session
	err     error
}

const (
	startTime = time.Minute
	// longestStart is how long a start may take before a step that gives up on it ends the suite.
	longestStart = 25 * time.Second
	// frozenAfter is how long a browser may leave the simplest question unanswered.
	frozenAfter = 3 * time.Second
)

// New returns a pool, which starts nothing until it is asked. The caller must Close it.
func New(options Options) *Pool {
	p := &Pool{options: options, shared: map[job]*sharedBrowser{}}
	p.life, p.close = context.WithCancel(context.Background())
	return p
}

// StartAhead begins to launch Chromium, so that it starts while the app does. Remote ones are not asked for on a guess.
func (p *Pool) StartAhead() {
	if p.options.launches() {
		p.current(job{})
	}
}

// ForRun returns the browsers of one run in a job's lane.
func (p *Pool) ForRun(lane int) interp.Browsers { return &runBrowsers{pool: p, job: job{lane: lane}} }

// Unavailable says why a run that needed a browser could not have one, or is nil.
func (p *Pool) Unavailable() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unavailable
}

// job is the lane that a run is in, and the engine that it wants.
type job struct {
	lane    int
	firefox bool
}

func (p *Pool) current(j job) *sharedBrowser {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A Firefox has one focus for all its tabs, so runs side by side cannot share it.
	if p.options.WebDriver == "" && !j.firefox {
		j.lane = 0
	}
	if p.shared[j] == nil || p.shared[j].isLost() {
		s := &sharedBrowser{began: time.Now(), ready: make(chan struct{})}
		p.shared[j], p.all = s, append(p.all, s)
		go func() {
			defer close(s.ready)
			s.err = p.start(s, j.firefox)
		}()
	}
	return p.shared[j]
}

// isLost reports whether the browser could not be had, or was had and is gone.
func (s *sharedBrowser) isLost() bool {
	select {
	case <-s.ready:
	default:
		return false
	}
	if s.err != nil {
		return true
	}
	select {
	case <-s.browser.Lost():
		return true
	default:
		return false
	}
}

func (s *sharedBrowser) close() error {
	<-s.ready
	var errs []error
	if s.browser != nil {
		errs = append(errs, s.browser.Close())
	}
	if s.session != nil {
		errs = append(errs, s.session.Close())
	}
	return errors.Join(errs...)
}

func (p *Pool) browser(ctx context.Context, j job) (*page.Browser, error) {
	s := p.current(j)
	p.closeLost()
	select {
	case <-s.ready:
	case <-ctx.Done():
		late := fault.New(fault.NoBrowser, "the browser did not start in time: %w", ctx.Err()).
			WithNext("See what `seq doctor` says. If it is only slow, raise --step-timeout.")
		// A short budget that runs out says nothing about the browser, and nor does a Grid's queue.
		if p.options.WebDriver == "" && time.Since(s.began) > longestStart {
			p.setUnavailable(late)
		}
		return nil, late
	}
	p.setUnavailable(s.err)
	return s.browser, s.err
}

func (p *Pool) setUnavailable(why error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unavailable = why
}

// closeLost frees what is left of the browsers that were replaced.
func (p *Pool) closeLost() {
	p.mu.Lock()
	var kept, lost []*sharedBrowser
	for _, s := range p.all {
		if s.isLost() {
			lost = append(lost, s)
		} else {
			kept = append(kept, s)
		}
	}
	p.all = kept
	p.mu.Unlock()
	for _, s := range lost {
		_ = s.close() // It is gone already; a run that used it has said so.
	}
}

// Close ends the browsers that the pool launched, and lets go of the others.
func (p *Pool) Close() error {
	p.close()
	p.mu.Lock()
	all := p.all
	p.all = nil
	p.mu.Unlock()
	var errs []error
	for _, s := range all {
		errs = append(errs, s.close())
	}
	return errors.Join(errs...)
}

// dropIfFrozen ends the link to a browser that does not answer, so that the next run gets another.
func dropIfFrozen(ctx context.Context, b *page.Browser) (dropped bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), frozenAfter)
	defer cancel()
	if _, err := b.Version(ctx); err == nil {
		return false
	}
	_ = b.Close() // Nothing more can be done about it.
	return true
}
