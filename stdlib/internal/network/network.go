// Package network holds the tools that send, watch and answer HTTP requests.
package network

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/pool"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

// Tools returns this package's tools.
func Tools() []interp.Tool {
	return []interp.Tool{
		networkTool(), requestTool(), responseTool(), forgetResponsesTool(), mockTool(), unmockTool(), downloadTool(), saveToDiskTool(),
	}
}

var exchangeFields = []schema.Field{
	tool.Field("id", schema.String, "For `network.get`."),
	tool.Field("method", schema.String, ""),
	tool.Field("url", schema.String, ""),
	tool.Field("resourceType", schema.String, "document, script, stylesheet, image, font, fetch, xhr and so on."),
	tool.Field("status", schema.Number, "0 until there is an answer."),
	tool.Field("failure", schema.String, "Why it failed, or empty."),
	tool.Field("durationMs", schema.Number, ""),
	tool.Field("size", schema.Number, "Bytes on the wire."),
}

var exchangesType = schema.ListOf(schema.Record(exchangeFields...))

var wholeExchangeType = schema.Record(append(slices.Clone(exchangeFields),
	tool.Field("requestHeaders", schema.MapOf(schema.String), "With names in lower case."),
	tool.Field("headers", schema.MapOf(schema.String), "Those of the response."),
	tool.Field("requestBody", schema.Any, "Parsed if it is JSON, else the text."),
	tool.Field("body", schema.Any, "The response's, parsed if it is JSON."),
	tool.Field("text", schema.String, "The response's body as it came."),
)...)

func networkTool() interp.Tool {
	const doc = "Reads a page's requests, and slows them. The log lasts across navigations."
	return interp.Tool{Name: "network", Doc: doc, Actions: []interp.Action{
		interp.NewAction(tool.OnTab(listExchanges), schema.Action{
			Name: "list", Effect: schema.Looks, Settles: true, Result: exchangesType,
			Doc:     "Gives the page's requests, oldest first.",
			Example: "let broken = network.list statusCode: \"5xx\"\nexpect len(broken) == 0",
		}),
		interp.NewAction(tool.OnTab(searchExchanges), schema.Action{
			Name: "search", Effect: schema.Looks, Settles: true, Result: exchangesType,
			Doc:     "Gives the requests whose address matches.",
			Example: `let saves = network.search pattern: "/api/orders", method: "POST"`,
		}),
		interp.NewAction(tool.OnTab(getExchange), schema.Action{
			Name: "get", Effect: schema.Looks, Result: wholeExchangeType,
			Doc:     "Gives one request with its headers, and with its bodies if asked.",
			Example: "let all = network.list\nlet first = network.get id: all[0].id, includeBody: true",
		}),
		interp.NewAction(tool.OnTab(listSockets), schema.Action{
			Name: "sockets", ChromiumOnly: true, Effect: schema.Looks, Settles: true,
			Doc:     "Gives the WebSockets that the page has opened.",
			Example: "let sockets = network.sockets",
			Result:  interp.ResultOf[[]page.Socket](),
		}),
		interp.NewAction(tool.OnTab(switchLog), schema.Action{
			Name: "disable", Effect: schema.Looks, Settles: true,
			Doc:     "Leaves the requests from now on out of `network.list` and `network.search`.",
			Example: "network.disable",
		}),
		interp.NewAction(tool.OnTab(switchLog), schema.Action{
			Name: "enable", Effect: schema.Looks, Settles: true,
			Doc:     "Ends `network.disable`.",
			Example: "network.enable",
		}),
		interp.NewAction(tool.OnTab(setConditions), schema.Action{
			Name:    "setConditions",
			Doc:     "Slows the browser's network, or cuts it off.",
			Example: `network.setConditions preset: "slow-3g"`,
		}),
	}}
}

// logSwitches holds the number of the last request at each `disable` and at the `enable` that followed it.
type logSwitches []int

func (s logSwitches) hide(x page.Exchange) bool {
	passed, _ := slices.BinarySearch(s, x.Number)
	return passed%2 == 1
}

// hideAllUpTo reports whether the log was disabled from its start until that request.
func (s logSwitches) hideAllUpTo(number int) bool {
	return len(s) > 0 && s[0] == 0 && (len(s) == 1 || s[1] >= number)
}

func switchLog(_ context.Context, call *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	switches := page.Noted[logSwitches](&tab.Notes)
	disabled := len(*switches)%2 == 1
	if disabled == (call.Action.Name == "enable") {
		*switches = append(*switches, tool.Last(append([]page.Exchange{{}}, tab.Network.Exchanges()...), 1)[0].Number)
	}
	return interp.Done(nil)
}

func exchangeID(x page.Exchange) string { return "request-" + strconv.Itoa(x.Number) }

func exchangeOf(x page.Exchange) *value.Object {
	return value.NewObject().Set("id", exchangeID(x)).Set("method", x.Method).Set("url", x.URL).Set("resourceType", x.Type).
		Set("status", float64(x.Status)).Set("failure", x.Failure).
		Set("durationMs", interp.InMilliseconds(x.Duration)).Set("size", float64(x.Size))
}

