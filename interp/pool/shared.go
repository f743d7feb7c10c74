package pool

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"seq/interp"
	"seq/interp/engine"
	"seq/interp/engine/cdp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/pool/internal/lease"
)

// autoConnect is the Options.Connect that means the one running browser that has remote debugging on.
const autoConnect = "auto"

// guarded puts a context that the run has made under the policy and, in a shared browser, under the leases.
func (r *runBrowsers) guarded(ctx context.Context, opened *page.Context, spec interp.BrowserSpec) error {
	r.contexts = append(r.contexts, opened)
	if options := r.pool.options; options.Connect != "" {
		if r.holder == nil {
			r.holder = lease.NewHolder(lease.Folder(), cmp.Or(options.ClientName, "seq"))
			r.releases = append(r.releases, r.holder.Release)
		}
		opened.Guard.Leases, opened.Guard.Force = r.holder, options.ForceClaim
	}
	if err := refuseUnusable(ctx, opened, spec.Origins); err != nil {
		return err
	}
	return enforce(ctx, opened, spec.Policy, r.filter)
}

// Adopter is a source of browsers that can hand a run the tabs of a person.
type Adopter interface {
	// Connects reports whether the browser is a running one, which may have such tabs.
	Connects() bool
	// Adopt adopts the one tab of a person's that fits, or gives nil.
	Adopt(ctx context.Context, wanted page.Popup, spec interp.BrowserSpec) (*page.Tab, error)
}

func (r *runBrowsers) Connects() bool { return r.pool.options.Connect != "" }

// Adopt adopts the one tab of a person's that fits. It gives nil if there is none, or if the browser is nobody's.
func (r *runBrowsers) Adopt(ctx context.Context, wanted page.Popup, spec interp.BrowserSpec) (*page.Tab, error) {
	// With nothing to go by, it would be a guess at the tab in front.
	if !r.Connects() || wanted.URL == "" && wanted.Title == "" {
		return nil, nil
	}
	shared, err := r.pool.browser(ctx, r.job)
	if err != nil {
		return nil, err
	}
	found, err := onlyFit(ctx, shared, wanted)
	if err != nil || found == nil {
		return nil, err
	}
	if err := spec.Policy.CheckPage(found.URL); err != nil {
		return nil, err
	}
	// A context of its own keeps the run's viewport and mocks away from it.
	persons, err := shared.DefaultContext(ctx, page.ContextOptions{Admit: spec.Policy.CheckPage, Sites: sitesOf(spec.Origins)})
	if err != nil {
		return nil, err
	}
	r.adopted++
	if err := r.guarded(ctx, persons, spec); err != nil {
		return nil, err
	}
	if err := r.record(ctx, persons, spec); err != nil {
		return nil, err
	}
	return persons.Adopt(ctx, found.ID)
}

func onlyFit(ctx context.Context, shared *page.Browser, wanted page.Popup) (*engine.OpenTab, error) {
	tabs, err := shared.OpenTabs(ctx)
	var fits []string
	var found *engine.OpenTab
	for _, tab := range tabs {
		if !tab.Private && !tab.Driven && strings.Contains(tab.URL, wanted.URL) && strings.Contains(tab.Title, wanted.Title) {
			fits, found = append(fits, tab.URL+` "`+tab.Title+`"`), &tab
		}
	}
	if len(fits) > 1 {
		return nil, fault.New(fault.Ambiguous, "%d of the browser's tabs fit", len(fits)).WithFound(fits...).
			WithNext("Give more of the `url` or the `title`.")
	}
	return found, err
}

// BrowserStatus is a running browser, its tabs and their drivers.
type BrowserStatus struct {
	cdp.Running
	// Link is CONNECTED or UNREACHABLE; Problem says why the latter.
	Link    string      `json:"link"`
	Problem string      `json:"problem,omitempty"`
	Version string      `json:"version,omitempty"`
	Tabs    []TabStatus `json:"tabs"`
}

// TabStatus is a tab, and who drives it.
type TabStatus struct {
	engine.OpenTab
	Driver string `json:"driver,omitempty"`
}

// Status describes the browser that the options connect to or, with none or "auto", every one that can be found. It claims nothing.
func Status(ctx context.Context, options Options) []BrowserStatus {
	running := []cdp.Running{{Address: options.Connect}}
	if options.Connect == "" || options.Connect == autoConnect {
		running = cdp.Discover(ctx)
	}
	statuses := make([]BrowserStatus, len(running))
	for i, each := range running {
		statuses[i] = BrowserStatus{Running: each, Link: "CONNECTED", Tabs: []TabStatus{}}
		if err := statuses[i].ask(ctx, options); err != nil {
			statuses[i].Link, statuses[i].Problem = "UNREACHABLE", err.Error()
		}
		statuses[i].Address = withoutCredentials(each.Address)
	}
	return statuses
}

// withoutCredentials drops the parts of an address that may hold a password or a token.
func withoutCredentials(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		parsed.User = nil
		return parsed.String()
	}
	return address
}

func (s *BrowserStatus) ask(ctx context.Context, options Options) error {
	ctx, cancel := context.WithTimeout(ctx, startTime/6)
	defer cancel()
	shared, err := connect(ctx, s.Address, options.Header)
	if err != nil {
		return err
	}
	defer shared.Close()
	s.Version, err = shared.Version(ctx)
	if err != nil {
		return err
	}
	tabs, err := shared.OpenTabs(ctx)
	for _, tab := range tabs {
		status := TabStatus{OpenTab: tab}
		if held := lease.Of(lease.Folder(), tab.ID); held != nil {
			status.Driver = held.String()
		}
		s.Tabs = append(s.Tabs, status)
	}
	return err
}
