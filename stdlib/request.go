package stdlib

import (
	"context"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/browser"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/schema"
)

var responseType = schema.Record(
	field("ok", schema.Boolean, "Whether the status is 200 to 299."),
	field("status", schema.Number, ""),
	field("statusText", schema.String, ""),
	field("headers", schema.MapOf(schema.String), "With names in lower case."),
	field("body", schema.Any, "Parsed if it is JSON, else the text."),
	field("text", schema.String, "The body as it came."),
	field("url", schema.String, "The address that answered."),
	field("durationMs", schema.Number, ""),
)

// Request sends an HTTP request.
func (library) Request() interp.Tool {
	return interp.Tool{Name: "request", Doc: "Sends an HTTP request.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("request", "url"), Settles: true, Devharness: true, Result: responseType,
		Doc:     "Sends an HTTP request and follows redirects. An error status is a result, not a failure.",
		Example: `let reply = request "/api/orders", method: "POST", json: {item: "Lamp"}`,
		Params: schema.Params{
			holding(schema.URL, need("url", schema.String, "Where to send it.")),
			preset("method", schema.Enum("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"), "GET", "The HTTP method."),
			may("headers", schema.MapOf(schema.String), "Headers to send."),
			may("body", schema.String, "The body, as text."),
			ours(may("json", schema.Any, "The body, as JSON; sets the content type.")),
			preset("destination", schema.Enum("browser", "node"), "node", "Who sends it: the page, with its cookies, or seq itself, with none."),
			hidden(may("timeoutMs", schema.Number, "devharness's name for `timeout`.")),
			revealParam,
		},
	}, Run: request, OnlyReads: func(args *value.Object) bool {
		return args.String("method") == http.MethodGet || args.String("method") == http.MethodHead
	}}}}
}

func request(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	address, err := call.URL(ctx, "url")
	if err != nil {
		return interp.Done(err)
	}
	method := call.Args.String("method")
	body, headers, err := payloadOf(call.Args)
	if err != nil {
		return interp.Done(err)
	}
	if body != nil && (method == http.MethodGet || method == http.MethodHead) {
		if *body != "" {
			return interp.Done(fault.New(fault.BadArgs, "a %s request has no body", method).WithNext(`Add method: "POST", or another that takes one.`))
		}
		body = nil
	}
	send := sendFromHere
	if call.Args.String("destination") == "browser" {
		send = sendFromPage
	}
	began := time.Now()
	answer, err := send(ctx, call, outgoing{method, address, headers, body})
	return givesResponse(call, answer, time.Since(began), err)
}

type outgoing struct {
	method, address string
	headers         http.Header
	body            *string
}

// payloadOf reads `headers`, and `body` or `json`. The body is nil if neither is given.
func payloadOf(args *value.Object) (body *string, headers http.Header, err error) {
	headers = http.Header{}
	switch {
	case args.Has("json") && args.Has("body"):
		return nil, nil, fault.New(fault.BadArgs, "`json` and `body` both give the body; keep one")
	case args.Has("json"):
		body = new(string(value.JSON(args.Get("json"))))
		headers.Set("Content-Type", "application/json")
	case args.Has("body"):
		body = new(args.String("body"))
	}
	given, err := headersOf(args)
	for name, text := range given {
		headers.Set(name, text)
	}
	return body, headers, err
}

var headerName = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

func headersOf(args *value.Object) (map[string]string, error) {
	headers := map[string]string{}
	for name, v := range args.Object("headers").All() {
		if headers[name] = value.Text(v); !headerName.MatchString(name) {
			return nil, fault.New(fault.BadArgs, "%q cannot be the name of a header", name)
		} else if strings.ContainsAny(headers[name], "\r\n\x00") {
			return nil, fault.New(fault.BadArgs, "the header %s holds a line break", name)
		}
	}
	return headers, nil
}

func flatHeaders(headers http.Header) map[string]string {
	flat := map[string]string{}
	for name, texts := range headers {
		flat[strings.ToLower(name)] = strings.Join(texts, ", ")
	}
	return flat
}

func sendFromPage(ctx context.Context, call *interp.Call, out outgoing) (browser.Fetched, error) {
	tab, err := tabFor(ctx, call)
	if err != nil {
		return browser.Fetched{}, err
	}
	return tab.Fetch(ctx, out.method, out.address, flatHeaders(out.headers), out.body)
}

func sendFromHere(ctx context.Context, call *interp.Call, out outgoing) (browser.Fetched, error) {
	const most = 64 << 20
	reply, err := out.send(ctx, call)
	if err != nil {
		return browser.Fetched{}, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(io.LimitReader(reply.Body, most+1))
	if err != nil {
		return browser.Fetched{}, out.failure(ctx, err)
	}
	if len(text) > most {
		return browser.Fetched{}, fault.New(fault.Limit, "the answer from %s is over 64 MB", out.address).WithNext("Fetch it with `saveToDisk`.")
	}
	_, statusText, _ := strings.Cut(reply.Status, " ")
	return browser.Fetched{Status: reply.StatusCode, StatusText: statusText, URL: reply.Request.URL.String(), Headers: flatHeaders(reply.Header), Text: string(text)}, nil
}

func givesResponse(call *interp.Call, answer browser.Fetched, took time.Duration, err error) (interp.Answer, error) {
	text := bodyText(answer.Text)
	result := value.NewObject().Set("ok", answer.Status/100 == 2).Set("status", float64(answer.Status)).Set("statusText", answer.StatusText).
		Set("headers", textObject(answer.Headers)).Set("body", parsedBody(text)).Set("text", text).Set("url", answer.URL).Set("durationMs", interp.InMilliseconds(took))
	return givesRedacted(call, result, err, redactHeaders)
}

// bodyText decodes as a page's response.text() does.
func bodyText(body string) string {
	return strings.ToValidUTF8(strings.TrimPrefix(body, "\ufeff"), "\ufffd")
}

func parsedBody(text string) value.Value {
	if parsed, err := value.Parse([]byte(text)); err == nil {
		return parsed
	}
	return text
}

func textObject(texts map[string]string) *value.Object {
	object := value.NewObject()
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		object.Set(key, texts[key])
	}
	return object
}
