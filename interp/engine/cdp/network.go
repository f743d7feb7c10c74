package cdp

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// source is a session that tells of requests: a renderer's or a worker's.
type source struct {
	*wire.Session
	// tabs gives those that get its events.
	tabs    func() []*tab
	residue *residue
	// workerKind is empty for a renderer.
	workerKind string
	// sockets holds those that have not closed. Only the read loop uses it.
	sockets map[string]bool
}

func (s *source) emit(event engine.Event) {
	for _, t := range s.tabs() {
		t.emit(event)
	}
}

// durableNetwork is Network.enable with bodies kept past a navigation, which lib/proto lacks.
// Network.configureDurableMessages would turn off the renderer's store, which alone has the bodies that a service worker makes.
type durableNetwork struct {
	proto.NetworkEnable
	Durable bool `json:"enableDurableMessages"`
}

func networkEnable(keepsBodies bool) proto.Request {
	if !keepsBodies {
		return proto.NetworkEnable{}
	}
	return durableNetwork{proto.NetworkEnable{MaxTotalBufferSize: new(100 << 20), MaxResourceBufferSize: new(32 << 20)}, true}
}

func (c *browserContext) KeepBodies() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keepsBodies = true
}

// networkEvent holds the few fields that are needed of each of the Network domain's events, which are large and come often.
type networkEvent struct {
	RequestID, LoaderID, Type string
	FrameID                   engine.FrameID
	Timestamp                 float64
	Request                   struct {
		URL, Method     string
		PostDataEntries postData
		HasPostData     bool
		Headers         json.RawMessage
	}
	Response, RedirectResponse *responseHead
	Headers                    json.RawMessage
	EncodedDataLength          float64
	ErrorText, BlockedReason   string
	Canceled                   bool
	StatusCode                 int
	CorsErrorStatus            struct{ CorsError string }
}

type responseHead struct {
	Status     int
	StatusText string
	Headers    json.RawMessage
}

func (h *responseHead) response() *engine.Response {
	if h == nil {
		return nil
	}
	return &engine.Response{Status: h.Status, StatusText: h.StatusText, Headers: headersOf(h.Headers)}
}

func headersOf(raw json.RawMessage) engine.Headers {
	return func() map[string]string {
		var headers map[string]string
		_ = json.Unmarshal(raw, &headers) // An event may have none.
		for name, text := range headers {
			headers[name] = strings.ReplaceAll(text, "\n", ", ")
		}
		return headers
	}
}

type postData []struct{ Bytes []byte }

// isWhole reports false if a part is a file or a blob, which comes without its bytes.
func (p postData) isWhole() bool {
	return !slices.ContainsFunc(p, func(entry struct{ Bytes []byte }) bool { return entry.Bytes == nil })
}

func (p postData) bytes() (joined []byte) {
	for _, entry := range p {
		joined = append(joined, entry.Bytes...)
	}
	return joined
}

func (s *source) watchNetwork(keepsBodies bool) {
	on := func(method string, convert func(engine.RequestEvent, networkEvent) engine.Event) {
		wire.OnRaw(s.Session, method, func(event networkEvent) {
			s.emit(convert(engine.RequestEvent{ID: event.RequestID, Source: s, Clock: event.Timestamp}, event))
		})
	}
	on("Network.requestWillBeSent", s.requestBegan)
	on("Network.responseReceived", func(request engine.RequestEvent, event networkEvent) engine.Event {
		s.residue.noteAnswer(event)
		return engine.RequestAnswered{RequestEvent: request, Response: *cmp.Or(event.Response, &responseHead{}).response()}
	})
	on("Network.loadingFinished", func(request engine.RequestEvent, event networkEvent) engine.Event {
		s.residue.noteAnswer(event)
		return engine.RequestEnded{RequestEvent: request, Size: int(event.EncodedDataLength)}
	})
	on("Network.loadingFailed", func(request engine.RequestEvent, event networkEvent) engine.Event {
		// A request that is kept alive is called cancelled when its page goes.
		if !event.Canceled {
			s.residue.noteAnswer(event)
		}
		failure := failureOf(event.ErrorText)
		failure.Detail = strings.TrimSpace(event.BlockedReason + " " + event.CorsErrorStatus.CorsError)
		return engine.RequestEnded{RequestEvent: request, Failure: failure, Canceled: event.Canceled}
	})
	// This comes even if the page has gone, and has the headers that pages are not shown.
	wire.OnRaw(s.Session, "Network.responseReceivedExtraInfo", func(event networkEvent) {
		event.Response = &responseHead{Status: event.StatusCode, Headers: event.Headers}
		s.residue.noteAnswer(event)
	})
	if keepsBodies {
		on("Network.requestWillBeSentExtraInfo", func(request engine.RequestEvent, event networkEvent) engine.Event {
			return engine.WireHeaders{ID: request.ID, Headers: headersOf(event.Headers)}
		})
		on("Network.responseReceivedExtraInfo", func(request engine.RequestEvent, event networkEvent) engine.Event {
			return engine.WireHeaders{ID: request.ID, Received: true, Headers: headersOf(event.Headers)}
		})
	}
	s.watchSockets()
}

