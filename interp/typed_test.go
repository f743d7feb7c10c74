package interp_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/schema"
)

type oneOrMore []string

func (oneOrMore) Type() *schema.Type { return schema.Strings }

type countArgs struct {
	Count int `is:"whole" default:"2" min:"1" max:"9"`
}

type corner struct {
	X float64 `is:"required"`
	Y float64
}

type everyKind struct {
	BaseURL string `is:"required url" doc:"Not for [goto], as in [1, 2]."`
	countArgs
	HTTPOnly *bool
	Delay    time.Duration `min:"0"`
	Target   locator.Locator
	Sides    []string `enum:"left right"`
	Names    oneOrMore
	Corners  map[string]corner
	Right    *value.Value `is:"nullable"`
}

func TestFieldsDeclareParameters(t *testing.T) {
	cornerType := schema.Record(schema.Field{Name: "x", Type: schema.Number}, schema.Field{Name: "y", Type: schema.Number, Optional: true})
	want := schema.Params{
		{Name: "baseUrl", Type: schema.String, Required: true, Use: schema.URL, Doc: "Not for `goto`, as in [1, 2]."},
		{Name: "count", Type: schema.Number, Default: 2.0},
		{Name: "httpOnly", Type: schema.Boolean},
		{Name: "delay", Type: schema.Number},
		{Name: "target", Type: schema.Target},
		{Name: "sides", Type: schema.ListOf(schema.Enum("left", "right"))},
		{Name: "names", Type: schema.Strings},
		{Name: "corners", Type: schema.MapOf(cornerType)},
		{Name: "right", Type: schema.Any, TakesNull: true},
	}
	got, err := interp.ParamsOf[everyKind]()
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func decodeJSON(t *testing.T, text string) (everyKind, error) {
	t.Helper()
	given, err := value.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return interp.Decode[everyKind](given.(*value.Object))
}

func TestDecodeTellsZeroFromNotGiven(t *testing.T) {
	for text, want := range map[string]everyKind{
		`{}`: {},
		`{"httpOnly": false, "sides": [], "right": null}`: {HTTPOnly: new(false), Sides: []string{}, Right: new(value.Value)},
		`{"count": 3, "delay": 1.5, "other": 1}`:          {countArgs: countArgs{3}, Delay: 1500 * time.Microsecond},
		`{"target": "#a", "names": "Ada"}`:                {Target: locator.FromSelector("#a"), Names: oneOrMore{"Ada"}},
		`{"corners": {"top": {"x": 1}}}`:                  {Corners: map[string]corner{"top": {X: 1}}},
	} {
		got, err := decodeJSON(t, text)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(everyKind{})); err != nil || diff != "" {
			t.Error(text, err, diff)
		}
	}
}

func TestDecodeHoldsNumbersToTheirBounds(t *testing.T) {
	for text, want := range map[string]string{
		`{"count": 10}`:  "`count` must be a whole number from 1 to 9, not 10",
		`{"count": 1.5}`: "`count` must be a whole number from 1 to 9, not 1.5",
		`{"delay": -1}`:  "`delay` must be at least 0, not -1",
	} {
		_, err := decodeJSON(t, text)
		if fault.CodeOf(err) != fault.BadArgs || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestResultOfFollowsTheJSONForm(t *testing.T) {
	type node struct {
		Name     *string `json:"name" doc:"Its name."`
		Children []node  `json:"children,omitempty"`
		Secret   string  `json:"-"`
		Size     int
	}
	want := schema.Record(
		schema.Field{Name: "name", Type: schema.String.Or(schema.KindNull), Doc: "Its name."},
		schema.Field{Name: "children", Type: schema.ListOf(schema.Any), Optional: true},
		schema.Field{Name: "Size", Type: schema.Number},
	)
	if diff := cmp.Diff(want, interp.ResultOf[node]()); diff != "" {
		t.Error(diff)
	}
}

func actionTaking[Args any](declared schema.Action) interp.Action {
	return interp.NewAction(func(context.Context, *interp.Call, Args) (interp.Answer, error) { return interp.Done(nil) }, declared)
}

func TestToolboxReportsAMistakenDeclaration(t *testing.T) {
	type badMark struct {
		Name string `is:"requird"`
	}
	type badDefault struct {
		Side string `enum:"left right" default:"up"`
	}
	for want, action := range map[string]interp.Action{
		`toy: field Name: there is no mark "requird"`: actionTaking[badMark](schema.Action{}),
		"must be one of left, right":                  actionTaking[badDefault](schema.Action{}),
		"the language has no chan int":                actionTaking[struct{ Queue chan int }](schema.Action{}),
		"not a struct":                                actionTaking[string](schema.Action{}),
		`OneOf names "cuont"`:                         actionTaking[countArgs](schema.Action{OneOf: [][]string{{"cuont"}}}),
	} {
		_, err := interp.NewToolbox(interp.Tool{Name: "toy", Actions: []interp.Action{action}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
