package pool

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/pool/internal/lease"
	"seq/lang/schema"
)

// runBrowsers is the contexts of one run.
type runBrowsers struct {
	pool     *Pool
	job      job
	contexts []*page.Context
	// warm lists those that may be recycled.
	warm []*page.Context
	// adopted counts the contexts that hold an adopted tab.
	adopted int
	holder  *lease.Holder
	// filter is the proxy of the newest context, or nil.
	filter *originFilter
	// private is the process of a run that reads the clipboard.
	private *page.Browser
	// hasClipboard is set once the run has emptied a clipboard that it shares.
	hasClipboard bool
	// releases free what the contexts needed, last first, once those are closed.
	releases []func() error
}

func (r *runBrowsers) Open(ctx context.Context, spec interp.BrowserSpec) (interp.Page, error) {
	r.job.firefox = spec.Engine == schema.Firefox
	opened, err := r.newContext(ctx, spec)
	if err != nil {
		return nil, err
	}
	if err := r.guarded(ctx, opened, spec); err != nil {
		return nil, err
	}
	if err := r.record(ctx, opened, spec); err != nil {
		return nil, err
	}
	if len(spec.Watch) > 0 {
		opened.Watch(spec.Watch, spec.Matched)
	}
	if r.pool.options.ShowInput {
		opened.ShowInput()
	}
	if err := r.emptyClipboard(ctx, opened, spec); err != nil {
		return nil, err
	}
	tab, err := firstTab(ctx, opened, spec)
	if err != nil {
		return nil, err
	}
	return tab, tab.Claim(true)
}

// AwaitFirefox waits for the one of the run's lane. Why it could not be had is for Open to say.
func (r *runBrowsers) AwaitFirefox(ctx context.Context) {
	select {
	case <-r.pool.current(job{lane: r.job.lane, firefox: true}).ready:
	case <-ctx.Done():
	}
}

func (r *runBrowsers) newContext(ctx context.Context, spec interp.BrowserSpec) (*page.Context, error) {
	options := page.ContextOptions{Width: spec.Width, Height: spec.Height, Admit: spec.Policy.CheckPage}
	proxy, user, err := parseProxy(spec.Proxy)
	if err == nil {
		proxy, err = r.filtered(ctx, spec, proxy)
	}
	if err != nil {
		return nil, err
	}
	var opened *page.Context
	options.Proxy, options.Filtered, options.Sites = proxy, r.filter != nil, sitesOf(spec.Origins)
	switch {
	case spec.Profile != "" || len(spec.Args) > 0:
		opened, err = r.launchOwn(ctx, spec, options)
	case spec.ReadsClipboard && r.pool.options.launches() && !r.pool.options.Headed:
		opened, err = r.privateContext(ctx, options)
	default:
		// A second user, given storage and a proxy never touch the person's own.
		isFirstUser := len(r.contexts) == r.adopted && !spec.Declared
		opened, err = r.sharedContext(ctx, options, spec.Warm, r.pool.options.SignedIn && isFirstUser && spec.Storage == nil && proxy == "")
	}
	if err == nil && user != nil {
		err = opened.SignInToProxy(ctx, user)
	}
	return opened, err
}

func (r *runBrowsers) sharedContext(ctx context.Context, options page.ContextOptions, warm, signedIn bool) (*page.Context, error) {
	shared, err := r.pool.browser(ctx, r.job)
	if err != nil {
		return nil, err
	}
	if signedIn {
		return shared.DefaultContext(ctx, options)
	}
	fresh, err := r.freshContext(ctx, shared, options, warm)
	if err != nil {
		dropIfFrozen(ctx, shared)
	}
	return fresh, err
}

// privateContext makes a context in a process that the run has to itself. A headless browser has one clipboard for all its contexts.
func (r *runBrowsers) privateContext(ctx context.Context, options page.ContextOptions) (*page.Context, error) {
	if r.private == nil {
		launched, err := r.launch(ctx, engine.LaunchOptions{Wrap: r.pool.options.Wrap})
		if err != nil {
			return nil, err
		}
		r.private = launched
	}
	return r.private.NewContext(ctx, options)
}

// launch starts a process that ends with the run.
func (r *runBrowsers) launch(ctx context.Context, options engine.LaunchOptions) (*page.Browser, error) {
	launched, err := launch(ctx, r.job.firefox, options)
	if err != nil {
		// Any other failure may be the doing of this run's profile or switches.
		if why := missing(r.job.firefox, options.Headed); why != nil {
			r.pool.setUnavailable(why)
		}
		return nil, err
	}
	r.releases = append(r.releases, launched.Close)
	return launched, nil
}

