package input

import (
	"context"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

// modalExit is how long a modal that has been answered may take to go.
const modalExit = time.Second

// usualModalLimits are the defaults of detectArgs.
var usualModalLimits = map[string]any{"minZIndex": 100, "minViewportCoverage": 0.25}

// modal is what the page's script says of one.
type modal struct {
	Ref         string            `json:"ref"`
	Type        string            `json:"type" enum:"cookie age dialog overlay backdrop"`
	Description string            `json:"description"`
	Text        string            `json:"text" doc:"The start of its text."`
	Coverage    float64           `json:"coverage" doc:"Its share of the viewport, from 0 to 1."`
	Buttons     map[string]string `json:"buttons" doc:"The refs of its buttons to accept, reject and close, where it has them."`
}

func detectModalsTool() interp.Tool {
	return interp.Tool{Name: "detectModals", Doc: "Lists what lies over a page.", Actions: []interp.Action{
		interp.NewAction(detectModals, schema.Action{
			Effect: schema.Looks, Settles: true, Result: interp.ResultOf[detected](),
			Doc:     "Lists the dialogs, notices and overlays on the page, topmost first. None is not a failure.",
			Example: "let over = detectModals()\nexpect over.modals == []",
		}),
	}}
}

// detectArgs are read by the page's script.
type detectArgs struct {
	MinZIndex           float64 `default:"100" doc:"The least z-index, other than auto."`
	MinViewportCoverage float64 `default:"0.25" doc:"The least share of the viewport, unless it is a dialog or a consent notice."`
	IncludeBackdrops    bool    `doc:"List empty layers too."`
}

type detected struct {
	Modals []modal `json:"modals"`
}

func detectModals(ctx context.Context, call *interp.Call, _ detectArgs) (interp.Answer, error) {
	modals, err := tool.AskPage[[]modal](ctx, call, "detectModals", call.Args)
	return interp.Gives(detected{modals}, err)
}

func dismissModalTool() interp.Tool {
	return interp.Tool{Name: "dismissModal", Doc: "Gets rid of what lies over a page.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(dismissChosenModal), schema.Action{
			Settles: true, Result: interp.ResultOf[dismissed](),
			Doc:     "Answers or removes a modal, by default the topmost. It fails if there is none, or if it stays.",
			Example: `dismissModal strategy: "reject"`,
		}),
	}}
}

type dismissArgs struct {
	Selector locator.Locator `doc:"The modal."`
	Index    *int            `doc:"Its place in what [detectModals] lists, from 1."`
	Strategy dismissal       `default:"auto" doc:"The button, or [remove]. [auto] accepts a cookie or age notice, else closes, else removes."`
}

// dismissal is a way to get rid of a modal.
type dismissal string

func (dismissal) Type() *schema.Type {
	return schema.Enum("accept", "reject", "close", "remove", "auto")
}

type dismissed struct {
	Strategy dismissal `json:"strategy" doc:"The one that was used."`
}

func dismissChosenModal(ctx context.Context, call *interp.Call, tab *page.Tab, args dismissArgs) (interp.Answer, error) {
	chosen, err := chooseModal(ctx, call, args)
	if err != nil {
		return interp.Done(err)
	}
	strategy, err := chosen.dismiss(ctx, call, tab, args.Strategy)
	return interp.Gives(dismissed{strategy}, err)
}

func chooseModal(ctx context.Context, call *interp.Call, args dismissArgs) (modal, error) {
	if args.Selector != nil {
		return tool.AskElement[modal](ctx, call, args.Selector, "modalSummary")
	}
	modals, err := tool.AskPage[[]modal](ctx, call, "detectModals", usualModalLimits)
	index := 1
	if args.Index != nil {
		index = *args.Index
	}
	switch {
	case err != nil:
		return modal{}, err
	case len(modals) == 0:
		return modal{}, fault.New(fault.NotFound, "there is no modal on the page").
			WithNext("If it shows only at times, put this step in an `if`.")
	case index < 1 || index > len(modals):
		return modal{}, fault.New(fault.NotFound, "there is no modal %d: the page has %d, counted from 1", index, len(modals))
	}
	return modals[index-1], nil
}

// dismiss returns the strategy that it came to.
func (m modal) dismiss(ctx context.Context, call *interp.Call, tab *page.Tab, strategy dismissal) (dismissal, error) {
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
		return strategy, callOn(ctx, tab, tool.RefTarget(m.Ref), "removeModal", nil)
	}
	button := m.Buttons[string(strategy)]
	if button == "" {
		return "", fault.New(fault.NotFound, "%s has no button to %s it", m.Description, strategy).
			WithNext("Click its button by name, or use another strategy.")
	}
	target := page.Target{Locator: tool.RefTarget(button), Timeout: call.TargetTimeout()}
	if _, err := tab.Input.Click(ctx, target, page.ClickOptions{}); err != nil {
		return "", err
	}
	return strategy, call.Retry(ctx, interp.Retry{Timeout: modalExit, Look: func(ctx context.Context, _ interp.Page) error {
		var shown bool
		err := callOn(ctx, tab, tool.RefTarget(m.Ref), "isStillShown", &shown)
		if err == nil && shown {
			return fault.New(fault.AssertFailed, "%s is still there after its %s button was clicked", m.Description, strategy).
				WithNext("Click the right button by name, or use `remove`.")
		}
		if fault.CodeOf(err) == fault.StaleRef {
			return nil
		}
		return err
	}})
}

// callOn calls a function of the page's script with a target's element.
func callOn(ctx context.Context, tab *page.Tab, target locator.Locator, function string, result any, args ...any) error {
	return tab.Inspector.Inspect(ctx, func(top page.Document) error {
		element, err := top.Find(ctx, target)
		if err != nil {
			return err
		}
		return element.Call(ctx, tool.Script, function, result, args...)
	})
}

type modalArgs struct {
	HandleModals    bool      `doc:"Dismiss a modal that covers the element."`
	DismissStrategy dismissal `default:"auto" doc:"How to dismiss that modal."`
}

// uncover dismisses what covers the step's target, if the step asks for that.
func (args modalArgs) uncover(ctx context.Context, s step, target locator.Locator) error {
	const mostLayers = 5
	if !args.HandleModals || target == nil {
		return nil
	}
	for range mostLayers {
		var cover *modal
		look := func(ctx context.Context, _ interp.Page) error {
			return callOn(ctx, s.tab, target, "modalOver", &cover, usualModalLimits)
		}
		err := s.call.Retry(ctx, interp.Retry{Timeout: s.call.TargetTimeout(), Settle: true, Look: look})
		if err != nil || cover == nil {
			return err
		}
		strategy, err := cover.dismiss(ctx, s.call, s.tab, args.DismissStrategy)
		if err != nil {
			return err
		}
		s.call.Log("dismissed " + cover.Description + " (" + string(strategy) + ")")
	}
	return nil
}
