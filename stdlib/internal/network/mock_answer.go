package network

import (
	"cmp"
	"context"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/httpbody"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/schema"
)

// mockAnswer makes a mock's replies. It starts from the server's, a HAR's or an empty one, applies
// the step's arguments, and then what the helper returns.
type mockAnswer struct {
	passThrough bool
	har         *harArchive
	change      replyChange
	helper      interp.Handler
	// params declares what the helper may return.
	params schema.Params
}

// replyChange is what a mock's arguments say about a reply. What is zero stays as it is.
type replyChange struct {
	abort   bool
	status  int
	headers http.Header
	body    *string
	patch   value.Value
}

func mockAnswerOf(call *interp.Call, args mockArgs) (_ *mockAnswer, err error) {
	a := &mockAnswer{passThrough: args.PassThrough || args.Patch != nil && args.HAR == nil, params: call.Action.Params}
	if err := cmp.Or(atMostOne(call, "json", "body", "file", "patch"), atMostOne(call, "passThrough", "har")); err != nil {
		return nil, err
	}
	a.change, err = replyChangeOf(args)
	if err != nil {
		return nil, err
	}
	if args.File != nil {
		data, err := call.ReadFile("`file`", *args.File)
		if err != nil {
			return nil, err
		}
		a.change.body = new(string(data))
		if a.change.headers.Get("Content-Type") == "" {
			byName := mime.TypeByExtension(filepath.Ext(*args.File))
			a.change.headers.Set("Content-Type", cmp.Or(byName, http.DetectContentType(data)))
		}
	}
	if args.HAR != nil {
		a.har, err = readHAR(call, *args.HAR)
		if err != nil {
			return nil, err
		}
	}
	if args.With != nil {
		offered := []string{"request"}
		if a.passThrough || a.har != nil {
			offered = append(offered, "response")
		}
		a.helper, err = call.Handler(*args.With, offered...)
	}
	return a, err
}

func replyChangeOf(args mockArgs) (change replyChange, err error) {
	change = replyChange{abort: args.Abort, status: args.Status, patch: args.Patch}
	change.body, change.headers, err = payloadOf(args.Body, args.JSON, args.Headers)
	return change, err
}

// to gives nil if the request is to go on untouched, as a stream must.
func (a *mockAnswer) to(ctx context.Context, request page.Request) (*page.Reply, error) {
	reply := &page.Reply{Status: http.StatusOK}
	switch {
	case a.passThrough && a.helper == nil && a.change.isEmpty():
		return nil, nil
	case a.passThrough:
		reply = request.Forward()
	case a.har != nil:
		reply = a.har.answer(request)
	}
	if reply.Abort || reply.IsRedirect() {
		return reply, nil
	}
	reply, err := a.change.applied(reply, request)
	if err != nil || a.helper == nil {
		return reply, err
	}
	returned, err := a.helper(ctx, value.NewObject().Set("request", requestValue(request)).Set("response", replyValue(reply)))
	if err != nil || returned == nil {
		return reply, err
	}
	change, err := a.returnedChange(returned)
	if err != nil {
		return nil, err
	}
	return change.applied(reply, request)
}

func (a *mockAnswer) returnedChange(returned value.Value) (replyChange, error) {
	keys := []string{"status", "json", "body", "headers", "patch", "abort"}
	const next = "Return an object such as {status: 201, json: {id: 1}}, or nothing."
	object, isObject := returned.(*value.Object)
	if !isObject {
		return replyChange{}, fault.New(fault.BadArgs, "a mock's helper returned %s", value.Show(returned)).WithNext(next)
	}
	for key, v := range object.All() {
		if !slices.Contains(keys, key) {
			return replyChange{}, fault.New(fault.BadArgs, "a mock's helper returned the key `%s`%s", key, diag.DidYouMean(key, keys)).
				WithNext(next)
		}
		if err := interp.Conform(v, a.params.Named(key).Type, key); err != nil {
			return replyChange{}, err
		}
	}
	args, err := interp.Decode[mockArgs](object)
	if err != nil {
		return replyChange{}, err
	}
	return replyChangeOf(args)
}

func (c replyChange) isEmpty() bool {
	return !c.abort && c.status == 0 && len(c.headers) == 0 && c.body == nil && c.patch == nil
}

// applied returns a changed copy of a reply.
func (c replyChange) applied(to *page.Reply, request page.Request) (*page.Reply, error) {
	reply := *to
	reply.Abort, reply.Status = to.Abort || c.abort, cmp.Or(c.status, to.Status)
	reply.Headers = http.Header{}
	maps.Copy(reply.Headers, to.Headers)
	maps.Copy(reply.Headers, c.headers)
	if c.body != nil {
		reply.Body = []byte(*c.body)
	}
	if c.patch != nil {
		text, unreadable := httpbody.Text(reply.Body, reply.Headers.Get("Content-Type"))
		parsed, unparsed := value.Parse([]byte(text))
		if unreadable != nil || unparsed != nil {
			return nil, fault.New(fault.RequestFailed, "a mock cannot patch the answer to %s %s (%d), which is not JSON",
				request.Method, request.URL, to.Status).
				WithNext("Narrow the mock's address, or give the whole body with `json` or `body`.")
		}
		reply.Body = value.JSON(mergePatch(parsed, c.patch))
	}
	// A new body is UTF-8, whatever the one was that it replaces.
	mediaType, params, _ := mime.ParseMediaType(reply.Headers.Get("Content-Type"))
	if (c.body != nil || c.patch != nil) && params["charset"] != "" && c.headers.Get("Content-Type") == "" {
		reply.Headers.Set("Content-Type", mediaType+"; charset=utf-8")
	}
	return &reply, nil
}

// mergePatch applies a JSON merge patch (RFC 7396).
func mergePatch(target, patch value.Value) value.Value {
	changes, isObject := patch.(*value.Object)
	if !isObject {
		return patch
	}
	original, _ := target.(*value.Object)
	merged := value.NewObject()
	for _, key := range slices.Concat(original.Keys(), changes.Keys()) {
		switch change, isChanged := changes.Lookup(key); {
		case !isChanged:
			merged.Set(key, original.Get(key))
		case change != nil && !merged.Has(key):
			merged.Set(key, mergePatch(original.Get(key), change))
		}
	}
	return merged
}

func requestValue(request page.Request) *value.Object {
	result := value.NewObject().Set("method", request.Method).Set("url", request.URL)
	if address, err := url.Parse(request.URL); err == nil {
		query := map[string]string{}
		for name, values := range address.Query() {
			query[name] = values[0]
		}
		result.Set("path", address.EscapedPath()).Set("query", textObject(query))
	}
	return withMessage(result, request.Headers, request.Body)
}

func replyValue(reply *page.Reply) *value.Object {
	return withMessage(value.NewObject().Set("status", float64(reply.Status)), reply.Headers, reply.Body)
}

func withMessage(result *value.Object, headers http.Header, body []byte) *value.Object {
	result.Set("headers", textObject(flatHeaders(headers)))
	text, unreadable := httpbody.Text(body, headers.Get("Content-Type"))
	setBody(result, text, unreadable)
	return result
}
