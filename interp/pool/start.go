package pool

import (
	"context"
	"net/url"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
)

// firstTab opens a context's first tab, with the storage and the emulation that it is to start from.
func firstTab(ctx context.Context, opened *page.Context, spec interp.BrowserSpec) (*page.Tab, error) {
	tab, err := opened.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	if saved, ok := spec.Storage.(*page.Saved); ok {
		if err := tab.Storage.Restore(ctx, saved); err != nil {
			return nil, err
		}
		return tab, opened.Emulate(ctx, saved.Emulation)
	}
	if spec.Emulate.Len() == 0 {
		return tab, nil
	}
	emulation, err := Emulation(spec.Emulate, spec.Site)
	if err == nil {
		err = opened.Emulate(ctx, emulation)
	}
	if fault.CodeOf(err) == fault.BadArgs {
		return nil, fault.New(fault.BadArgs, "[emulate] in seq.toml cannot be applied: %w", err)
	}
	return tab, err
}

func sitesOf(origins interp.Origins) map[string]page.Site {
	sites := map[string]page.Site{}
	for name, origin := range origins {
		site := page.Site{Headers: origin.Headers, IgnoreCertificateErrors: origin.IgnoreCertificateErrors}
		if origin.Auth != nil {
			site.User = url.UserPassword(origin.Auth.User, origin.Auth.Password)
		}
		sites[name] = site
	}
	return sites
}

// refuseUnusable fails the run when a page turns to an origin whose settings lack a variable, rather than go there without them.
func refuseUnusable(ctx context.Context, c *page.Context, origins interp.Origins) error {
	for name, origin := range origins {
		if origin.Unusable == nil {
			continue
		}
		_, err := c.Intercept(ctx, page.Route{Wildcard: name + "/*", Answer: func(request page.Request) *page.Reply {
			if interp.OriginOf(request.URL) != name {
				return nil
			}
			c.Guard.Fail(origin.Unusable)
			return &page.Reply{Abort: true, Quietly: request.Page}
		}})
		if err != nil {
			return err
		}
	}
	return nil
}
