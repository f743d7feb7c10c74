package network

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/httpbody"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

var responseType = schema.Record(
	tool.Field("ok", schema.Boolean, "Whether the status is 200 to 299."),
	tool.Field("status", schema.Number, ""),
	tool.Field("statusText", schema.String, ""),
	tool.Field("headers", schema.MapOf(schema.String), "With names in lower case."),
	tool.Field("body", schema.Any, "Parsed if it is JSON, else the text."),
	tool.Field("text", schema.String, "The body, decompressed and decoded. Reading this or `body` fails if it is not text."),
	tool.Field("url", schema.String, "The address that answered."),
	tool.Field("durationMs", schema.Number, ""),
)

func requestTool() interp.Tool {
	action := interp.NewAction(request, schema.Action{
		Verbs: tool.Verb("request", "url"), Settles: true, Result: responseType,
		Doc:     "Sends an HTTP request and follows redirects. A status of 400 or more fails the step, unless its result is kept.",
		Example: `let reply = request "/api/orders", method: "POST", json: {item: "Lamp"}`,
	})
	action.OnlyReads = func(given *value.Object) bool {
		args, _ := interp.Decode[requestArgs](given) // The step reports a mistake in them.
		return args.Method == http.MethodGet || args.Method == http.MethodHead
	}
	return interp.Tool{Name: "request", Doc: "Sends an HTTP request.", Actions: []interp.Action{action}}
}

type requestArgs struct {
	URL    string `is:"required url" doc:"Where to send it."`
	Method string `enum:"GET POST PUT PATCH DELETE HEAD OPTIONS" default:"GET" doc:"The HTTP method."`

	Headers map[string]string `doc:"Headers to send. They follow no redirect to another origin."`
	Body    *string           `doc:"The body, as text."`
	JSON    *value.Value      `doc:"The body, as JSON; sets the content type."`
	Form    form              `doc:"The body, as the fields of a URL-encoded form."`

	Multipart multipartForm `doc:"The body, as a multipart form. A file is {file: PATH} or {name, text}, with an optional contentType."`

	Auth            *credentials `doc:"For basic authentication."`
	FollowRedirects *bool        `doc:"With false, a redirect is the answer."`
	Status          tool.Status  `doc:"The status that it must have: a number, a list or \"any\"."`

	Destination string `enum:"browser node" default:"node" doc:"Who sends it: the page, with its cookies, or seq itself."`

	Cookies string `doc:"Whose cookies seq sends and updates: [browser] for the page's, or any other name for a jar of the run."`
	tool.Reveal
}

type credentials struct {
	User     string `is:"required"`
	Password string `is:"required"`
}

func request(ctx context.Context, call *interp.Call, args requestArgs) (interp.Answer, error) {
	out, err := outgoingOf(ctx, call, args)
	if err != nil {
		return interp.Done(err)
	}
	send := sendFromHere
	if args.Destination == "browser" {
		send = sendFromPage
	}
	began := time.Now()
	answer, err := send(ctx, call, out)
	if err == nil {
		err = checkRequestStatus(call, out, answer, args.Status)
	}
	return givesResponse(args.Reveal, answer, time.Since(began), err)
}

func outgoingOf(ctx context.Context, call *interp.Call, args requestArgs) (out outgoing, err error) {
	if args.Cookies != "" && args.Destination == "browser" {
		return out, fault.New(fault.BadArgs, "a page sends its own cookies").WithNext("Leave out `destination` or `cookies`.")
	}
	out.method, out.cookies = args.Method, args.Cookies
	out.stopsAtRedirect = args.FollowRedirects != nil && !*args.FollowRedirects
	out.address, err = call.Address(ctx, args.URL)
	if err != nil {
		return out, err
	}
	out.body, out.headers, err = requestBody(call, args)
	if err != nil {
		return out, err
	}
	if out.method == http.MethodGet || out.method == http.MethodHead {
		if len(out.body) > 0 {
			return out, fault.New(fault.BadArgs, "a %s request has no body", out.method).
				WithNext(`Add method: "POST", or another that takes one.`)
		}
		out.body = nil
	}
	if auth := args.Auth; auth != nil {
		if out.headers.Get("Authorization") != "" {
			return out, fault.New(fault.BadArgs, "`auth` and `headers` both give the Authorization header; keep one")
		}
		header := basicAuth(auth.User, auth.Password)
		call.KeepPassword(auth.Password)
		call.KeepPassword(strings.TrimPrefix(header, "Basic "))
		out.headers.Set("Authorization", header)
	}
	return out, nil
}

