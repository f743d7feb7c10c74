package emulate

import (
	"context"
	_ "embed"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

//go:embed mainworld/clock.js
var clockScript string

func clockTool() interp.Tool {
	return interp.Tool{Name: "clock", Doc: "Sets and advances the time that the current browser's pages see.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(setClock), schema.Action{
			Name: "set", Verbs: tool.Verb("setClock", "time"),
			Doc: "Sets the pages' clock, which runs on from there. Set it before `goto`: " +
				"only timers that start afterwards can be advanced.",
			Example: `setClock "2031-04-09T10:00:00Z"`,
		}),
		interp.NewAction(tool.OnTab(advanceClock), schema.Action{
			Name: "advance", Verbs: tool.Verb("advanceClock", "by"), Settles: true,
			Doc:     "Moves the pages' clock on, and runs each timer that falls due, in order.",
			Example: "setClock timestamp\nadvanceClock 30m",
		}),
	}}
}

// clockOrder is ClockOrder in mainworld/clock.js.
type clockOrder struct {
	Offset   float64  `json:"offset"`
	FrozenAt *float64 `json:"frozenAt"`
	FixedAt  *float64 `json:"fixedAt"`
	Advance  float64  `json:"advance"`
	Skip     bool     `json:"skip"`
	Remove   bool     `json:"remove"`
}

// pageClock is a context's clock.
type pageClock struct {
	order clockOrder
	// forget stops new documents from getting the order; nil until the clock is set.
	forget func(context.Context) error
}

type clockArgs struct {
	Time   instant `is:"required" doc:"A date, a date and time with its zone, or milliseconds since 1970."`
	Frozen bool    `doc:"Keep the clock, and the timers, standing until they are advanced."`
	Fixed  bool    `doc:"Keep the date at this time, while the timers run."`
}

// instant is a time as text, or as milliseconds since 1970.
type instant struct{ Value value.Value }

func (instant) Type() *schema.Type { return schema.String.Or(schema.KindNumber) }
func setClock(ctx context.Context, call *interp.Call, tab *page.Tab, args clockArgs) (interp.Answer, error) {
	at, _ := args.Time.Value.(float64)
	if text, isText := args.Time.Value.(string); isText {
		parsed, err := time.Parse(time.RFC3339, text)
		if err != nil {
			parsed, err = time.Parse(time.DateOnly, text)
		}
		if err != nil {
			return interp.Done(fault.New(fault.BadArgs, "%q is not a time", text).
				WithNext(`Write "2031-04-09", or with its zone "2031-04-09T10:00:00Z".`))
		}
		at = float64(parsed.UnixMilli())
	}
	order := clockOrder{Offset: at - float64(time.Now().UnixMilli())}
	if args.Frozen {
		order.FrozenAt = &at
	}
	if args.Fixed {
		order.FixedAt = &at
	}
	clock := page.Noted[pageClock](&tab.Context().Notes)
	if tab.IsAdopted() && clock.forget == nil {
		// A person's page outlives the run.
		call.AtEnd(func(ctx context.Context) { _ = clock.give(ctx, tab.Context(), clockOrder{Remove: true}) })
	}
	return interp.Done(clock.give(ctx, tab.Context(), order))
}

type advanceArgs struct {
	By   float64 `is:"required" doc:"How far."`
	Skip bool    `doc:"Jump there, as after a sleep: a timer that repeats runs only once."`
}

func advanceClock(ctx context.Context, _ *interp.Call, tab *page.Tab, args advanceArgs) (interp.Answer, error) {
	clock, by := page.Noted[pageClock](&tab.Context().Notes), args.By
	if clock.forget == nil {
		return interp.Done(fault.New(fault.BadArgs, "this browser's clock has not been set, so its timers are the real ones").
			WithNext("Put `setClock timestamp` before the `goto`."))
	}
	if by < 0 {
		return interp.Done(fault.New(fault.BadArgs, "the clock cannot be advanced by a negative time").
			WithNext("Turn it back with `setClock`."))
	}
	order := clockOrder{Offset: clock.order.Offset + by, FixedAt: clock.order.FixedAt, Advance: by, Skip: args.Skip}
	if clock.order.FrozenAt != nil {
		order.FrozenAt = new(*clock.order.FrozenAt + by)
	}
	return interp.Done(clock.give(ctx, tab.Context(), order))
}

// give hands an order to the open documents, and its outcome to all later ones.
func (c *pageClock) give(ctx context.Context, pages *page.Context, order clockOrder) (err error) {
	code := clockScript + "\norderClock(order)"
	if c.forget != nil {
		if err := c.forget(ctx); err != nil {
			return err
		}
	}
	c.order = order
	c.order.Advance = 0
	c.forget, err = pages.AddInitScript(ctx, page.InitScript{Code: code, Args: map[string]any{"order": c.order}})
	if err != nil {
		return err
	}
	for _, tab := range pages.Tabs() {
		if err := tab.Scripts.ExecuteEverywhere(ctx, code, map[string]any{"order": order}); err != nil && fault.CodeOf(err) != fault.TabGone {
			return err
		}
	}
	return nil
}
