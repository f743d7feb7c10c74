package debugger

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

var consoleLevels = []string{"error", "warning", "info", "log", "debug"}

func consoleTool() interp.Tool {
	messages := interp.ResultOf[[]consoleMessage]()
	return interp.Tool{Name: "console", Doc: "Reads what a page has logged. The log lasts across navigations.", Actions: []interp.Action{
		interp.NewAction(onProgram(listMessages), schema.Action{
			Name: "list", Effect: schema.Looks, Settles: true, Result: messages,
			Doc:     "Gives the messages, oldest first.",
			Example: "let errors = console.list type: \"error\"\nexpect len(errors) == 0",
		}),
		interp.NewAction(onProgram(recentMessages), schema.Action{
			Name: "recent", Effect: schema.Looks, Settles: true, Result: messages,
			Doc:     "Gives the last messages.",
			Example: "let last = console.recent count: 1",
		}),
		interp.NewAction(onProgram(searchMessages), schema.Action{
			Name: "search", Effect: schema.Looks, Settles: true, Result: messages,
			Doc:     "Gives the messages whose text matches.",
			Example: `let found = console.search pattern: "deprecated", flags: "i"`,
		}),
		interp.NewAction(onProgram(getMessage), schema.Action{
			Name: "get", Effect: schema.Looks, Result: messages.Elem,
			Doc:     "Gives one message, with the objects in it written out.",
			Example: "let all = console.list\nlet first = console.get id: all[0].id",
		}),
		interp.NewAction(onProgram(clearMessages), schema.Action{
			Name: "clear", Effect: schema.Looks, Settles: true,
			Doc:     "Hides the messages so far from the steps that follow. A failure's report still has them.",
			Example: "console.clear",
		}),
		interp.NewAction(onProgram(setObjectDepth), schema.Action{
			Name: "setObjectDepth", Effect: schema.Looks,
			Doc:     "Sets how far `console.get` looks into objects.",
			Example: "console.setObjectDepth depth: 4",
		}),
		interp.NewAction(tool.OnTab(listIssues), schema.Action{
			Name: "issues", ChromiumOnly: true, Effect: schema.Looks, Settles: true,
			Doc:     "Gives the problems that the browser itself found, such as a blocked script or a refused cookie.",
			Example: "let blocked = console.issues kind: \"csp\"\nexpect len(blocked) == 0",
			Result: schema.ListOf(schema.Record(
				tool.Field("kind", schema.Enum("csp", "cors", "mixed-content", "cookie", "deprecation", "other"), ""),
				tool.Field("message", schema.String, ""),
				tool.Field("url", schema.String, "What it is about, if that has an address."),
			)),
		}),
	}}
}

// consoleView is how steps see one program's log.
type consoleView struct{ cleared, depth int }

type consoleMessage struct {
	ID       string `json:"id" doc:"For [console.get]."`
	Type     string `json:"type" enum:"error warning info log debug" doc:"An uncaught exception is an error."`
	Text     string `json:"text"`
	URL      string `json:"url" doc:"The script or page that it came from."`
	Line     int    `json:"line" doc:"From 1; 0 if it is not known."`
	Column   int    `json:"column" doc:"Likewise."`
	Uncaught bool   `json:"uncaught" doc:"Whether it is an exception that nothing caught."`
}

func messageOf(m page.Message) consoleMessage {
	return consoleMessage{"message-" + strconv.Itoa(m.Number), m.Level, m.Text, m.URL, m.Line, m.Column, m.Uncaught}
}

type levelArgs struct {
	Type string `doc:"Only this type: error, warning, info, log or debug."`
}

type listArgs struct {
	levelArgs
	tool.Paging
}

func listMessages(ctx context.Context, call *interp.Call, p program, args listArgs) (interp.Answer, error) {
	return searchMessages(ctx, call, p, searchArgs{listArgs: args})
}

type searchArgs struct {
	tool.Search
	listArgs
}

func searchMessages(ctx context.Context, call *interp.Call, p program, args searchArgs) (interp.Answer, error) {
	found, err := findMessages(ctx, p, args.Type, args.Search, math.MaxInt)
	return interp.Gives(tool.Paged(call, found, args.Paging), err)
}

type recentArgs struct {
	levelArgs
	Count int `default:"50" doc:"How many."`
}

func recentMessages(ctx context.Context, _ *interp.Call, p program, args recentArgs) (interp.Answer, error) {
	return interp.Gives(findMessages(ctx, p, args.Type, tool.Search{}, max(0, args.Count)))
}