// checkRequestStatus applies `status` and the guard, and adds to a failure what the server said.
func checkRequestStatus(call *interp.Call, out outgoing, answer page.Fetched, meant tool.Status) error {
	level := call.Settings().Guards.RequestStatus
	if call.ResultKept() {
		level = interp.Off
	}
	err := call.CheckStatus(level, fault.RequestFailed, out.String(), answer.Status, meant.Value)
	failure, failed := errors.AsType[*fault.Error](err)
	if !failed {
		return err
	}
	origin := interp.OriginOf(answer.URL)
	if origin != interp.OriginOf(out.address) {
		failure.Found = append(failure.Found, "it was redirected to "+origin+", which got none of its headers")
	}
	if text := value.Collapse(call.Mask(answer.Text)); text != "" {
		failure.Found = append(failure.Found, diag.Clip(text, 300))
	}
	if answer.Status == http.StatusUnauthorized {
		failure.Next = fmt.Sprintf("Give the step `auth: {user, password}`, or set auth or headers under [origins.%q] in seq.toml. "+
			"If that status is meant, say so with `status: 401`.", origin)
	}
	return failure
}

func flatHeaders(headers http.Header) map[string]string {
	flat := map[string]string{}
	for name, texts := range headers {
		flat[strings.ToLower(name)] = strings.Join(texts, ", ")
	}
	return flat
}

func sendFromPage(ctx context.Context, call *interp.Call, out outgoing) (page.Fetched, error) {
	if out.stopsAtRedirect {
		return page.Fetched{}, fault.New(fault.BadArgs, "a page cannot read a redirect").
			WithNext("Leave out `destination` or `followRedirects`.")
	}
	tab, err := tool.TabFor(ctx, call)
	if err != nil {
		return page.Fetched{}, err
	}
	headers := out.headers.Clone()
	out.describeBody(headers)
	answer, body, err := tab.Network.Fetch(ctx, out.method, out.address, flatHeaders(headers), out.body)
	answer.Text, answer.Unreadable = httpbody.Text(body, answer.Headers["content-type"])
	return answer, err
}

// Post sends a request from seq itself, for another tool.
func Post(ctx context.Context, call *interp.Call, address string, headers http.Header, body []byte) (page.Fetched, error) {
	return sendFromHere(ctx, call, outgoing{method: http.MethodPost, address: address, headers: headers, body: body})
}

func sendFromHere(ctx context.Context, call *interp.Call, out outgoing) (page.Fetched, error) {
	reply, err := out.send(ctx, call)
	if err != nil {
		return page.Fetched{}, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(io.LimitReader(reply.Body, value.MaxText+1))
	if err != nil {
		return page.Fetched{}, out.failure(ctx, fmt.Errorf("its body cannot be read: %w", err))
	}
	if len(body) > value.MaxText {
		return page.Fetched{}, fault.New(fault.Limit, "the answer to %s is over %d MiB", out, value.MaxText>>20).
			WithNext("Fetch it with `saveToDisk`.")
	}
	answer := page.Fetched{Status: reply.StatusCode, URL: reply.Request.URL.String(), Headers: flatHeaders(reply.Header)}
	_, answer.StatusText, _ = strings.Cut(reply.Status, " ")
	answer.Text, answer.Unreadable = httpbody.Text(body, reply.Header.Get("Content-Type"))
	return answer, nil
}

func givesResponse(reveal tool.Reveal, answer page.Fetched, took time.Duration, err error) (interp.Answer, error) {
	result := value.NewObject().
		Set("ok", answer.Status/100 == 2).
		Set("status", float64(answer.Status)).
		Set("statusText", answer.StatusText).
		Set("headers", textObject(answer.Headers))
	setBody(result, bodyText(answer.Text), answer.Unreadable)
	result.Set("url", answer.URL).Set("durationMs", interp.InMilliseconds(took))
	return tool.GivesRedacted(reveal, result, err, tool.RedactHeaders)
}

// setBody gives a result its `body` and `text` or, for a body that is no text, makes it a failure to read them.
func setBody(result *value.Object, text string, unreadable error) {
	if unreadable == nil {
		result.Set("body", parsedBody(text)).Set("text", text)
		return
	}
	failure := fault.New(fault.RequestFailed, "the body cannot be read: %w", unreadable).
		WithNext("Check its status and headers, or fetch it with `saveToDisk`. If it is text, the server must name its charset.")
	result.SetUnreadable("body", failure).SetUnreadable("text", failure)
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
