package interp

import (
	"context"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Call is one step, as its tool sees it.
type Call struct {
	Action *schema.Action
	// Args holds the arguments that were given, and the declared defaults.
	Args *value.Object

	scope   *Scope
	options stepOptions
	// kept is set when `let` captures the result.
	kept bool
}

// Target returns the argument of type Target, or nil if it was not given.
func (c *Call) Target(name string) locator.Locator { return value.Target(c.Args.Get(name)) }

// Script returns the argument of use Script.
func (c *Call) Script(name string) value.Script {
	script, _ := c.Args.Get(name).(value.Script)
	return script
}

// Duration returns an argument that is a number of milliseconds.
func (c *Call) Duration(name string) time.Duration { return Milliseconds(c.Args.Number(name)) }

// URL returns the Address of an argument.
func (c *Call) URL(ctx context.Context, name string) (string, error) {
	return c.Address(ctx, c.Args.String(name))
}

// Address makes an address absolute, against the base URL, else `start`, else the current page.
// It fails if the policy does not allow that address.
func (c *Call) Address(ctx context.Context, written string) (string, error) {
	address, err := c.Absolute(ctx, written)
	if err != nil {
		return "", err
	}
	return address, c.Settings().Policy.CheckVisit(address)
}

// Absolute resolves an address that is only compared with others, and never opened.
func (c *Call) Absolute(ctx context.Context, address string) (string, error) {
	c.scope.session.secrets.addPasswordIn(address)
	return c.scope.session.urls.absolute(address, func() string {
		if page := c.scope.openPage(); page != nil {
			if url, _, err := page.Location(ctx); err == nil {
				return url
			}
		}
		return ""
	})
}

// Site returns the origin of the sequence's own site: the base URL's, else that of the first page that it opens,
// else the current page's. It is "" if there is none.
func (c *Call) Site() string {
	site := c.scope.session.urls.site()
	if page := c.scope.openPage(); site == "" && page != nil {
		return OriginOf(page.URL())
	}
	return site
}

// Path resolves a path from the folder of the file that holds the step.
func (c *Call) Path(path string) string { return pathFrom(c.scope.file(), path) }

// Timeout returns the step's own `timeout`, or else the given one.
func (c *Call) Timeout(otherwise time.Duration) time.Duration {
	return c.scope.waitLimit(c.writtenTimeout(otherwise))
}

func (c *Call) writtenTimeout(otherwise time.Duration) time.Duration {
	if ownTimeout := c.scope.session.options.Tools.actions[c.Action].OwnTimeout; ownTimeout != nil {
		if limit, found := ownTimeout(c.Args); found {
			otherwise = limit
		}
	}
	return c.options.timeout(otherwise)
}

// TargetTimeout is how long the step waits for its target. What follows may take until ctx ends.
func (c *Call) TargetTimeout() time.Duration { return c.Timeout(c.Settings().Timeouts.Target) }

// Pause lets time pass, unless ctx ends first.
func (c *Call) Pause(ctx context.Context, length time.Duration) error {
	return c.scope.pause(ctx, length)
}

// PauseStep is Pause for a step that does nothing else. With Playwright's conventions the page settles meanwhile,
// so that a look comes right at the pause's end.
func (c *Call) PauseStep(ctx context.Context, length time.Duration) error {
	ends := time.Now().Add(length)
	if c.Settings().LikePlaywright {
		if err := c.scope.settle(ctx); err != nil {
			return err
		}
	}
	return c.Pause(ctx, time.Until(ends))
}

// Settings are those of the run, with the defaults filled in.
func (c *Call) Settings() Settings { return c.scope.session.settings }

// Sequence is the one that is being run, which need not hold this step.
func (c *Call) Sequence() *ir.Sequence { return c.scope.session.result.Sequence }

// Secrets lists the texts that no picture may show.
func (c *Call) Secrets() []string { return c.scope.session.secrets.all() }

// DeclaredSecrets is Secrets without those that are secret only for having been used as a password.
func (c *Call) DeclaredSecrets() []string { return c.scope.session.secrets.declared() }

// KeepPassword makes a text a secret. Call it before the text goes into a password field.
func (c *Call) KeepPassword(text string) {
	c.scope.session.secrets.keep(secret{text: text, undeclared: true})
}

// Mask hides the run's secrets in a text that goes to a file. What the step logs or gives is masked for it.
func (c *Call) Mask(text string) string { return c.scope.Mask(text) }

// Log adds a line to the step's record.
func (c *Call) Log(text string) { c.scope.step.Logs = append(c.scope.step.Logs, c.Mask(text)) }

// Warn adds a warning at this step. A deferred check or an ending may call it too.
func (c *Call) Warn(code, message string) { c.scope.session.warn(c.scope.step.Place, code, message) }

// WarnIfSeveral says that a plain selector matched more than the one element that was used.
func (c *Call) WarnIfSeveral(target locator.Locator, matches int) {
	if !target.Strict() { // A locator with several has failed the step.
		c.scope.warnIfSeveral(target, matches)
	}
}

// MarkUnproved says in the step's record that its input went out without proof.
func (c *Call) MarkUnproved() { c.scope.step.Unproved = true }

// Attach names a file that the step produced.
func (c *Call) Attach(label, path string) {
	c.scope.step.Files = append(c.scope.step.Files, File{Label: label, Path: path})
}

// AtEnd has a function called after the teardown, before the browsers close.
func (c *Call) AtEnd(ending func(context.Context)) {
	c.scope.session.endings = append(c.scope.session.endings, ending)
}

// RunState returns the run's one value of a tool's own type, made at its first use.
func RunState[T any](c *Call) *T {
	key := (*T)(nil)
	if c.scope.session.state[key] == nil {
		c.scope.session.state[key] = new(T)
	}
	return c.scope.session.state[key].(*T)
}

// On is the name of the page that the step goes to; "" is the run's own.
func (c *Call) On() string { return *c.scope.on }

// Page returns the page that the step goes to.
func (c *Call) Page(ctx context.Context) (Page, error) { return AsPage[Page](c.Connection(ctx)) }

// Connection is Page for a step that works on a Node process too.
func (c *Call) Connection(ctx context.Context) (Connection, error) {
	return c.scope.admitted(ctx, *c.scope.on, c.Action)
}

// Look is Page for a step that will not act on that page, and so takes no lease on it.
func (c *Call) Look(ctx context.Context) (Page, error) { return c.scope.Page(ctx) }

// OnOpenPage reports whether the step's page is open already, so that Page would open none.
func (c *Call) OnOpenPage() bool { return c.scope.openConnection() != nil }

// PageNamed returns the browser, tab or process of that name.
func (c *Call) PageNamed(ctx context.Context, name string) (Connection, error) {
	return c.scope.admitted(ctx, name, nil)
}

// PageNames lists the named browsers and tabs.
func (c *Call) PageNames() []string { return c.scope.session.pages.names() }

// HasPage reports whether a browser or a tab has that name; "" is the run's own.
func (c *Call) HasPage(name string) bool {
	pages := c.scope.session.pages
	return pages.named[pages.key(name)] != nil
}

// NamePage gives a page a name that is not in use, by which `on` finds it.
func (c *Call) NamePage(name string, page Connection) error {
	pages := c.scope.session.pages
	if pages.key(name) == "" || c.HasPage(name) {
		return fault.New(fault.BadArgs, "the name `%s` is empty or in use", name).WithNext("Choose another, or close that tab first.")
	}
	pages.named[pages.key(name)] = page
	note(&pages.opened, page)
	return nil
}

// ForgetPage frees a name.
func (c *Call) ForgetPage(name string) {
	pages := c.scope.session.pages
	delete(pages.named, pages.key(name))
}

// OpenBrowser opens a browser with storage of its own, under the spec's name. With no name it
// becomes the run's own, if that is not open yet.
func (c *Call) OpenBrowser(ctx context.Context, spec BrowserSpec) (Page, error) {
	if !c.HasPage("") && spec.Storage == nil && spec.Profile == "" {
		spec.Storage = c.scope.session.pages.ownStorage
	}
	return c.scope.session.pages.open(ctx, spec)
}

// Browsers returns what supplies the run's browsers, and the spec of its own.
func (c *Call) Browsers() (Browsers, BrowserSpec) {
	return c.scope.session.options.Browsers, c.scope.session.pages.completed(BrowserSpec{})
}

// PreferPage makes the named page the run's own, if there is none yet.
// Otherwise, in a called sequence, the steps that follow go to it.
func (c *Call) PreferPage(name string) {
	pages := c.scope.session.pages
	if !c.HasPage("") {
		pages.named[""] = pages.named[pages.key(name)]
	} else if len(c.scope.frame.sites) > 0 {
		*c.scope.on = name
	}
}
