package interp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"seq/interp/fault"
	"seq/lang/diag"
	"seq/lang/ir"
)

// pages is a run's browsers and tabs, by name. The run's own is named "".
type pages struct {
	session *Session
	named   map[string]Connection
	// opened lists every page that ever had a name; used and navigated those that steps did that to.
	opened, used, navigated []Connection
	// lost holds the pages that teardown has given up on.
	lost map[Connection]error
	// ownStorage is what the run's own browser starts from.
	ownStorage any
	// opening totals the time spent getting browsers.
	opening time.Duration
}

func (p *pages) key(name string) string { return p.session.settings.PageKey(name) }

// use returns the page of that name. An unknown name never falls back to another page.
func (p *pages) use(ctx context.Context, name string) (Connection, error) {
	page := p.named[p.key(name)]
	if page == nil {
		var err error
		page, err = p.openOnDemand(ctx, name)
		if err != nil {
			return nil, err
		}
	}
	note(&p.used, page)
	return page, p.lost[page]
}

// openOnDemand opens the browsers that no step and no declaration does: the run's own, and one that a mapping names.
func (p *pages) openOnDemand(ctx context.Context, name string) (Page, error) {
	if name == "" {
		return p.open(ctx, BrowserSpec{Storage: p.ownStorage})
	}
	if _, mapped := p.session.settings.Connections[ir.PageKey(name)]; !mapped {
		return nil, fault.New(fault.TabGone, "no browser or tab named `%s` is open%s", name, diag.DidYouMean(name, p.names())).
			WithFound(p.names()...).WithNext("Declare it with `browser`, or open it with `openTab` or `adoptTab` first.")
	}
	page, err := p.open(ctx, BrowserSpec{Name: name})
	if start := p.session.urls.start; err == nil && start != "" {
		err = p.session.top.visit(ctx, page, start, p.session.result.Sequence.StartStatus)
	}
	return page, err
}

// completed fills in what a spec takes from the run.
func (p *pages) completed(spec BrowserSpec) BrowserSpec {
	settings := p.session.settings
	spec.Width, spec.Height = cmp.Or(spec.Width, settings.Width), cmp.Or(spec.Height, settings.Height)
	spec.Uses = p.session.uses()
	spec.Warm = p.session.mayBeWarm(spec.Uses)
	spec.ReadsClipboard = p.session.settings.ReadsClipboard(p.session.result.Sequence, p.session.options.Resolver)
	spec.WatchSockets = p.session.watchSockets
	if trial := p.session.options.Trial; trial != nil {
		spec.Watch, spec.Matched = trial.Watch, trial.Matched
	}
	spec.Engine, spec.TestIDAttribute = settings.Engine, settings.TestIDAttribute
	spec.LikePlaywright = settings.LikePlaywright
	spec.Policy, spec.Origins = settings.Policy, settings.Origins
	spec.Emulate, spec.Site = settings.Emulate, p.session.urls.site()
	return spec
}

func (p *pages) open(ctx context.Context, spec BrowserSpec) (Page, error) {
	began := time.Now()
	page, err := p.session.options.Browsers.Open(ctx, p.completed(spec))
	p.opening += time.Since(began)
	if err != nil {
		return nil, err
	}
	// What the page has counted so far, as in taking a `given`'s storage, is booked to it.
	app, waiting := page.Spent()
	p.opening -= app + waiting
	note(&p.opened, page)
	if key := p.key(spec.Name); p.named[key] == nil {
		p.named[key] = page
	}
	return page, nil
}

// reachable reports whether a page is open, and neither given up on nor in someone else's use.
func (p *pages) reachable(page Connection) bool { return page != nil && p.lost[page] == nil }

// openDialog fails if a page still waits for the answer to a dialog.
func (p *pages) openDialog() error {
	for _, page := range pagesIn(p.stillNamed(p.opened)) {
		if err := page.OpenDialog(); err != nil {
			return err
		}
	}
	return nil
}

func (p *pages) names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.named)), func(name string) bool { return name == "" })
}

func (p *pages) stillNamed(list []Connection) []Connection {
	named := slices.Collect(maps.Values(p.named))
	return slices.DeleteFunc(slices.Clone(list), func(page Connection) bool { return !slices.Contains(named, page) })
}

func (p *pages) spent() (app, waiting time.Duration) {
	for _, page := range pagesIn(p.opened) {
		a, w := page.Spent()
		app, waiting = app+a, waiting+w
	}
	return app, waiting + p.session.waited
}

// settleTime is a page's own 2 s of settling, and room for its answer.
const settleTime = 3 * time.Second

// settle lets every page finish what the steps so far began in it.
// A page that is closed or behind a dialog has nothing to finish; a step that needs it will say so.
func (sc *Scope) settle(ctx context.Context) error {
	if sc.teardown {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, settleTime)
		defer cancel()
	}
	for _, page := range pagesIn(sc.session.pages.opened) {
		err := page.Settle(ctx)
		if code := fault.CodeOf(err); err != nil && !sc.teardown && code != fault.TabGone && code != fault.DialogOpen {
			return err
		}
	}
	return nil
}

func note(list *[]Connection, page Connection) {
	if !slices.Contains(*list, page) {
		*list = append(*list, page)
	}
}

// pagesIn leaves the processes out.
func pagesIn(connections []Connection) (pages []Page) {
	for _, connection := range connections {
		if page, isPage := connection.(Page); isPage {
			pages = append(pages, page)
		}
	}
	return pages
}
