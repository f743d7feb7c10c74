package network

import (
	"cmp"
	"context"
	"strconv"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func responseTool() interp.Tool {
	return interp.Tool{Name: "response", Doc: "Takes a response that the page received.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(response), schema.Action{
			Verbs: tool.Verb("response", "url"), Effect: schema.Looks, Asserts: true, Result: responseType,
			Doc:     "Waits for the oldest matching response that no step has taken yet.",
			Example: `let saved = response "**/api/orders"`,
		}),
	}}
}

type responseArgs struct {
	URL    pattern `is:"required" doc:"A path, a glob or a regex for its address."`
	Method string  `doc:"Only this HTTP method."`
	tool.Reveal
}

func response(ctx context.Context, call *interp.Call, tab *page.Tab, args responseArgs) (interp.Answer, error) {
	pattern, err := addressPatternOf(ctx, call, args.URL, args.Method)
	if err != nil {
		return interp.Done(err)
	}
	timeout, cancel := context.WithTimeout(ctx, call.TargetTimeout())
	defer cancel()
	x, err := tab.Network.TakeResponse(timeout, func(x page.Exchange) (bool, error) { return pattern.matches(x.Method, x.URL) })
	if fault.CodeOf(err) == fault.StepTimeout {
		err = fault.New(fault.WaitTimeout, "no response from %s came within %v", pattern.shown, call.TargetTimeout()).
			WithFound(lastRequests(tab, pattern)...).
			WithNext("A glob must match the whole address, its query too, and each response is taken once.")
	}
	if err != nil {
		return interp.Done(err)
	}
	body, err := x.Body(ctx)
	_, headers := x.Headers()
	answer := page.Fetched{Status: x.Status, StatusText: x.StatusText, URL: x.URL, Headers: headers}
	answer.Text, answer.Unreadable = body.Text, body.Unreadable
	return givesResponse(args.Reveal, answer, x.Duration, err)
}

// lastRequests describes the latest requests that could have been meant.
func lastRequests(tab *page.Tab, pattern addressPattern) []string {
	var found []string
	for _, x := range tab.Network.Exchanges() {
		if matches, _ := pattern.test(x.URL); matches || x.Type == "fetch" || x.Type == "xhr" || x.Type == "document" {
			outcome := cmp.Or(x.Failure, "no answer yet")
			if x.Status != 0 {
				outcome = strconv.Itoa(x.Status)
			}
			found = append(found, x.Method+" "+x.URL+" ("+outcome+")")
		}
	}
	return tool.Last(found, 6)
}

func forgetResponsesTool() interp.Tool {
	return interp.Tool{Name: "forgetResponses", Doc: "Lets `response` pass over what has come so far.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(forgetResponses), schema.Action{
			Verbs: tool.Verb("forgetResponses"), Effect: schema.Looks,
			Doc:     "Counts every response that the page has received as taken, so that `response` waits for a new one.",
			Example: "forgetResponses\nclick button(\"Refresh\")\nlet fresh = response \"**/api/items\"",
		}),
	}}
}

func forgetResponses(_ context.Context, _ *interp.Call, tab *page.Tab, _ struct{}) (interp.Answer, error) {
	tab.Network.ForgetResponses()
	return interp.Done(nil)
}
