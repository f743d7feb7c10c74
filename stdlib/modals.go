package stdlib

import (
	"context"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
)

const (
	modalZIndex   = 100.0
	modalCoverage = 0.25
	// modalExit is how long a modal that has been answered may take to go.
	modalExit = time.Second
)

var (
	dismissStrategies = schema.Enum("accept", "reject", "close", "remove", "auto")
	usualModalLimits  = map[string]any{"minZIndex": modalZIndex, "minViewportCoverage": modalCoverage}
)

// modal is what page/modals.js says of one.
type modal struct {
	Ref         string  `json:"ref"`
	Type        string  `json:"type"`
	Description string  `json:"description"`
	Text        string  `json:"text"`
	Coverage    float64 `json:"coverage"`
	// Buttons holds the ref of the button for each strategy that has one.
	Buttons map[string]string `json:"buttons"`
}

// DetectModals lists what lies over a page.
func (library) DetectModals() interp.Tool {
	modalType := schema.Record(field("ref", schema.String, ""), field("type", schema.Enum("cookie", "age", "dialog", "overlay", "backdrop"), ""),
		field("description", schema.String, ""), field("text", schema.String, "The start of its text."),
		field("coverage", schema.Number, "Its share of the viewport, from 0 to 1."),
		field("buttons", schema.MapOf(schema.String), "The refs of its buttons to accept, reject and close, where it has them."))
	return interp.Tool{Name: "detectModals", Doc: "Lists what lies over a page.", Actions: []interp.Action{{Action: schema.Action{
		Effect: schema.Looks, Settles: true,
		Doc: "Lists the dialogs, notices and overlays on the page, topmost first. None is not a failure.", Example: "let over = detectModals()\nexpect over.modals == []",
		Params: schema.Params{
			preset("minZIndex", schema.Number, modalZIndex, "The least z-index, other than auto."),
			preset("minViewportCoverage", schema.Number, modalCoverage, "The least share of the viewport, unless it is a dialog or a consent notice."),
			may("includeBackdrops", schema.Boolean, "List empty layers too."),
		},
		Result: schema.Record(field("modals", schema.ListOf(modalType), "")),
	}, Run: func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
		modals, err := askPage[[]modal](ctx, call, "detectModals", call.Args)
		return interp.Gives(map[string]any{"modals": modals}, err)
	}}}}
}

// DismissModal gets rid of what lies over a page.
func (library) DismissModal() interp.Tool {
	return interp.Tool{Name: "dismissModal", Doc: "Gets rid of what lies over a page.", Actions: []interp.Action{{Action: schema.Action{
		Settles: true,
		Doc:     "Answers or removes a modal, by default the topmost. It fails if there is none, or if it stays.", Example: `dismissModal strategy: "reject"`,
		Params: schema.Params{
			may("selector", schema.Target, "The modal."),
			may("index", schema.Number, "Its place in what `detectModals` lists, from 1."),
			preset("strategy", dismissStrategies, "auto", "The button to click, or `remove`. `auto` accepts a cookie or age notice, else closes, else removes."),
			hidden(may("retryAttempts", schema.Number, "Accepted for devharness. seq waits until the button can be clicked, and clicks once.")),
		},
		Result: schema.Record(field("strategy", dismissStrategies, "The one that was used.")),
	}, Run: onTab(dismissChosenModal)}}}
}

func dismissChosenModal(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	chosen, err := chooseModal(ctx, call)
	if err != nil {
		return interp.Done(err)
	}
	strategy, err := chosen.dismiss(ctx, call, tab, call.Args.String("strategy"))
	return interp.Gives(map[string]string{"strategy": strategy}, err)
}

func chooseModal(ctx context.Context, call *interp.Call) (modal, error) {
	if call.Args.Has("selector") {
		return askElement[modal](ctx, call, "modalSummary")
	}
	modals, err := askPage[[]modal](ctx, call, "detectModals", usualModalLimits)
	index := 1
	if call.Args.Has("index") {
		index = call.Args.Int("index")
	}
	switch {
	case err != nil:
		return modal{}, err
	case len(modals) == 0:
		return modal{}, fault.New(fault.NotFound, "there is no modal on the page").WithNext("If it shows only at times, put this step in an `if`.")
	case index < 1 || index > len(modals):
		return modal{}, fault.New(fault.NotFound, "there is no modal %d: the page has %d, counted from 1", index, len(modals))
	}
	return modals[index-1], nil
}

// dismiss returns the strategy that it came to.
func (m modal) dismiss(ctx context.Context, call *interp.Call, tab *page.Tab, strategy string) (string, error) {
	if strategy == "auto" {
		switch {
		case (m.Type == "cookie" || m.Type == "age") && m.Buttons["accept"] != "":
			strategy = "accept"
		case m.Buttons["close"] != "":
			strategy = "close"
		default:
			strategy = "remove"
		}
	}
	if strategy == "remove" {
		return strategy, callOnRef(ctx, tab, m.Ref, "removeModal", nil)
	}
	if m.Buttons[strategy] == "" {
		return "", fault.New(fault.NotFound, "%s has no button to %s it", m.Description, strategy).WithNext("Click its button by name, or use another strategy.")
	}
	if _, err := tab.Click(ctx, page.Target{Locator: refTarget(m.Buttons[strategy]), Patience: call.Patience()}, page.ClickOptions{}); err != nil {
		return "", err
	}
	return strategy, call.Retry(ctx, interp.Retry{Patience: modalExit, Look: func(ctx context.Context, _ interp.Page) error {
		var shown bool
		err := callOnRef(ctx, tab, m.Ref, "isStillShown", &shown)
		if err == nil && shown {
			return fault.New(fault.AssertFailed, "%s is still there after its %s button was clicked", m.Description, strategy).WithNext("Click the right button by name, or use `remove`.")
		}
		if fault.CodeOf(err) == fault.StaleRef {
			return nil
		}
		return err
	}})
}

func callOnRef(ctx context.Context, tab *page.Tab, ref, function string, result any) error {
	return tab.Inspect(ctx, func(top page.Document) error {
		element, err := top.Find(ctx, refTarget(ref))
		if err != nil {
			return err
		}
		return element.Call(ctx, toolsScript, function, result)
	})
}

// handleModals dismisses what covers the step's target, if the step asks for that.
func handleModals(ctx context.Context, call *interp.Call, tab *page.Tab) error {
	const mostLayers = 5
	if !call.Args.Bool("handleModals") || !call.Args.Has("selector") {
		return nil
	}
	for range mostLayers {
		var cover *modal
		err := call.Retry(ctx, interp.Retry{Patience: call.Patience(), Settle: true, Look: func(ctx context.Context, _ interp.Page) error {
			return tab.Inspect(ctx, func(top page.Document) error {
				element, err := top.Find(ctx, call.Target("selector"))
				if err != nil {
					return err
				}
				return element.Call(ctx, toolsScript, "modalOver", &cover, usualModalLimits)
			})
		}})
		if err != nil || cover == nil {
			return err
		}
		strategy, err := cover.dismiss(ctx, call, tab, call.Args.String("dismissStrategy"))
		if err != nil {
			return err
		}
		call.Log("dismissed " + cover.Description + " (" + strategy + ")")
	}
	return nil
}
