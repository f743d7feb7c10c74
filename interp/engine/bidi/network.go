package bidi

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"unicode"

	"seq/interp/engine"
)

// bytesValue is how the protocol carries a text that may not be UTF-8.
type bytesValue struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

func (v bytesValue) bytes() []byte {
	if v.Type != "base64" {
		return []byte(v.Value)
	}
	data, _ := base64.StdEncoding.DecodeString(v.Value) // Firefox encoded it.
	return data
}

type header struct {
	Name  string     `json:"name"`
	Value bytesValue `json:"value"`
}

// networkEvent holds the few fields that are needed of the network's events, which are large and come often.
type networkEvent struct {
	Navigation, ErrorText string
	IsBlocked             bool
	RedirectCount         int
	Timestamp             float64
	Request               struct {
		Request, URL, Method, Destination, InitiatorType string
		BodySize                                         int
		Headers                                          json.RawMessage
	}
	Response struct {
		Status, BytesReceived int
		StatusText            string
		Headers               json.RawMessage
	}
}

func httpHeaders(raw json.RawMessage) http.Header {
	headers := http.Header{}
	for _, each := range decode[[]header](raw) {
		headers.Add(each.Name, string(each.Value.bytes()))
	}
	return headers
}

func headersOf(raw json.RawMessage) engine.Headers {
	return func() map[string]string {
		joined := map[string]string{}
		for name, texts := range httpHeaders(raw) {
			joined[strings.ToLower(name)] = strings.Join(texts, "\n")
		}
		return joined
	}
}

func (e *networkEvent) response() engine.Response {
	return engine.Response{Status: e.Response.Status, StatusText: e.Response.StatusText, Headers: headersOf(e.Response.Headers)}
}

func (e *networkEvent) isRedirect() bool {
	return e.Response.Status/100 == 3 && httpHeaders(e.Response.Headers).Get("Location") != ""
}

// kind names the request as engine.RequestBegan does.
func (e *networkEvent) kind() string {
	request := e.Request
	switch {
	case e.Navigation != "":
		return "document"
	case request.Method == http.MethodOptions && httpHeaders(request.Headers).Get("Access-Control-Request-Method") != "":
		return "preflight"
	case request.Destination == "" && request.InitiatorType == "xmlhttprequest":
		return "xhr"
	case request.Destination == "" && request.InitiatorType == "beacon":
		return "ping"
	}
	kinds := map[string]string{
		"": "fetch", "style": "stylesheet", "script": "script", "json": "script", "image": "image", "font": "font",
		"audio": "media", "video": "media", "manifest": "manifest",
	}
	if kind := kinds[request.Destination]; kind != "" {
		return kind
	}
	return "other"
}

func (f *frame) requestEvent(event *networkEvent) engine.RequestEvent {
	return engine.RequestEvent{ID: event.Request.Request, Source: f.tab, Clock: event.Timestamp / 1000}
}

func (f *frame) onRequest(event networkEvent) {
	t, request := f.tab, event.Request
	began := engine.RequestBegan{
		RequestEvent: f.requestEvent(&event), Frame: f.id, Navigation: event.Navigation,
		Method: request.Method, URL: request.URL, Type: event.kind(), Headers: headersOf(request.Headers), HasBody: request.BodySize > 0,
	}
	if began.Navigation == "" {
		t.browser.locked(func() { began.Navigation = f.navigation.document })
	}
	if began.Navigation == "" {
		began.Navigation = "first" // That of a blank document, which no navigation brought.
	}
	if redirect, ok := t.redirects[began.ID]; ok {
		began.Redirect = &redirect
		delete(t.redirects, began.ID)
	}
	if event.Navigation != "" {
		t.context.grant(engine.OriginOf(request.URL))
	}
	t.emit(began)
	if event.IsBlocked {
		go f.decide(event)
	}
}

func (f *frame) onResponse(event networkEvent) {
	t, status := f.tab, event.Response.Status
	if event.isRedirect() {
		t.redirects[event.Request.Request] = event.response()
		return
	}
	if event.Navigation != "" && status/100 == 2 && status != http.StatusNoContent && status != http.StatusResetContent {
		t.browser.locked(func() { f.navigation.isDownload = f.navigation.pending && f.navigation.id == event.Navigation })
	}
	t.emit(engine.RequestAnswered{RequestEvent: f.requestEvent(&event), Response: event.response()})
}

func (f *frame) onRequestEnded(event networkEvent) {
	if event.ErrorText == "" && event.isRedirect() {
		return
	}
	delete(f.tab.redirects, event.Request.Request)
	ended := engine.RequestEnded{RequestEvent: f.requestEvent(&event), Size: event.Response.BytesReceived}
	ended.Failure = failureOf(event.ErrorText)
	// No error page follows a document's request that the driver has failed.
	ended.Canceled = ended.Failure.Kind == engine.Aborted || event.Navigation != "" && event.ErrorText == "NS_ERROR_ABORT"
	f.tab.emit(ended)
	if ended.Canceled && event.Navigation != "" {
		f.endNavigation(event.Navigation)
	}
}

func (c *userContext) KeepBodies() { c.collect("request", "response") }

func (c *userContext) collect(kinds ...string) {
	added := c.set("network.addDataCollector", params{"dataTypes": kinds, "maxEncodedDataSize": 32 << 20})
	c.browser.locked(func() { c.collectors = append(c.collectors, added) })
}

func (t *tab) body(ctx context.Context, id, kind string) (engine.Body, error) {
	var reply struct{ Bytes bytesValue }
	err := t.browser.send("network.getData", params{"request": id, "dataType": kind}).Wait(ctx, &reply)
	// Bytes that happen to be UTF-8, as those of UTF-16 and of ISO-2022-JP can be, come as a text too.
	isText := reply.Bytes.Type == "string" && !strings.ContainsAny(reply.Bytes.Value, "\x00\x1b")
	garbled := strings.ContainsRune(reply.Bytes.Value, unicode.ReplacementChar)
	return engine.Body{Data: reply.Bytes.bytes(), IsText: isText, Garbled: garbled}, err
}

func (t *tab) RequestBody(ctx context.Context, id string) (engine.Body, error) {
	return t.body(ctx, id, "request")
}

func (t *tab) ResponseBody(ctx context.Context, id string, ended bool) (engine.Body, error) {
	if !ended {
		return engine.Body{}, unable("read a response that has not ended")
	}
	return t.body(ctx, id, "response")
}
