package stdlib

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/schema"
)

const cruxEndpoint = "https://chromeuxreport.googleapis.com/v1/records:queryRecord"

// cruxMetrics gives the Chrome UX Report's names for ours.
var cruxMetrics = [][2]string{
	{"lcp", "largest_contentful_paint"}, {"cls", "cumulative_layout_shift"}, {"inp", "interaction_to_next_paint"},
	{"fcp", "first_contentful_paint"}, {"ttfb", "experimental_time_to_first_byte"},
}

func fieldDataAction() interp.Action {
	fields := []schema.Field{field("found", schema.Boolean, "False if too few people visit it.")}
	for _, metric := range cruxMetrics {
		fields = append(fields, field(metric[0], measure, "The 75th percentile, or null."))
	}
	return interp.Action{Action: schema.Action{
		Name: "fieldData", Effect: schema.Looks, OneOf: [][]string{{"url"}, {"origin"}}, Result: schema.Record(fields...),
		Doc:     "Gives the vitals that real visitors had, from the Chrome UX Report. It sends the address to Google, and needs your key in SEQ_CRUX_KEY.",
		Example: "let real = performance.fieldData origin: \"https://example.com\"\nlog real.lcp",
		Params: schema.Params{
			may("url", schema.String, "A public page."),
			may("origin", schema.String, "Or a whole public site."),
			may("formFactor", schema.Enum("phone", "tablet", "desktop"), "Only visits from this kind of device."),
		},
	}, Run: fieldData}
}

type cruxReply struct {
	Error  struct{ Message, Status string }
	Record struct {
		// A layout shift comes as a string, and the times as numbers.
		Metrics map[string]struct{ Percentiles struct{ P75 json.Number } }
	}
}

func fieldData(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	key := os.Getenv("SEQ_CRUX_KEY")
	if key == "" {
		return interp.Done(fault.New(fault.BadArgs, "field data needs a key for the Chrome UX Report API, and nothing was sent").WithNext("Put yours in SEQ_CRUX_KEY."))
	}
	endpoint := cmp.Or(os.Getenv("SEQ_CRUX_URL"), cruxEndpoint)
	if err := call.Settings().Policy.CheckPage(endpoint); err != nil {
		return interp.Done(err)
	}
	query := value.NewObject()
	for name, v := range call.Args.All() {
		if query.Set(name, v); name == "formFactor" {
			query.Set(name, strings.ToUpper(value.Text(v)))
		}
	}
	// In a header the key stays out of the messages that name the address.
	headers := http.Header{"Content-Type": {"application/json"}, "X-Goog-Api-Key": {key}}
	answer, err := sendFromHere(ctx, call, outgoing{method: http.MethodPost, address: endpoint, headers: headers, body: value.JSON(query)})
	if err != nil {
		return interp.Done(err)
	}
	var reply cruxReply
	err = json.Unmarshal([]byte(answer.Text), &reply)
	if err != nil || reply.Record.Metrics == nil && reply.Error.Status != "NOT_FOUND" {
		reason := strings.ReplaceAll(cmp.Or(reply.Error.Message, "no record"), key, redacted)
		return interp.Done(fault.New(fault.RequestFailed, "the Chrome UX Report answered %d: %s", answer.Status, reason).WithNext("Check the address, and that your key may use that API."))
	}
	result := value.NewObject().Set("found", reply.Record.Metrics != nil)
	for _, metric := range cruxMetrics {
		result.Set(metric[0], nil)
		if p75, err := reply.Record.Metrics[metric[1]].Percentiles.P75.Float64(); err == nil {
			result.Set(metric[0], p75)
		}
	}
	return interp.Gives(result, nil)
}
