package stdlib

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
)

var exchangeFields = []schema.Field{
	field("id", schema.String, "For `network.get`."),
	field("method", schema.String, ""),
	field("url", schema.String, ""),
	field("resourceType", schema.String, "document, script, stylesheet, image, font, fetch, xhr and so on."),
	field("status", schema.Number, "0 until there is an answer."),
	field("failure", schema.String, "Why it failed, or empty."),
	field("durationMs", schema.Number, ""),
	field("size", schema.Number, "Bytes on the wire."),
}

var networkPresets = schema.Enum("offline", "slow-3g", "fast-3g", "fast-4g", "online")

// Network reads a page's requests, and slows them.
func (library) Network() interp.Tool {
	exchanges := schema.ListOf(schema.Record(exchangeFields...))
	filters := schema.Params{
		may("resourceType", schema.String, "Only this type, such as fetch or image."),
		may("method", schema.String, "Only this HTTP method."),
		may("statusCode", schema.String, "Only this status, such as 404, or this class, such as 5xx."),
		may("limit", schema.Number, "The most to give."),
		may("offset", schema.Number, "How many to pass over first."),
	}
	return interp.Tool{Name: "network", Doc: "Reads a page's requests, and slows them. The log lasts across navigations.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "list", Effect: schema.Looks, Settles: true, Result: exchanges, Params: filters,
			Doc: "Gives the page's requests, oldest first.", Example: "let broken = network.list statusCode: \"5xx\"\nexpect len(broken) == 0",
		}, Run: onTab(listExchanges)},
		{Action: schema.Action{
			Name: "search", Effect: schema.Looks, Settles: true, Result: exchanges,
			Doc: "Gives the requests whose address matches.", Example: `let saves = network.search pattern: "/api/orders", method: "POST"`,
			Params: append(schema.Params{holding(schema.RegexSource, need("pattern", schema.String, "A regex.")), may("flags", schema.String, "The regex's flags.")}, filters...),
		}, Run: onTab(listExchanges)},
		{Action: schema.Action{
			Name: "get", Effect: schema.Looks,
			Doc: "Gives one request with its headers, and with its bodies if asked.", Example: "let all = network.list\nlet first = network.get id: all[0].id, includeBody: true",
			Params: schema.Params{need("id", schema.String, "Its id, from this run."), may("includeBody", schema.Boolean, "Fetch the bodies."), revealParam},
			Result: schema.Record(append(slices.Clone(exchangeFields),
				field("requestHeaders", schema.MapOf(schema.String), "With names in lower case."),
				field("headers", schema.MapOf(schema.String), "Those of the response."),
				field("requestBody", schema.Any, "Parsed if it is JSON, else the text."),
				field("body", schema.Any, "The response's, parsed if it is JSON."),
				field("text", schema.String, "The response's body as it came."),
			)...),
		}, Run: onTab(getExchange)},
		{Action: schema.Action{
			Name: "sockets", Effect: schema.Looks, Settles: true,
			Doc: "Gives the WebSockets that the page has opened.", Example: `let sockets = network.sockets`,
			Result: schema.ListOf(schema.Record(
				field("url", schema.String, ""), field("open", schema.Boolean, ""), field("sent", schema.Number, "Messages."),
				field("received", schema.Number, "Messages."), field("failure", schema.String, "Why it broke, or empty."),
			)),
		}, Run: onTab(listSockets)},
		{Action: schema.Action{
			Name: "disable", Effect: schema.Looks, Settles: true,
			Doc: "Leaves the requests from now on out of `network.list` and `network.search`.", Example: `network.disable`,
		}, Run: onTab(switchLog)},
		{Action: schema.Action{
			Name: "enable", Effect: schema.Looks, Settles: true,
			Doc: "Ends `network.disable`.", Example: `network.enable`,
		}, Run: onTab(switchLog)},
		{Action: schema.Action{
			Name: "setConditions",
			Doc:  "Slows the browser's network, or cuts it off.", Example: `network.setConditions preset: "slow-3g"`,
			Params: schema.Params{need("preset", networkPresets, "`online` ends the others.")},
		}, Run: onTab(setConditions)},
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

