package wire

import (
	"context"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/internal/bounded"
)

// StackFrame is one call on the way to a console message.
type StackFrame struct {
	FunctionName, URL string
	LineNumber        int
	ColumnNumber      int
}

// Message is a console message or an uncaught exception, with what only the protocol knows of it.
type Message struct {
	engine.ConsoleMessage
	World proto.RuntimeExecutionContextID
	// Console is the name of the console that was called, unless that is the usual one.
	Console string
	Stack   []StackFrame
}

type consoleCall struct {
	Type, Context      string
	Args               []Object
	ExecutionContextID proto.RuntimeExecutionContextID
	StackTrace         struct{ CallFrames []StackFrame }
}

// OnConsole calls handle, in the read loop, for all that a session logs.
func OnConsole(link *Session, handle func(Message)) {
	OnRaw(link, "Runtime.consoleAPICalled", func(call consoleCall) {
		if call.Type != "endGroup" && call.Type != "clear" {
			handle(call.message(link))
		}
	})
	OnRaw(link, "Runtime.exceptionThrown", func(event struct{ ExceptionDetails Exception }) {
		thrown := event.ExceptionDetails
		handle(Message{World: thrown.ExecutionContextID, ConsoleMessage: engine.ConsoleMessage{
			Level: "error", Text: strings.TrimSpace(thrown.Text + " " + thrown.Exception.Text()),
			URL: thrown.URL, Line: thrown.LineNumber + 1, Column: thrown.ColumnNumber + 1,
			Error: pageError("Uncaught "+thrown.Brief(), true),
		}})
	})
}

func pageError(text string, uncaught bool) *engine.PageError {
	return &engine.PageError{Text: text, Uncaught: uncaught, FetchFailed: strings.Contains(text, "Failed to fetch")}
}

func (call consoleCall) message(link *Session) Message {
	message := Message{World: call.ExecutionContextID, Stack: call.StackTrace.CallFrames}
	message.Console, _, _ = strings.Cut(call.Context, "#")
	message.Level, message.Text, message.Arguments = "log", formatted(call.Args), arguments(link, call.Args)
	switch call.Type {
	case "error":
		words := make([]string, len(call.Args))
		for i, arg := range call.Args {
			words[i] = arg.brief()
		}
		message.Level, message.Error = "error", pageError(strings.Join(words, " "), false)
	case "warning", "info", "debug":
		message.Level = call.Type
	case "assert":
		message.Level, message.Text = "error", "Assertion failed: "+message.Text
	}
	if len(message.Stack) > 0 {
		top := message.Stack[0]
		message.URL, message.Line, message.Column = top.URL, top.LineNumber+1, top.ColumnNumber+1
	}
	return message
}

// arguments keeps as little of them as it can, since a log holds them long. Those of a page that has been left give only their kind.
func arguments(link *Session, args []Object) func(context.Context, int) []string {
	const longest = 10_000
	kept := make([]Object, len(args))
	for i, arg := range args {
		arg.Preview = nil
		if arg.ObjectID == "" {
			arg = Object{Description: bounded.Text(arg.Text(), longest)}
		}
		kept[i] = arg
	}
	return func(ctx context.Context, depth int) []string {
		texts := make([]string, len(kept))
		for i, arg := range kept {
			texts[i] = arg.expanded(ctx, link, depth)
		}
		return texts
	}
}

// formatted joins a call's arguments as the browser's console does, with %s and its kin replaced.
func formatted(args []Object) string {
	var words []string
	if len(args) > 1 && args[0].Type == "string" {
		var first string
		first, args = substituted(args[0].Text(), args[1:])
		words = append(words, first)
	}
	for _, arg := range args {
		words = append(words, arg.Text())
	}
	return strings.Join(words, " ")
}

func substituted(format string, args []Object) (text string, rest []Object) {
	var out strings.Builder
	for i := 0; i < len(format); i++ {
		switch {
		case format[i] != '%' || i+1 == len(format):
			out.WriteByte(format[i])
		case format[i+1] == '%':
			out.WriteByte('%')
			i++
		case len(args) > 0 && strings.IndexByte("sdifoOc", format[i+1]) >= 0:
			i++
			if format[i] != 'c' {
				out.WriteString(args[0].Text())
			}
			args = args[1:]
		default:
			out.WriteByte('%')
		}
	}
	return out.String(), args
}
