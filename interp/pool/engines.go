package pool

import (
	"context"
	"net/http"

	"seq/interp/engine"
	"seq/interp/engine/bidi"
	"seq/interp/engine/cdp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/pool/internal/webdriver"
)

// This file is where an engine is chosen.

func (p *Pool) start(s *sharedBrowser, firefox bool) (err error) {
	options, address := p.options, p.options.Connect
	if firefox && address != "" {
		return fault.New(fault.NoBrowser, "--connect takes a Chromium, and this run is for Firefox, which admits only one driver").
			WithNext("Let seq launch Firefox, or get one with --webdriver.")
	}
	if options.WebDriver != "" {
		// A Grid queues requests for as long as it sees fit.
		wanted := webdriver.Wanted{Capabilities: options.Capabilities, Headed: options.Headed, Firefox: firefox}
		s.session, err = webdriver.Open(p.life, options.WebDriver, wanted, options.Header)
		if err != nil {
			return err
		}
		address = s.session.CDP
	}
	ctx, cancel := context.WithTimeout(p.life, startTime)
	defer cancel()
	if address == autoConnect {
		address, err = cdp.TheOneRunning(ctx)
		if err != nil {
			return err
		}
	}
	switch {
	case s.session != nil && s.session.BiDi != "":
		s.browser, err = driven(bidi.Connect(ctx, s.session.BiDi, s.session.Version, options.Header))
	case address != "":
		s.browser, err = connect(ctx, address, options.Header)
	default:
		s.browser, err = launch(ctx, firefox, engine.LaunchOptions{Headed: options.Headed, Wrap: options.Wrap})
	}
	return err
}

func launch(ctx context.Context, firefox bool, options engine.LaunchOptions) (*page.Browser, error) {
	if firefox {
		return driven(bidi.Launch(ctx, options))
	}
	return driven(cdp.Launch(ctx, options))
}

func connect(ctx context.Context, address string, header http.Header) (*page.Browser, error) {
	return driven(cdp.Connect(ctx, address, header))
}

func driven(link engine.Browser, err error) (*page.Browser, error) {
	if err != nil {
		return nil, err
	}
	return page.NewBrowser(link), nil
}

// missing says why there is no browser to launch, or is nil.
func missing(firefox, headed bool) (err error) {
	if firefox {
		_, err = bidi.Find()
	} else {
		_, err = cdp.Find(headed)
	}
	return err
}