// incompleteLog is the failure of a step that would give a list with entries missing.
func incompleteLog(dropped int, entries string) *fault.Error {
	return fault.New(fault.Limit, "the tab's log had no room for its first %d %s, so the list would not be whole", dropped, entries).
		WithNext("Split the sequence, or go on in a new tab.")
}

func switchLog(_ context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	switches := page.Noted[logSwitches](&tab.Notes)
	if disabled := len(*switches)%2 == 1; disabled == (call.Action.Name == "enable") {
		*switches = append(*switches, last(append([]page.Exchange{{}}, tab.Exchanges()...), 1)[0].Number)
	}
	return interp.Done(nil)
}

func exchangeID(x page.Exchange) string { return "request-" + strconv.Itoa(x.Number) }

func exchangeOf(x page.Exchange) *value.Object {
	return value.NewObject().Set("id", exchangeID(x)).Set("method", x.Method).Set("url", x.URL).Set("resourceType", x.Type).
		Set("status", float64(x.Status)).Set("failure", x.Failure).Set("durationMs", interp.InMilliseconds(x.Duration)).Set("size", float64(x.Size))
}

var (
	statusFilter  = regexp.MustCompile(`^(\d(\d\d|\dx|xx))?$`)
	resourceTypes = strings.Fields("document stylesheet image media font script texttrack xhr fetch prefetch eventsource websocket manifest signedexchange ping cspviolationreport preflight other")
)

func listExchanges(_ context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	args, switches := call.Args, page.Noted[logSwitches](&tab.Notes)
	kind, method, status := strings.ToLower(args.String("resourceType")), strings.ToUpper(args.String("method")), strings.ToLower(args.String("statusCode"))
	// A misspelt filter would find nothing, and so pass for a page that sent nothing.
	if !statusFilter.MatchString(status) {
		return interp.Done(fault.New(fault.BadArgs, "`statusCode` must look like 404 or 4xx, not %q", status))
	}
	if kind != "" && !slices.Contains(resourceTypes, kind) {
		return interp.Done(fault.New(fault.BadArgs, "there is no resource type %q%s", kind, diag.DidYouMean(kind, resourceTypes)))
	}
	pattern, err := regexOf(args.String("pattern"), args.String("flags"))
	if err != nil {
		return interp.Done(err)
	}
	var found []*value.Object
	for _, x := range tab.Exchanges() {
		if switches.hide(x) || kind != "" && x.Type != kind || method != "" && x.Method != method || !strings.HasPrefix(strconv.Itoa(x.Status), strings.TrimRight(status, "x")) {
			continue
		}
		if matches, err := pattern.Matches(x.URL); err != nil {
			return interp.Done(err)
		} else if matches {
			found = append(found, exchangeOf(x))
		}
	}
	if dropped := tab.Dropped().Exchanges; dropped > 0 && !switches.hideAllUpTo(dropped) {
		return interp.Done(incompleteLog(dropped, "requests").
			WithNext("Take the ones that matter with `response`, or leave the early ones out with `network.disable` and `network.enable`."))
	}
	return interp.Gives(paged(call, found), nil)
}

func getExchange(ctx context.Context, call *interp.Call, tab *page.Tab) (_ interp.Answer, err error) {
	all := tab.Exchanges()
	i := slices.IndexFunc(all, func(x page.Exchange) bool { return exchangeID(x) == call.Args.String("id") })
	if i < 0 {
		return interp.Done(fault.New(fault.NotFound, "the log has no request %q", call.Args.String("id")).WithNext("Take an `id` from `network.list` in the same run."))
	}
	x := all[i]
	sent, received := x.Headers()
	result := exchangeOf(x).Set("requestHeaders", textObject(sent)).Set("headers", textObject(received))
	if call.Args.Bool("includeBody") {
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
	return givesRedacted(call, result, err, redactHeaders)
}

func listSockets(_ context.Context, _ *interp.Call, tab *page.Tab) (interp.Answer, error) {
	if dropped := tab.Dropped().Sockets; dropped > 0 {
		return interp.Done(incompleteLog(dropped, "sockets"))
	}
	return interp.Gives(tab.Sockets(), tab.Err())
}

func setConditions(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	next := tab.Context().Emulation()
	next.Network = pool.ConditionsOf(call.Args.String("preset"))
	return interp.Done(tab.Context().Emulate(ctx, next))
}
