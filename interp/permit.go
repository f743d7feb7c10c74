package interp

import (
	"context"
	"errors"
	"slices"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/policy"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

// permit consults the policy about a step, before any of its arguments is evaluated.
func (sc *Scope) permit(step *ir.Call) error {
	for _, arg := range step.Args {
		if param := step.Verb.Action.Params.Named(arg.Name.Text); param != nil && (param.Use == schema.Script || param.Executable) {
			return sc.session.settings.Policy.CheckScript("`" + step.Name.Text + "` with `" + param.Name + "`")
		}
	}
	return nil
}

// permitEffect consults the policy about what a step would change.
func (sc *Scope) permitEffect(step *ir.Call, args *value.Object) error {
	action := step.Verb.Action
	onlyReads := sc.session.options.Tools.actions[action].OnlyReads
	if action.Effect != schema.Acts || onlyReads != nil && onlyReads(args) {
		return nil
	}
	return sc.session.settings.Policy.CheckChange(step.Name.Text)
}

// admitted returns a connection once a page's lease and address allow the step, which acts by the given action or else only looks.
func (sc *Scope) admitted(ctx context.Context, name string, action *schema.Action) (Connection, error) {
	connection, err := sc.session.pages.use(ctx, name)
	page, isPage := connection.(Page)
	if err != nil || !isPage {
		return connection, err
	}
	if sc.step != nil {
		sc.step.usedPage = true
	}
	acting := action != nil && (action.Effect == schema.Acts || action.Effect == schema.Navigates)
	if err := page.Claim(acting); err != nil {
		return nil, err
	}
	// Leaving a page is allowed wherever it is.
	if action != nil && action.OpensPage() {
		return page, nil
	}
	return page, sc.session.settings.Policy.CheckPage(page.URL())
}

// checkBlocked fails if the policy has had to stop a page from opening, and warns of the other requests that it stopped.
func (s *Session) checkBlocked() error {
	if !s.settings.Policy.LimitsOrigins() {
		return nil
	}
	for _, page := range pagesIn(s.pages.opened) {
		requests, err := page.Blocked()
		for _, request := range requests {
			s.blocked, s.blockedAt = request, time.Now()
			s.warn(s.top.place(s.result.Sequence.Name.Span), "ORIGIN_BLOCKED", request)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// causedByPolicy names the policy as the cause of a failure that follows from a request which it stopped.
func (sc *Scope) causedByPolicy(err error) error {
	s := sc.session
	cause, ok := errors.AsType[*fault.Error](err)
	if !ok || s.blocked == "" || HasPlace(err) {
		return err
	}
	inFrame := slices.ContainsFunc(sc.target, func(link locator.Link) bool { return link.Kind == locator.Frame })
	justNow := !s.blockedAt.Before(sc.step.Started)
	if cause.Code == fault.NotFound && inFrame || justNow && (cause.Code == fault.RequestFailed || cause.Code == fault.NavigationFailed) {
		return fault.New(fault.OriginBlocked, "%s", s.blocked).WithFound(cause.Message).WithNext(policy.Remedy)
	}
	return err
}
