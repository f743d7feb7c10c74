package cdp_test

import (
	"bytes"
	"testing"

	"seq/interp/engine"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

// lateStops holds back each page's word that it has stopped loading until the next navigation has
// begun, which a busy machine does now and then.
type lateStops struct {
	engine.Transport
	held, due []byte
}

func (l *lateStops) Read() (message []byte, err error) {
	if message, l.due = l.due, nil; message != nil {
		return message, nil
	}
	for {
		message, err = l.Transport.Read()
		if !bytes.Contains(message, []byte(`"Page.frameStoppedLoading"`)) {
			break
		}
		l.held = bytes.Clone(message)
	}
	if bytes.Contains(message, []byte(`"Page.frameStartedLoading"`)) {
		l.held, l.due = nil, l.held
	}
	return message, err
}

func TestTheLastPagesLateStopDoesNotEndANavigation(t *testing.T) {
	site, ctx := pagetest.NewSite(t), pagetest.Deadline(t)
	first, second := site.Page("/", `<a href="/next?delay=100">Next</a>`)+"?delay=100", site.Page("/next", "Next")+"?delay=100"
	b := ownBrowser(t, engine.LaunchOptions{Wrap: func(link engine.Transport) engine.Transport { return &lateStops{Transport: link} }})
	tab := openIn(t, b, first)
	observer, err := tab.Context().Observe(ctx, page.ScriptNamed("inspect"), "cancelPick")
	succeed(t, err)
	defer observer.Stop()

	traverse := func(by int) func() error {
		return func() error { _, err := tab.Navigator.Traverse(ctx, by); return err }
	}
	for _, step := range []struct {
		do   func() error
		want page.ObservedNavigation
	}{
		{func() error { _, err := tab.Input.Click(ctx, at("a"), page.ClickOptions{}); return err }, page.ObservedNavigation{URL: second, ByPage: true}},
		{func() error { return tab.Navigator.Reload(ctx, false, page.Load) }, page.ObservedNavigation{URL: second, Reload: true}},
		{traverse(-1), page.ObservedNavigation{URL: first, InHistory: true}},
		{traverse(1), page.ObservedNavigation{URL: second, InHistory: true}},
	} {
		succeed(t, step.do())
		if tab.URL() != step.want.URL {
			t.Fatalf("%+v passed on %s", step.want, tab.URL())
		}
		seen, err := observer.Next(ctx)
		succeed(t, err)
		if seen.Navigation == nil || *seen.Navigation != step.want {
			t.Fatalf("the observer saw %+v, want %+v", seen.Navigation, step.want)
		}
	}
}