// findMessages gives the last messages that match, up to count. It fails if one of those may have been dropped.
func findMessages(ctx context.Context, p program, level string, search tool.Search, count int) ([]consoleMessage, error) {
	if level == "warn" {
		level = "warning"
	}
	// A misspelt type would find nothing, and so pass for a clean console.
	if level != "" && !slices.Contains(consoleLevels, level) {
		return nil, fault.New(fault.BadArgs, "`type` must be one of %s, not %q%s",
			strings.Join(consoleLevels, ", "), level, diag.DidYouMean(level, consoleLevels))
	}
	pattern, err := tool.Regex(search.Pattern, search.Flags)
	if err != nil {
		return nil, err
	}
	messages, err := p.Messages(ctx)
	if err != nil {
		return nil, err
	}
	found, sinceDrop := []consoleMessage{}, 0
	cleared, dropped := page.Noted[consoleView](p.Memory()).cleared, p.Log().LastDropped(level)
	for _, m := range messages {
		if m.Number <= cleared || level != "" && m.Level != level {
			continue
		}
		matches, err := pattern.Matches(m.Text)
		if err != nil {
			return nil, err
		}
		if matches {
			found = append(found, messageOf(m))
		}
		if matches && m.Number > dropped {
			sinceDrop++
		}
	}
	if dropped > cleared && sinceDrop < count {
		return nil, fault.New(fault.Limit, "the console dropped some of its first %d messages, so the list is not whole", dropped).
			WithNext("Ask for one `type`, since errors and warnings are dropped last, or put `console.clear` before what matters.")
	}
	return tool.Last(found, count), nil
}

type getArgs struct {
	ID         string `is:"required" doc:"Its id, from this run."`
	TextOffset int    `doc:"Leave out this many characters."`
	TextLimit  *int   `doc:"Give at most this many characters."`
	ArgsIndex  *int   `doc:"Only this argument of the call, from 0."`
}

func getMessage(ctx context.Context, _ *interp.Call, p program, args getArgs) (interp.Answer, error) {
	messages, err := p.Messages(ctx)
	if err != nil {
		return interp.Done(err)
	}
	i := slices.IndexFunc(messages, func(m page.Message) bool { return messageOf(m).ID == args.ID })
	if i < 0 {
		return interp.Done(fault.New(fault.NotFound, "the console has no message %q", args.ID).
			WithNext("Take an `id` from `console.list` in the same run."))
	}
	message := messageOf(messages[i])
	words := messages[i].Arguments(ctx, cmp.Or(page.Noted[consoleView](p.Memory()).depth, 2))
	switch {
	case args.ArgsIndex != nil:
		index := *args.ArgsIndex
		if index < 0 || index >= len(words) {
			return interp.Done(fault.New(fault.BadArgs, "`argsIndex` must be from 0 to %d, not %d", len(words)-1, index))
		}
		message.Text = words[index]
	case len(words) > 0 && !strings.Contains(words[0], "%"):
		message.Text = strings.Join(words, " ")
	}
	text := []rune(message.Text)
	text = text[min(max(args.TextOffset, 0), len(text)):]
	if args.TextLimit != nil {
		text = text[:min(max(*args.TextLimit, 0), len(text))]
	}
	message.Text = string(text)
	return interp.Gives(message, nil)
}

func clearMessages(ctx context.Context, _ *interp.Call, p program, _ struct{}) (interp.Answer, error) {
	messages, err := p.Messages(ctx)
	if err != nil {
		return interp.Done(err)
	}
	for _, latest := range tool.Last(messages, 1) {
		page.Noted[consoleView](p.Memory()).cleared = latest.Number
	}
	return interp.Done(nil)
}

type depthArgs struct {
	Depth int `is:"required" min:"1" max:"10" doc:"From 1 to 10; it starts at 2."`
}

func setObjectDepth(_ context.Context, _ *interp.Call, p program, args depthArgs) (interp.Answer, error) {
	page.Noted[consoleView](p.Memory()).depth = args.Depth
	return interp.Done(nil)
}

type issuesArgs struct {
	Kind string `enum:"csp cors mixed-content cookie deprecation other" doc:"Only this kind."`
	tool.Paging
}

func listIssues(ctx context.Context, call *interp.Call, tab *page.Tab, args issuesArgs) (interp.Answer, error) {
	issues, err := tab.Issues.List(ctx)
	if dropped := tab.Dropped().Issues; dropped > 0 && err == nil {
		err = tool.IncompleteLog(dropped, "issues")
	}
	kind := args.Kind
	issues = slices.DeleteFunc(issues, func(issue page.Issue) bool { return kind != "" && issue.Kind != kind })
	return interp.Gives(tool.Paged(call, issues, args.Paging), err)
}
