package interp

import (
	"context"
	"fmt"
	"slices"

	"seq/interp/fault"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// declare works out the params, takes over what is given, and opens the declared browsers.
func (s *Session) declare(ctx context.Context) error {
	sequence := s.result.Sequence
	written, err := s.top.arguments(ctx, s.options.Args)
	if err != nil {
		return err
	}
	params := s.options.Params.Clone()
	for name, v := range written.All() {
		params.Set(name, v)
	}
	if err := s.top.bindParams(ctx, params); err != nil {
		return err
	}
	for _, given := range sequence.Givens {
		storage, err := s.top.inherit(ctx, given)
		if err != nil {
			return err
		}
		if storage != nil && s.pages.ownStorage != nil {
			return s.top.failureAt(given.Span, fault.New(fault.BadArgs, "a browser can start from the storage of one `given` only").
				WithNext("Declare the first as a `given` of `%s`, or give it to another browser.", given.Name.Text))
		}
		if storage != nil {
			s.pages.ownStorage = storage
		}
	}
	if err := s.resolveStart(ctx); err != nil {
		return err
	}
	for _, browser := range sequence.Browsers {
		if err := s.top.openDeclared(ctx, browser); err != nil {
			return s.top.failureAt(browser.Span, err)
		}
	}
	return nil
}

// declareCalled opens the browsers that a called helper declares, and notes its sockets for the end of the run.
// A called sequence gives only its steps. What is passed over and could be missed is a warning.
func (sc *Scope) declareCalled(ctx context.Context) error {
	s, callee := sc.session, sc.frame.sequence
	own := s.result.Sequence
	passOver := func(span diag.Span, what string) {
		s.warn(sc.place(span), "DECLARATION_IGNORED",
			fmt.Sprintf("`%s` is called with `run`, so its `%s` has no effect; declare that in `%s`", callee.Name.Text, what, own.Name.Text))
	}
	for _, given := range callee.Givens {
		if !slices.ContainsFunc(own.Givens, func(other *ir.Given) bool { return other.Name.Text == given.Name.Text }) {
			passOver(given.Span, "given")
		}
	}
	if !callee.Helper {
		if len(callee.Sockets) > 0 && len(own.Sockets) == 0 {
			passOver(callee.Sockets[0].Where(), "socket")
		}
		return nil
	}
	if callee.Start != nil {
		passOver(callee.Start.Where(), "start")
	}
	for _, browser := range callee.Browsers {
		if s.pages.named[s.pages.key(browser.Name.Text)] != nil {
			continue
		}
		if err := sc.openDeclared(ctx, browser); err != nil {
			return sc.failureAt(browser.Span, err)
		}
	}
	for _, declared := range callee.Sockets {
		s.sockets = append(s.sockets, socket{sc, declared})
	}
	return nil
}

func (s *Session) resolveStart(ctx context.Context) error {
	start := s.result.Sequence.Start
	s.urls.start = s.settings.StartURL
	if start == nil || s.urls.start != "" {
		return nil
	}
	url, err := s.top.writtenURL(ctx, start)
	if err != nil {
		return s.top.failureAt(start.Where(), err)
	}
	s.urls.start = url
	return nil
}

func (s *Session) openStart(ctx context.Context) error {
	if s.urls.start == "" {
		return nil
	}
	err := s.top.within(ctx, s.settings.Timeouts.Step, func(ctx context.Context) error {
		page, err := s.top.Page(ctx)
		if err != nil {
			return err
		}
		return s.top.visit(ctx, page, s.urls.start, s.result.Sequence.StartStatus)
	})
	if err == nil {
		return nil
	}
	span := s.result.Sequence.Name.Span
	if start := s.result.Sequence.Start; start != nil {
		span = start.Where()
	}
	return s.top.failureAt(span, err)
}

func (sc *Scope) openDeclared(ctx context.Context, browser *ir.Browser) error {
	s := sc.session
	storage, err := sc.inherit(ctx, browser.Given)
	if err != nil {
		return err
	}
	args, err := sc.arguments(ctx, browser.Args)
	if err != nil {
		return err
	}
	url := args.String("url")
	if written := browser.Args.Get("url"); written != nil {
		url = s.urls.rebaseWritten(written, url)
	}
	spec := BrowserSpec{
		Name: browser.Name.Text, Declared: true, Profile: args.String("profile"), Proxy: args.String("proxy"), Storage: storage,
	}
	return sc.within(ctx, s.settings.Timeouts.Step, func(ctx context.Context) error {
		page, err := s.pages.open(ctx, spec)
		switch {
		case err == nil && url != "":
			return sc.visit(ctx, page, url, nil)
		case err == nil && s.urls.start != "":
			return s.top.visit(ctx, page, s.urls.start, s.result.Sequence.StartStatus)
		}
		return err
	})
}

// visit opens the page that a declaration names. The status, which may be nil, is the one that it should have.
func (sc *Scope) visit(ctx context.Context, page Page, url string, status ir.Expr) error {
	s := sc.session
	s.secrets.addPasswordIn(url)
	url, err := s.urls.absolute(url, func() string { return "" })
	if err != nil {
		return err
	}
	if err := s.settings.Policy.CheckVisit(url); err != nil {
		return err
	}
	check := statusCheck{level: s.settings.Guards.ErrorPage, code: fault.NavigationFailed, subject: url}
	if status != nil {
		check.wanted, err = sc.Eval(ctx, status)
		if err != nil {
			return err
		}
		if err := Conform(check.wanted, schema.StatusType, "status"); err != nil {
			return err
		}
	}
	if err := page.Goto(ctx, url); err != nil {
		return err
	}
	check.status = page.Status()
	return sc.checkStatus(sc.place(sc.frame.sequence.Name.Span), check)
}

// firstAction returns the action that a step begins with, or one that does nothing if it begins otherwise.
// What a declared browser does is no beginning for the run's own.
func (s *Session) firstAction(step ir.Step) *schema.Action {
	switch step := step.(type) {
	case *ir.Call:
		if step.Verb != nil {
			return step.Verb.Action
		}
	case *ir.On:
		name, _ := ir.Text(step.Page)
		declared := slices.ContainsFunc(s.result.Sequence.Browsers, func(b *ir.Browser) bool {
			return ir.PageKey(b.Name.Text) == ir.PageKey(name)
		})
		if len(step.Body) > 0 && !declared {
			return s.firstAction(step.Body[0])
		}
	}
	return &schema.Action{}
}
