package emulate

import (
	"context"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func viewportTool() interp.Tool {
	return interp.Tool{Name: "viewport", Doc: "Sets the size of the page.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(viewport), schema.Action{
			Verbs: tool.Verb("viewport", "width", "height"), Effect: schema.Navigates,
			Doc:     "Sets the size of the page, in CSS pixels.",
			Example: "viewport 390, 844",
		}),
	}}
}

type viewportArgs struct {
	Width  int `is:"required" min:"1" max:"16384" doc:"The width."`
	Height int `is:"required" min:"1" max:"16384" doc:"The height."`
}

func viewport(ctx context.Context, _ *interp.Call, tab *page.Tab, args viewportArgs) (interp.Answer, error) {
	return interp.Done(tab.Screen.SetViewport(ctx, args.Width, args.Height))
}
