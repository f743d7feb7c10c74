package mcp

import (
	"context"
	"fmt"
	"slices"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/lang/diag"
	"seq/lang/ir"
)

func (s *server) listHistory(_ context.Context, args replayArgs) (reply, error) {
	all, limit := s.history.All(), valueOr(args.Limit, 50)
	return describeEntries(say("The history has %s.", diag.Count(len(all), "step")), all[max(len(all)-limit, 0):]), nil
}

func describeEntries(answer reply, entries []live.Entry) reply {
	listed := []fields{}
	for _, entry := range entries {
		line := fmt.Sprintf("%d: %s", entry.Index, entry.Shown)
		if entry.Connection != "" {
			line += "  # on " + entry.Connection
		}
		if entry.Failed() {
			line += "  # " + string(entry.Status)
		}
		answer = answer.and("%s", line)
		listed = append(listed, fields{"index": entry.Index, "step": entry.Shown, "connectionReason": entry.Connection, "status": entry.Status})
	}
	return answer.with("history", listed)
}

func (s *server) repeat(ctx context.Context, args replayArgs) (reply, error) {
	entries, err := s.pick(args.Indices)
	if err != nil {
		return reply{}, err
	}
	return s.runEntries(ctx, entries, args.ConnectionReason)
}

func (s *server) runFromLog(ctx context.Context, args replayArgs) (reply, error) {
	entries, err := s.log.pick(args.Lines)
	if err != nil {
		return reply{}, err
	}
	return s.runEntries(ctx, entries, args.ConnectionReason)
}

// runEntries runs each step on its own connection, up to the first that fails. A target takes the place of their one connection.
func (s *server) runEntries(ctx context.Context, entries []live.Entry, target string) (reply, error) {
	use := s.connectionsOf(entries)
	if target != "" && len(use.named) > 1 {
		return reply{}, fault.New(fault.BadArgs, "these steps span the connections %s, so no one `connectionReason` can stand for them",
			quoted(use.named)).
			WithNext("Leave it out, and each step goes to its own.")
	}
	var answer reply
	launched := ""
	for i, entry := range entries {
		connection, in := entry.Connection, s.inputOf(entry.Text)
		if launches(in.step) && len(use.launched) == 1 {
			launched = introduced(in.step)
			if target != "" {
				in = input{step: relaunched(in.step.(*ir.Call), target)}
			}
		}
		switch {
		case !slices.ContainsFunc(s.parse(entry.Text), usesPage):
			connection = ""
		case target != "":
			connection = target
		case connection == "":
			connection = launched
		}
		done, err := s.send(ctx, connection, in)
		if err != nil {
			return answer.and("Stopped at: %s", entry.Shown).with("ran", i), err
		}
		for _, step := range done.Done {
			if step.Status == interp.Skipped {
				return answer.and("skipped from here on: %s", entry.Shown).with("ran", i), nil
			}
			answer = answer.and("passed: %s", entry.Shown).withRecord(step.Result)
		}
	}
	return answer.with("ran", len(entries)), nil
}

// relaunched gives the browser that a step launches another name.
func relaunched(call *ir.Call, name string) *ir.Call {
	call.Args = slices.DeleteFunc(call.Args, func(arg ir.Arg) bool { return arg.Name.Text == "reference" })
	call.Args = append(call.Args, ir.Arg{Name: ir.Name{Text: "reference"}, Value: &ir.Literal{Value: name}})
	return call
}
