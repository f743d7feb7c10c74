package page

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"seq/interp/fault"
	"seq/interp/httpbody"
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

// protocolBody decodes what the browser gives: bytes as base64, or else a text. That is one which it has decoded,
// or bytes that happen to be UTF-8, as those of UTF-16, of ISO-2022-JP and of a multipart body can be.
func protocolBody(content string, isBase64 bool, contentType string) (Body, error) {
	if !isBase64 && !strings.ContainsAny(content, "\x00\x1b") && !strings.HasPrefix(strings.ToLower(contentType), "multipart/") {
		return Body{Data: []byte(content), Text: content}, nil
	}
	data, err := decoded(content, isBase64)
	return bodyOf(data, contentType), err
}

// Body waits for the response's body. Of one that does not end, such as a stream, it gives what has come.
func (x Exchange) Body(ctx context.Context) (Body, error) {
	const patience = 5 * time.Second
	t := x.tab
	if deadline, ok := ctx.Deadline(); ok {
		err := t.untilOrAfter(ctx, min(patience, time.Until(deadline)/2), func() bool {
			x = *t.network.numbered(x)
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
	t := x.tab
	if data, mocked := t.context.mockedBody(x.id); mocked {
		return bodyOf(data, contentType), nil
	}
	var reply struct {
		Body          string
		Base64Encoded bool
		BufferedData  []byte
	}
	method := "Network.getResponseBody"
	if !x.ended {
		method = "Network.streamResourceContent"
	}
	err := t.await(ctx, &reply, x.link.SendRaw(method, map[string]any{"requestId": x.id}))
	switch {
	case fault.CodeOf(err) == fault.ToolFailed:
		return Body{}, fault.New(fault.RequestFailed, "the browser does not have the body of %s: %w", x.URL, err).
			WithNext("It keeps no download, nothing over 32 MB and nothing of a worker that has ended. Fetch it with `request` instead.")
	case err != nil:
		return Body{}, err
	case !x.ended:
		return bodyOf(reply.BufferedData, contentType), nil
	}
	return protocolBody(reply.Body, reply.Base64Encoded, contentType)
}

// Posted returns the body of the request.
func (x Exchange) Posted(ctx context.Context) (Body, error) {
	headers, _ := x.Headers()
	contentType := headers["content-type"]
	if !x.hasPost || x.posted != nil {
		return bodyOf(x.posted, contentType), nil
	}
	var reply struct {
		PostData      string
		Base64Encoded bool
	}
	err := x.tab.await(ctx, &reply, x.link.SendRaw("Network.getRequestPostData", map[string]any{"requestId": x.id}))
	body, undecoded := protocolBody(reply.PostData, reply.Base64Encoded, contentType)
	return body, cmp.Or(err, undecoded)
}