var (
	statusFilter  = regexp.MustCompile(`^(\d(\d\d|\dx|xx))?$`)
	resourceTypes = strings.Fields("document stylesheet image media font script texttrack xhr fetch prefetch " +
		"eventsource websocket manifest signedexchange ping cspviolationreport preflight other")
)

type listArgs struct {
	ResourceType string `doc:"Only this type, such as fetch or image."`
	Method       string `doc:"Only this HTTP method."`
	StatusCode   string `doc:"Only this status, such as 404, or this class, such as 5xx."`
	tool.Paging
}

func listExchanges(ctx context.Context, call *interp.Call, tab *page.Tab, args listArgs) (interp.Answer, error) {
	return searchExchanges(ctx, call, tab, searchArgs{listArgs: args})
}

type searchArgs struct {
	tool.Search
	listArgs
}

func searchExchanges(_ context.Context, call *interp.Call, tab *page.Tab, args searchArgs) (interp.Answer, error) {
	switches := page.Noted[logSwitches](&tab.Notes)
	kind, method, status := strings.ToLower(args.ResourceType), strings.ToUpper(args.Method), strings.ToLower(args.StatusCode)
	// A misspelt filter would find nothing, and so pass for a page that sent nothing.
	if !statusFilter.MatchString(status) {
		return interp.Done(fault.New(fault.BadArgs, "`statusCode` must look like 404 or 4xx, not %q", status))
	}
	if kind != "" && !slices.Contains(resourceTypes, kind) {
		return interp.Done(fault.New(fault.BadArgs, "there is no resource type %q%s", kind, diag.DidYouMean(kind, resourceTypes)))
	}
	pattern, err := tool.Regex(args.Pattern, args.Flags)
	if err != nil {
		return interp.Done(err)
	}
	var found []*value.Object
	for _, x := range tab.Network.Exchanges() {
		hasStatus := strings.HasPrefix(strconv.Itoa(x.Status), strings.TrimRight(status, "x"))
		if switches.hide(x) || kind != "" && x.Type != kind || method != "" && x.Method != method || !hasStatus {
			continue
		}
		matches, err := pattern.Matches(x.URL)
		if err != nil {
			return interp.Done(err)
		}
		if matches {
			found = append(found, exchangeOf(x))
		}
	}
	if dropped := tab.Dropped().Exchanges; dropped > 0 && !switches.hideAllUpTo(dropped) {
		return interp.Done(tool.IncompleteLog(dropped, "requests").
			WithNext("Take the ones that matter with `response`, or leave the early ones out with `network.disable` and `network.enable`."))
	}
	if worker := tab.Context().UnseenWorker(); worker != "" {
		return interp.Done(fault.New(fault.ToolFailed, "Firefox hides a %s worker's requests, so the list would not be whole", worker).
			WithNext("Take the page's own with `response`, or run this sequence in Chromium only."))
	}
	return interp.Gives(tool.Paged(call, found, args.Paging), nil)
}

type getArgs struct {
	ID          string `is:"required" doc:"Its id, from this run."`
	IncludeBody bool   `doc:"Fetch the bodies."`
	tool.Reveal
}

func getExchange(ctx context.Context, _ *interp.Call, tab *page.Tab, args getArgs) (_ interp.Answer, err error) {
	all := tab.Network.Exchanges()
	i := slices.IndexFunc(all, func(x page.Exchange) bool { return exchangeID(x) == args.ID })
	if i < 0 {
		return interp.Done(fault.New(fault.NotFound, "the log has no request %q", args.ID).
			WithNext("Take an `id` from `network.list` in the same run."))
	}
	x := all[i]
	sent, received := x.Headers()
	result := exchangeOf(x).Set("requestHeaders", textObject(sent)).Set("headers", textObject(received))
	if args.IncludeBody {
		posted, unposted := x.Posted(ctx)
		body, unread := x.Body(ctx)
		if posted.Unreadable == nil {
			result.Set("requestBody", parsedBody(posted.Text))
		} else {
			result.SetUnreadable("requestBody", fault.New(fault.RequestFailed, "the request's body cannot be read: %w", posted.Unreadable))
		}
		setBody(result, bodyText(body.Text), body.Unreadable)
		err = cmp.Or(unposted, unread)
	}
	return tool.GivesRedacted(args.Reveal, result, err, tool.RedactHeaders)
}

func listSockets(_ context.Context, _ *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	if dropped := tab.Dropped().Sockets; dropped > 0 {
		return interp.Done(tool.IncompleteLog(dropped, "sockets"))
	}
	return interp.Gives(tab.Sockets.List(), tab.Err())
}

type conditionsArgs struct {
	Preset pool.NetworkPreset `is:"chromium required" doc:"[online] ends the others."`
}

func setConditions(ctx context.Context, _ *interp.Call, tab *page.Tab, args conditionsArgs) (interp.Answer, error) {
	next := tab.Context().Emulation()
	next.Network = args.Preset.Conditions()
	return interp.Done(tab.Context().Emulate(ctx, next))
}