// launchOwn starts a process for a browser that has a profile or switches.
func (r *runBrowsers) launchOwn(ctx context.Context, spec interp.BrowserSpec, options page.ContextOptions) (*page.Context, error) {
	if !r.pool.options.launches() {
		return nil, fault.New(fault.BadArgs, "a profile and switches need a browser that seq launches itself").
			WithNext("Run this sequence without a remote browser.")
	}
	launch := engine.LaunchOptions{Headed: r.pool.options.Headed, Wrap: r.pool.options.Wrap, Args: spec.Args, Proxy: options.Proxy}
	if spec.Profile != "" {
		launch.AcceptsCertificates = exemptsCertificates(spec.Origins)
		launch.NoServiceWorkers = serviceWorkersEscape(spec, options.Filtered)
		var err error
		launch.Profile, err = profileFolder(spec.Profile)
		if err != nil {
			return nil, err
		}
		lock, err := lockProfile(launch.Profile)
		if err != nil {
			return nil, err
		}
		r.releases = append(r.releases, lock.Close)
	}
	own, err := r.launch(ctx, launch)
	if err != nil {
		return nil, err
	}
	if spec.Profile != "" {
		return own.DefaultContext(ctx, options)
	}
	return own.NewContext(ctx, options)
}

func profileFolder(name string) (string, error) {
	if err := interp.CheckProfile(name); err != nil {
		return "", err
	}
	if folder := os.Getenv("SEQ_PROFILES"); folder != "" {
		return filepath.Join(folder, name), nil
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", fault.New(fault.NoBrowser, "there is no place for profiles: %w", err).WithNext("Name a folder in SEQ_PROFILES.")
	}
	return filepath.Join(folder, "seq", "profiles", name), nil
}

// parseProxy parts a proxy's address from the name and password in it.
func parseProxy(address string) (server string, user *url.Userinfo, err error) {
	if address == "" {
		return "", nil, nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks4", "socks5"}, parsed.Scheme) {
		return "", nil, fault.New(fault.BadArgs, "`proxy` is not the address of a proxy").
			WithNext("Write it like http://host:3128 or socks5://host:1080.")
	}
	return parsed.Scheme + "://" + parsed.Host, parsed.User, nil
}

// record turns on what must be kept before a step can ask for it, if the run has such a step.
func (r *runBrowsers) record(ctx context.Context, opened *page.Context, spec interp.BrowserSpec) error {
	opened.UseTestIDAttribute(spec.TestIDAttribute)
	if spec.LikePlaywright {
		opened.FollowPlaywright()
	}
	if spec.WatchSockets {
		opened.WatchSockets()
	}
	if spec.Uses.Any("response", "network.get") {
		opened.KeepBodies()
	}
	if spec.Uses.Any("console.issues") {
		opened.KeepIssues()
	}
	r.keepDownloads(opened, spec)
	if spec.Uses.Any("mock", "emulate", "network.setConditions", "network.list", "network.search") {
		opened.WatchWorkers()
	}
	if spec.Uses.Any("mock") {
		opened.ExpectMocks()
	}
	if spec.Uses.Any("mock", "emulate") {
		return opened.ExpectRoutes(ctx)
	}
	return nil
}

func (r *runBrowsers) keepDownloads(opened *page.Context, spec interp.BrowserSpec) {
	// A person's downloads keep going where they have them go.
	if opened.IsDefault() && opened.Browser().IsShared() {
		if spec.Uses.Any("download") {
			stop := opened.KeepDownloads("")
			r.releases = append(r.releases, func() error { stop(); return nil })
		}
		return
	}
	if !spec.Uses.Any("download") {
		opened.DropDownloads()
		return
	}
	// The browser makes the folder at the first download, on its own disk.
	folder := filepath.Join(os.TempDir(), "seq-downloads-"+rand.Text())
	stop := opened.KeepDownloads(folder)
	r.releases = append(r.releases, func() error { stop(); return os.RemoveAll(folder) })
}

func (r *runBrowsers) Close(ctx context.Context) error {
	var errs []error
	for _, opened := range r.contexts {
		// A permission belongs to the browser, and would outlast the tabs.
		if opened.IsDefault() && len(opened.Emulation().Granted()) > 0 {
			errs = append(errs, opened.Emulate(ctx, page.Emulation{}))
		}
		// With its browser gone, a context is closed too.
		if err := opened.Close(ctx); err != nil && !dropIfFrozen(ctx, opened.Browser()) {
			errs = append(errs, err)
		}
	}
	for _, release := range slices.Backward(r.releases) {
		errs = append(errs, release())
	}
	*r = runBrowsers{pool: r.pool, job: r.job}
	return errors.Join(errs...)
}
