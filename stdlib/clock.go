package stdlib

import (
	"context"
	_ "embed"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
)

//go:embed mainworld/clock.js
var clockScript string

// Clock sets and advances the time that pages see.
func (library) Clock() interp.Tool {
	return interp.Tool{Name: "clock", Doc: "Sets and advances the time that the current browser's pages see.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "set", Verbs: verb("setClock", "time"),
			Doc:     "Sets the pages' clock, which runs on from there. Set it before `goto`: only timers that start afterwards can be advanced.",
			Example: `setClock "2031-04-09T10:00:00Z"`,
			Params: schema.Params{
				need("time", schema.String.Or(schema.KindNumber), "A date, a date and time with its zone, or milliseconds since 1970."),
				may("frozen", schema.Boolean, "Keep the clock, and the timers, standing until they are advanced."),
			},
		}, Run: onTab(setClock)},
		{Action: schema.Action{
			Name: "advance", Verbs: verb("advanceClock", "by"), Settles: true,
			Doc:     "Moves the pages' clock on, and runs each timer that falls due, in order.",
			Example: "setClock timestamp\nadvanceClock 30m",
			Params:  schema.Params{need("by", schema.Number, "How far.")},
		}, Run: onTab(advanceClock)},
	}}
}

// clockOrder is ClockOrder in mainworld/clock.js.
type clockOrder struct {
	Offset   float64  `json:"offset"`
	FrozenAt *float64 `json:"frozenAt"`
	Advance  float64  `json:"advance"`
	Remove   bool     `json:"remove"`
}

// pageClock is a context's clock.
type pageClock struct {
	order clockOrder
	// forget stops new documents from getting the order; nil until the clock is set.
	forget func(context.Context) error
}

func setClock(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	at := call.Args.Number("time")
	if text, isText := call.Args.Get("time").(string); isText {
		parsed, err := time.Parse(time.RFC3339, text)
		if err != nil {
			parsed, err = time.Parse(time.DateOnly, text)
		}
		if err != nil {
			return interp.Done(fault.New(fault.BadArgs, "%q is not a time", text).WithNext(`Write "2031-04-09", or with its zone "2031-04-09T10:00:00Z".`))
		}
		at = float64(parsed.UnixMilli())
	}
	order := clockOrder{Offset: at - float64(time.Now().UnixMilli())}
	if call.Args.Bool("frozen") {
		order.FrozenAt = &at
	}
	clock := page.Noted[pageClock](&tab.Context().Notes)
	if tab.IsAdopted() && clock.forget == nil {
		// A person's page outlives the run.
		call.AtEnd(func(ctx context.Context) { _ = clock.give(ctx, tab.Context(), clockOrder{Remove: true}) })
	}
	return interp.Done(clock.give(ctx, tab.Context(), order))
}

func advanceClock(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	clock, by := page.Noted[pageClock](&tab.Context().Notes), call.Args.Number("by")
	if clock.forget == nil {
		return interp.Done(fault.New(fault.BadArgs, "this browser's clock has not been set, so its timers are the real ones").
			WithNext("Put `setClock timestamp` before the `goto`."))
	}
	if by < 0 {
		return interp.Done(fault.New(fault.BadArgs, "the clock cannot be advanced by a negative time").WithNext("Turn it back with `setClock`."))
	}
	order := clockOrder{Offset: clock.order.Offset + by, Advance: by}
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
	if c.forget, err = pages.AddInitScript(ctx, page.InitScript{Code: code, Args: map[string]any{"order": c.order}}); err != nil {
		return err
	}
	for _, tab := range pages.Tabs() {
		if err := tab.ExecuteEverywhere(ctx, code, map[string]any{"order": order}); err != nil && fault.CodeOf(err) != fault.TabGone {
			return err
		}
	}
	return nil
}
