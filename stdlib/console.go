package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/diag"
	"seq/lang/schema"
)

var consoleLevels = []string{"error", "warning", "info", "log", "debug"}

var consoleMessageType = schema.Record(
	field("id", schema.String, "For `console.get`."),
	field("type", schema.Enum(consoleLevels...), "An uncaught exception is an error."),
	field("text", schema.String, ""),
	field("url", schema.String, "The script or page that it came from."),
	field("line", schema.Number, "From 1; 0 if it is not known."),
)

// Console reads what a page has logged.
func (library) Console() interp.Tool {
	messages, issueKinds := schema.ListOf(consoleMessageType), schema.Enum("csp", "cors", "mixed-content", "cookie", "deprecation", "other")
	level := may("type", schema.String, "Only this type: error, warning, info, log or debug.")
	limit, offset := may("limit", schema.Number, "The most to give."), may("offset", schema.Number, "How many to pass over first.")
	return interp.Tool{Name: "console", Doc: "Reads what a page has logged. The log lasts across navigations.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "list", Effect: schema.Looks, Settles: true, Result: messages,
			Doc: "Gives the messages, oldest first.", Example: "let errors = console.list type: \"error\"\nexpect len(errors) == 0",
			Params: schema.Params{level, limit, offset},
		}, Run: onProgram(listMessages)},
		{Action: schema.Action{
			Name: "recent", Effect: schema.Looks, Settles: true, Result: messages,
			Doc: "Gives the last messages.", Example: `let last = console.recent count: 1`,
			Params: schema.Params{level, preset("count", schema.Number, 50.0, "How many.")},
		}, Run: onProgram(listMessages)},
		{Action: schema.Action{
			Name: "search", Effect: schema.Looks, Settles: true, Result: messages,
			Doc: "Gives the messages whose text matches.", Example: `let found = console.search pattern: "deprecated", flags: "i"`,
			Params: schema.Params{holding(schema.RegexSource, need("pattern", schema.String, "A regex.")), may("flags", schema.String, "The regex's flags."), level, limit, offset},
		}, Run: onProgram(listMessages)},
		{Action: schema.Action{
			Name: "get", Effect: schema.Looks, Result: consoleMessageType,
			Doc: "Gives one message, with the objects in it written out.", Example: "let all = console.list\nlet first = console.get id: all[0].id",
			Params: schema.Params{
				need("id", schema.String, "Its id, from this run."),
				may("textOffset", schema.Number, "Leave out this many characters."),
				may("textLimit", schema.Number, "Give at most this many characters."),
				may("argsIndex", schema.Number, "Only this argument of the call, from 0."),
				hidden(may("full", schema.Boolean, "Accepted for devharness. seq gives the whole text unless told otherwise.")),
			},
		}, Run: onProgram(getMessage)},
		{Action: schema.Action{
			Name: "clear", Effect: schema.Looks, Settles: true,
			Doc: "Hides the messages so far from the steps that follow. A failure's report still has them.", Example: `console.clear`, Params: schema.Params{reasonParam},
		}, Run: onProgram(clearMessages)},
		{Action: schema.Action{
			Name: "setObjectDepth", Effect: schema.Looks,
			Doc: "Sets how far `console.get` looks into objects.", Example: `console.setObjectDepth depth: 4`,
			Params: schema.Params{need("depth", schema.Number, "From 1 to 10; it starts at 2.")},
		}, Run: onProgram(setObjectDepth)},
		{Action: schema.Action{
			Name: "issues", Effect: schema.Looks, Settles: true,
			Doc:     "Gives the problems that the browser itself found, such as a blocked script or a refused cookie.",
			Example: "let blocked = console.issues kind: \"csp\"\nexpect len(blocked) == 0",
			Params:  schema.Params{may("kind", issueKinds, "Only this kind."), limit, offset},
			Result: schema.ListOf(schema.Record(
				field("kind", issueKinds, ""),
				field("message", schema.String, ""), field("url", schema.String, "What it is about, if that has an address."),
			)),
		}, Run: onTab(listIssues)},
	}}
}

// consoleView is how steps see one program's log.
type consoleView struct{ cleared, depth int }

type consoleMessage struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	Text string `json:"text"`
	URL  string `json:"url"`
	Line int    `json:"line"`
}

func messageOf(m page.Message) consoleMessage {
	return consoleMessage{"message-" + strconv.Itoa(m.Number), m.Level, m.Text, m.URL, m.Line}
}

