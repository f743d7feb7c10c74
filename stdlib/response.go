package stdlib

import (
	"cmp"
	"context"
	"strconv"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
)

// Response takes a response that the page received.
func (library) Response() interp.Tool {
	return interp.Tool{Name: "response", Doc: "Takes a response that the page received.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("response", "url"), Effect: schema.Looks, Asserts: true, Result: responseType,
		Doc: "Waits for the oldest matching response that no step has taken yet.", Example: `let saved = response "**/api/orders"`,
		Params: schema.Params{need("url", schema.Pattern, "A path, a glob or a regex for its address."), may("method", schema.String, "Only this HTTP method."), revealParam},
	}, Run: onTab(response)}}}
}

func response(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	pattern, err := addressPatternOf(ctx, call)
	if err != nil {
		return interp.Done(err)
	}
	patience, cancel := context.WithTimeout(ctx, call.Patience())
	defer cancel()
	x, err := tab.TakeResponse(patience, func(x page.Exchange) (bool, error) { return pattern.matches(x.Method, x.URL) })
	if fault.CodeOf(err) == fault.StepTimeout {
		err = fault.New(fault.WaitTimeout, "no response from %s came within %v", pattern.shown, call.Patience()).WithFound(lastRequests(tab, pattern)...).
			WithNext("A glob must match the whole address, its query too, and each response is taken once.")
	}
	if err != nil {
		return interp.Done(err)
	}
	body, err := x.Body(ctx)
	_, headers := x.Headers()
	answer := page.Fetched{Status: x.Status, StatusText: x.StatusText, URL: x.URL, Headers: headers}
	answer.Text, answer.Unreadable = body.Text, body.Unreadable
	return givesResponse(call, answer, x.Duration, err)
}

// lastRequests describes the latest requests that could have been meant.
func lastRequests(tab *page.Tab, pattern addressPattern) []string {
	var found []string
	for _, x := range tab.Exchanges() {
		if matches, _ := pattern.test(x.URL); matches || x.Type == "fetch" || x.Type == "xhr" || x.Type == "document" {
			outcome := cmp.Or(x.Failure, "no answer yet")
			if x.Status != 0 {
				outcome = strconv.Itoa(x.Status)
			}
			found = append(found, x.Method+" "+x.URL+" ("+outcome+")")
		}
	}
	return last(found, 6)
}

// ForgetResponses lets `response` pass over what has come so far.
func (library) ForgetResponses() interp.Tool {
	return interp.Tool{Name: "forgetResponses", Doc: "Lets `response` pass over what has come so far.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("forgetResponses"), Effect: schema.Looks,
		Doc:     "Counts every response that the page has received as taken, so that `response` waits for a new one.",
		Example: "forgetResponses\nclick button(\"Refresh\")\nlet fresh = response \"**/api/items\"",
	}, Run: onTab(func(_ context.Context, _ *interp.Call, tab *page.Tab) (interp.Answer, error) {
		tab.ForgetResponses()
		return interp.Done(nil)
	})}}}
}