func (s *source) requestBegan(request engine.RequestEvent, event networkEvent) engine.Event {
	s.residue.noteRequest(event)
	sent := event.Request
	began := engine.RequestBegan{
		RequestEvent: request, Frame: event.FrameID, Method: sent.Method, URL: sent.URL, Type: strings.ToLower(event.Type),
		Headers: headersOf(sent.Headers), Redirect: event.RedirectResponse.response(), HasBody: sent.HasPostData,
		ByServiceWorker: s.workerKind == serviceWorker,
	}
	// A worker's own script has no loader either, and its end is told only to the worker's session.
	if s.workerKind == "" {
		began.Navigation = event.LoaderID
	}
	if sent.PostDataEntries.isWhole() {
		began.Body = sent.PostDataEntries.bytes()
	}
	return began
}

func (s *source) watchSockets() {
	s.sockets = map[string]bool{}
	for method, change := range map[string]engine.SocketChange{
		"Network.webSocketCreated":                   engine.SocketCreated,
		"Network.webSocketHandshakeResponseReceived": engine.SocketOpened,
		"Network.webSocketFrameSent":                 engine.SocketSent,
		"Network.webSocketFrameReceived":             engine.SocketReceived,
		"Network.webSocketFrameError":                engine.SocketFailed,
		"Network.webSocketClosed":                    engine.SocketClosed,
	} {
		wire.OnRaw(s.Session, method, func(event struct{ RequestID, URL, ErrorMessage string }) {
			s.residue.noteAddress(event.URL)
			s.sockets[event.RequestID] = true
			if change == engine.SocketClosed {
				delete(s.sockets, event.RequestID)
			}
			s.emit(engine.SocketChanged{ID: event.RequestID, Change: change, Text: cmp.Or(event.URL, event.ErrorMessage)})
		})
	}
	wire.On(s.Session, func(proto.RuntimeExecutionContextsCleared) { s.closeSockets() })
	wire.On(s.Session, func(proto.InspectorTargetCrashed) { s.closeSockets() })
}

// closeSockets speaks for a document, a renderer or a worker that has gone, which says nothing of its sockets.
func (s *source) closeSockets() {
	for id := range s.sockets {
		s.emit(engine.SocketChanged{ID: id, Change: engine.SocketClosed})
	}
	clear(s.sockets)
}

func (s *source) RequestBody(ctx context.Context, id string) (engine.Body, error) {
	var reply struct {
		PostData      string
		Base64Encoded bool
	}
	if err := s.Call(ctx, proto.NetworkGetRequestPostData{RequestID: proto.NetworkRequestID(id)}, &reply); err != nil {
		return engine.Body{}, err
	}
	return bodyOf(reply.PostData, reply.Base64Encoded)
}

func (s *source) ResponseBody(ctx context.Context, id string, ended bool) (engine.Body, error) {
	if !ended {
		var sofar proto.NetworkStreamResourceContentResult
		err := s.Call(ctx, proto.NetworkStreamResourceContent{RequestID: proto.NetworkRequestID(id)}, &sofar)
		return engine.Body{Data: sofar.BufferedData}, err
	}
	var reply proto.NetworkGetResponseBodyResult
	if err := s.Call(ctx, proto.NetworkGetResponseBody{RequestID: proto.NetworkRequestID(id)}, &reply); err != nil {
		return engine.Body{}, err
	}
	return bodyOf(reply.Body, reply.Base64Encoded)
}

// bodyOf decodes what the browser gives: bytes as base64, or else a text. That is one which it has decoded,
// or bytes that happen to be UTF-8, as those of UTF-16 and of ISO-2022-JP can be.
func bodyOf(content string, isBase64 bool) (engine.Body, error) {
	if !isBase64 {
		return engine.Body{Data: []byte(content), IsText: !strings.ContainsAny(content, "\x00\x1b")}, nil
	}
	data, err := base64.StdEncoding.DecodeString(content)
	return engine.Body{Data: data}, err
}
