package control

import (
	"cmp"
	"context"
	"time"

	"seq/interp"
	"seq/lang/ir"
	"seq/lang/schema"
)

func replayTool() interp.Tool {
	return interp.Tool{Name: "replay", Doc: "Runs another sequence apart from this one.", Actions: []interp.Action{
		interp.NewAction(runNested, schema.Action{
			Name: "run", Effect: schema.Navigates, Asserts: true, Waits: true,
			Doc: "Runs a sequence apart, with variables and browsers of its own, and fails if that fails. " +
				"`run` is the way to share them.",
			Example: `replay.run name: env("NEXT_SEQUENCE", "checkout")`,
		}),
	}}
}

type replayArgs struct {
	Name           string            `is:"required sequence" doc:"The sequence."`
	Variables      map[string]string `doc:"Values for its params, or for its recorded text."`
	BaseURL        *string           `doc:"As --base-url. Without it, this run's."`
	StartURL       string            `doc:"As --start-url."`
	Connections    map[string]string `doc:"As --connection: other names for its browsers."`
	StartFrom      int               `doc:"As --from."`
	StepTo         int               `doc:"As --to."`
	StepTimeout    time.Duration     `doc:"How long each step may take."`
	TotalTimeout   time.Duration     `doc:"How long it may take in all."`
	Strict         string            `enum:"errors warnings" doc:"As --strict."`
	RequireSockets *bool             `doc:"As --require-sockets."`
}

func runNested(ctx context.Context, call *interp.Call, args replayArgs) (interp.Answer, error) {
	settings := call.Settings()
	settings.StartURL, settings.From, settings.To = args.StartURL, args.StartFrom, args.StepTo
	settings.BaseURL = *cmp.Or(args.BaseURL, &settings.BaseURL)
	settings.Strict = cmp.Or(args.Strict, settings.Strict)
	settings.RequireSockets = *cmp.Or(args.RequireSockets, &settings.RequireSockets)
	settings.Timeouts.Step = cmp.Or(args.StepTimeout, settings.Timeouts.Step)
	settings.Timeouts.Run = call.Timeout(cmp.Or(args.TotalTimeout, settings.Timeouts.Run))
	settings.Connections = map[string]string{}
	for from, to := range args.Connections {
		settings.Connections[ir.PageKey(from)] = to
	}
	return interp.Done(call.RunNested(ctx, args.Name, settings, args.Variables))
}
