package bidi

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
	"seq/interp/internal/bounded"
)

func (c *userContext) Intercept(rules engine.Interception) engine.Change {
	var first bool
	c.browser.locked(func() {
		first = rules.Active && len(c.collectors) == 0
		c.interception = rules
	})
	if first {
		c.collect("request") // A held request comes without its body.
	}
	calls := c.browser.applyInterception()
	c.browser.locked(func() {
		calls = append(calls, c.collectors...)
		c.setUp = append(c.setUp, calls...)
	})
	return engine.Change{{Wait: all(calls...)}}
}

// applyInterception holds all the browser's requests while any context needs some of its own held. Firefox takes
// no wildcards, and can limit an intercept only to the tabs that are open already.
func (b *Browser) applyInterception() (calls []*link.Call) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var holds, skipsCache bool
	for _, c := range b.contexts {
		holds = holds || len(c.interception.Wildcards) > 0 || c.options.AcceptsCertificate != nil
		skipsCache = skipsCache || c.interception.SkipCache
	}
	if skipsCache != b.skipsCache {
		b.skipsCache = skipsCache
		behavior := map[bool]string{false: "default", true: "bypass"}[skipsCache]
		calls = append(calls, b.send("network.setCacheBehavior", params{"cacheBehavior": behavior}))
	}
	switch added := b.intercept; {
	case holds && added == nil:
		b.intercept = b.send("network.addIntercept", params{"phases": []string{"beforeRequestSent"}})
		calls = append(calls, b.intercept)
	case !holds && added != nil:
		b.intercept = nil
		go func() {
			var reply struct{ Intercept string }
			if added.Wait(context.Background(), &reply) == nil {
				b.send("network.removeIntercept", params{"intercept": reply.Intercept})
			}
		}()
	}
	return calls
}

// release sees to a held request of a frame that has gone, or is not ours. Nothing is left to judge it, so it fails.
func (b *Browser) release(event link.Message) {
	request := params{"request": decode[networkEvent](event.Params).Request.Request}
	if event.Method == "network.authRequired" {
		request["action"] = "cancel"
		b.send("network.continueWithAuth", request)
	} else {
		b.send("network.failRequest", request)
	}
}

func (c *userContext) rules() (rules engine.Interception) {
	c.browser.locked(func() { rules = c.interception })
	return rules
}

func (f *frame) decide(event networkEvent) {
	// Nothing tells of a request that its page has given up meanwhile.
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	t, c, id := f.tab, f.tab.context, event.Request.Request
	held := engine.HeldRequest{
		ID: id, Method: event.Request.Method, URL: event.Request.URL, Headers: httpHeaders(event.Request.Headers),
		Page: f == t.main && event.Navigation != "",
	}
	var reply *engine.Reply
	var headers http.Header
	if decide := c.rules().Decide; decide != nil {
		var unread error
		if event.Request.BodySize > 0 {
			var body engine.Body
			body, unread = t.RequestBody(ctx, id)
			held.Body = body.Data
		}
		held.Send = func(headers http.Header) *engine.Reply {
			if unread != nil {
				return &engine.Reply{Abort: true}
			}
			return c.forward(ctx, held, headers)
		}
		reply, headers = decide(held)
	}
	if reply == nil {
		if bad := c.checkCertificate(ctx, held.URL); bad != nil {
			t.refuseCertificate(held, bad)
			reply = &engine.Reply{Abort: true}
		}
	}
	switch {
	case reply == nil && headers == nil:
		t.browser.send("network.continueRequest", params{"request": id})
	case reply == nil:
		t.browser.send("network.continueRequest", params{"request": id, "headers": headerList(headers)})
	case reply.Abort:
		t.browser.send("network.failRequest", params{"request": id})
	default:
		t.browser.send("network.provideResponse", params{
			"request": id, "statusCode": reply.Status, "reasonPhrase": cmp.Or(http.StatusText(reply.Status), "Unknown"),
			"headers": headerList(reply.Headers), "body": bytesValue{"base64", base64.StdEncoding.EncodeToString(reply.Body)},
		})
	}
}

func headerList(headers http.Header) []header {
	list := []header{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for _, text := range headers[name] {
			list = append(list, header{name, bytesValue{"string", text}})
		}
	}
	return list
}

// onChallenge gives a password once for each request.
func (f *frame) onChallenge(event networkEvent) {
	const remembered = 1000
	t, id, isProxy := f.tab, event.Request.Request, event.Response.Status == http.StatusProxyAuthRequired
	var user *url.Userinfo
	if credentials := t.context.rules().Credentials; credentials != nil {
		user = credentials(engine.OriginOf(event.Request.URL), isProxy)
	}
	answer := params{"request": id, "action": "cancel"}
	if key := (challenge{id, isProxy}); user != nil && !slices.Contains(t.challenged, key) {
		t.challenged = bounded.Append(t.challenged, key, remembered, nil)
		password, _ := user.Password()
		answer["action"] = "provideCredentials"
		answer["credentials"] = params{"type": "password", "username": user.Username(), "password": password}
	}
	t.browser.send("network.continueWithAuth", answer)
}

type challenge struct {
	request string
	isProxy bool
}
