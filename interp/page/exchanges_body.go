package page

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/httpbody"
	"seq/interp/internal/bounded"
)

// Body is that of a request or a response.
type Body struct {
	Data []byte
	Text string
	// Unreadable says why there is no Text.
	Unreadable error
}

func bodyOf(data []byte, contentType string) Body {
	text, err := httpbody.Text(data, contentType)
	return Body{Data: data, Text: text, Unreadable: err}
}

// storedBody asks the browser for a body of the exchange. It has not decoded a multipart one, though that may look like text.
func (x Exchange) storedBody(ctx context.Context, contentType string, get bodyGetter) (Body, error) {
	store, err := capability[engine.BodyStore](x.source, "give the bodies of requests")
	if err != nil {
		return Body{}, err
	}
	var body engine.Body
	err = x.tab.await(ctx, func(ctx context.Context) (err error) {
		body, err = get(ctx, store)
		return err
	})
	if _, fields, _ := mime.ParseMediaType(contentType); body.Garbled && !strings.EqualFold(cmp.Or(fields["charset"], "utf-8"), "utf-8") {
		return Body{}, fault.New(fault.RequestFailed, "this browser gives no driver a body in %s", fields["charset"]).
			WithNext("Fetch it with `request` instead.")
	}
	if body.IsText && !strings.HasPrefix(strings.ToLower(contentType), "multipart/") {
		return Body{Data: body.Data, Text: string(body.Data)}, err
	}
	return bodyOf(body.Data, contentType), err
}

type bodyGetter func(context.Context, engine.BodyStore) (engine.Body, error)

// Body waits for the response's body. Of one that does not end, such as a stream, it gives what has come.
func (x Exchange) Body(ctx context.Context) (Body, error) {
	const timeout = 5 * time.Second
	t := x.tab
	if deadline, ok := ctx.Deadline(); ok {
		err := t.untilOrAfter(ctx, min(timeout, time.Until(deadline)/2), func() bool {
			x = *t.Network.numbered(x)
			return x.ended
		})
		if err != nil {
			return Body{}, err
		}
	}
	if x.redirected || x.Status == 0 || x.Status == http.StatusNoContent || x.Method == http.MethodHead {
		return Body{}, nil
	}
	_, headers := x.Headers()
	body, err := x.receivedBody(ctx, headers["content-type"])
	// Past a navigation the browser keeps only what came over the network, which here was the worker's response.
	if err != nil && x.passedOn != nil {
		workers := *x.passedOn
		workers.ended = x.ended
		return workers.receivedBody(ctx, headers["content-type"])
	}
	return body, err
}

func (x Exchange) receivedBody(ctx context.Context, contentType string) (Body, error) {
	if data, mocked := x.tab.context.mockedBody(x.id); mocked {
		return bodyOf(data, contentType), nil
	}
	body, err := x.storedBody(ctx, contentType, func(ctx context.Context, store engine.BodyStore) (engine.Body, error) {
		return store.ResponseBody(ctx, x.id, x.ended)
	})
	if fault.CodeOf(err) == fault.ToolFailed {
		return Body{}, fault.New(fault.RequestFailed, "the browser does not have the body of %s: %w", x.URL, err).
			WithNext("It keeps no download, nothing over 32 MB and nothing of a worker that has ended. Fetch it with `request` instead.")
	}
	return body, err
}

// Posted returns the body of the request.
func (x Exchange) Posted(ctx context.Context) (Body, error) {
	headers, _ := x.Headers()
	contentType := headers["content-type"]
	if !x.hasPost || x.posted != nil {
		return bodyOf(x.posted, contentType), nil
	}
	return x.storedBody(ctx, contentType, func(ctx context.Context, store engine.BodyStore) (engine.Body, error) {
		return store.RequestBody(ctx, x.id)
	})
}

// mockedBody is that of a response which a route gave. The browser's lasting store of bodies has only those that came over the network.
type mockedBody struct {
	id   string
	body []byte
}

func (c *Context) keepMockedBody(id string, body []byte) {
	const most = 4000
	c.mu.Lock()
	defer c.mu.Unlock()
	c.mockedBodies = bounded.Append(c.mockedBodies, mockedBody{id, body}, most, nil)
}

func (c *Context) mockedBody(id string) (body []byte, mocked bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, each := range slices.Backward(c.mockedBodies) {
		if each.id == id {
			return each.body, true
		}
	}
	return nil, false
}