func listMessages(ctx context.Context, call *interp.Call, p program) (interp.Answer, error) {
	args, view := call.Args, page.Noted[consoleView](p.Memory())
	level := args.String("type")
	if level == "warn" {
		level = "warning"
	}
	// A misspelt type would find nothing, and so pass for a clean console.
	if level != "" && !slices.Contains(consoleLevels, level) {
		return interp.Done(fault.New(fault.BadArgs, "`type` must be one of %s, not %q%s", strings.Join(consoleLevels, ", "), level, diag.DidYouMean(level, consoleLevels)))
	}
	pattern, err := regexOf(args.String("pattern"), args.String("flags"))
	if err != nil {
		return interp.Done(err)
	}
	messages, err := p.Messages(ctx)
	if err != nil {
		return interp.Done(err)
	}
	found, sinceDrop := []consoleMessage{}, 0
	dropped := p.Log().LastDropped(level)
	for _, m := range messages {
		if m.Number <= view.cleared || level != "" && m.Level != level {
			continue
		}
		if matches, err := pattern.Matches(m.Text); err != nil {
			return interp.Done(err)
		} else if matches {
			found = append(found, messageOf(m))
			if m.Number > dropped {
				sinceDrop++
			}
		}
	}
	if dropped > view.cleared && (!args.Has("count") || sinceDrop < args.Int("count")) {
		return interp.Done(fault.New(fault.Limit, "the console dropped some of its first %d messages, so the list is not whole", dropped).
			WithNext("Ask for one `type`, since errors and warnings are dropped last, or put `console.clear` before what matters."))
	}
	if args.Has("count") {
		return interp.Gives(last(found, max(0, args.Int("count"))), nil)
	}
	return interp.Gives(paged(call, found), nil)
}

// paged applies `offset` and `limit`, and says so if that leaves later entries out.
func paged[T any](call *interp.Call, all []T) []T {
	from := min(max(call.Args.Int("offset"), 0), len(all))
	to := len(all)
	if call.Args.Has("limit") {
		to = from + min(max(call.Args.Int("limit"), 0), len(all)-from)
	}
	if to < len(all) {
		call.Log(fmt.Sprintf("%d more follow; `offset: %d` gives the next", len(all)-to, to))
	}
	return append([]T{}, all[from:to]...)
}

func getMessage(ctx context.Context, call *interp.Call, p program) (interp.Answer, error) {
	messages, err := p.Messages(ctx)
	if err != nil {
		return interp.Done(err)
	}
	args := call.Args
	i := slices.IndexFunc(messages, func(m page.Message) bool { return messageOf(m).ID == args.String("id") })
	if i < 0 {
		return interp.Done(fault.New(fault.NotFound, "the console has no message %q", args.String("id")).WithNext("Take an `id` from `console.list` in the same run."))
	}
	message := messageOf(messages[i])
	words := messages[i].Arguments(ctx, cmp.Or(page.Noted[consoleView](p.Memory()).depth, 2))
	switch {
	case args.Has("argsIndex"):
		if err := inRange(call, "argsIndex", 0, float64(len(words)-1)); err != nil {
			return interp.Done(err)
		}
		message.Text = words[args.Int("argsIndex")]
	case len(words) > 0 && !strings.Contains(words[0], "%"):
		message.Text = strings.Join(words, " ")
	}
	text := []rune(message.Text)
	text = text[min(max(args.Int("textOffset"), 0), len(text)):]
	if args.Has("textLimit") {
		text = text[:min(max(args.Int("textLimit"), 0), len(text))]
	}
	message.Text = string(text)
	return interp.Gives(message, nil)
}

func clearMessages(ctx context.Context, _ *interp.Call, p program) (interp.Answer, error) {
	messages, err := p.Messages(ctx)
	if err != nil {
		return interp.Done(err)
	}
	for _, latest := range last(messages, 1) {
		page.Noted[consoleView](p.Memory()).cleared = latest.Number
	}
	return interp.Done(nil)
}

func setObjectDepth(_ context.Context, call *interp.Call, p program) (interp.Answer, error) {
	err := inRange(call, "depth", 1, 10)
	if err == nil {
		page.Noted[consoleView](p.Memory()).depth = call.Args.Int("depth")
	}
	return interp.Done(err)
}

func listIssues(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	issues, err := tab.Issues(ctx)
	if dropped := tab.Dropped().Issues; dropped > 0 && err == nil {
		err = incompleteLog(dropped, "issues")
	}
	kind := call.Args.String("kind")
	return interp.Gives(paged(call, slices.DeleteFunc(issues, func(issue page.Issue) bool { return kind != "" && issue.Kind != kind })), err)
}
