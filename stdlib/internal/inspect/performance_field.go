package inspect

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
	"seq/stdlib/internal/network"
	"seq/stdlib/internal/tool"
)

const cruxEndpoint = "https://chromeuxreport.googleapis.com/v1/records:queryRecord"

// cruxMetrics gives the Chrome UX Report's names for ours.
var cruxMetrics = [][2]string{
	{"lcp", "largest_contentful_paint"}, {"cls", "cumulative_layout_shift"}, {"inp", "interaction_to_next_paint"},
	{"fcp", "first_contentful_paint"}, {"ttfb", "experimental_time_to_first_byte"},
}

func fieldDataType() *schema.Type {
	fields := []schema.Field{tool.Field("found", schema.Boolean, "False if too few people visit it.")}
	for _, metric := range cruxMetrics {
		fields = append(fields, tool.Field(metric[0], measure, "The 75th percentile, or null."))
	}
	return schema.Record(fields...)
}

// fieldDataArgs are also the body of the query.
type fieldDataArgs struct {
	URL        string `json:"url,omitempty" doc:"A public page."`
	Origin     string `json:"origin,omitempty" doc:"Or a whole public site."`
	FormFactor string `json:"formFactor,omitempty" enum:"phone tablet desktop" doc:"Only visits from this kind of device."`
}

type cruxReply struct {
	Error  struct{ Message, Status string }
	Record struct {
		// A layout shift comes as a string, and the times as numbers.
		Metrics map[string]struct{ Percentiles struct{ P75 json.Number } }
	}
}

func fieldData(ctx context.Context, call *interp.Call, args fieldDataArgs) (interp.Answer, error) {
	key := os.Getenv("SEQ_CRUX_KEY")
	if key == "" {
		return interp.Done(fault.New(fault.BadArgs, "field data needs a key for the Chrome UX Report API, and nothing was sent").
			WithNext("Put yours in SEQ_CRUX_KEY."))
	}
	endpoint := cmp.Or(os.Getenv("SEQ_CRUX_URL"), cruxEndpoint)
	if err := call.Settings().Policy.CheckPage(endpoint); err != nil {
		return interp.Done(err)
	}
	args.FormFactor = strings.ToUpper(args.FormFactor)
	// In a header the key stays out of the messages that name the address.
	headers := http.Header{"Content-Type": {"application/json"}, "X-Goog-Api-Key": {key}}
	answer, err := network.Post(ctx, call, endpoint, headers, value.JSON(args))
	if err != nil {
		return interp.Done(err)
	}
	var reply cruxReply
	err = json.Unmarshal([]byte(answer.Text), &reply)
	if err != nil || reply.Record.Metrics == nil && reply.Error.Status != "NOT_FOUND" {
		reason := strings.ReplaceAll(cmp.Or(reply.Error.Message, "no record"), key, tool.Redacted)
		return interp.Done(fault.New(fault.RequestFailed, "the Chrome UX Report answered %d: %s", answer.Status, reason).
			WithNext("Check the address, and that your key may use that API."))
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
