package bidi

import (
	"bytes"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"seq/interp/engine"
	"seq/interp/internal/bounded"
	"seq/interp/internal/signal"
)

type logEntry struct {
	Type, Method, Level, Text string
	Args                      []remoteValue
	Source                    struct{ Realm string }
	StackTrace                struct {
		CallFrames []struct {
			URL          string
			LineNumber   int
			ColumnNumber int
		}
	}
}

// thrownForm tells an exception from Firefox's own complaints, such as one about a font, which come as the same kind of entry.
var thrownForm = regexp.MustCompile(`^(\w*(Error|Exception)\b|uncaught exception)`)

func (f *frame) onLog(entry logEntry) {
	message := engine.ConsoleMessage{Level: entry.Level, Text: entry.Text}
	stack := entry.StackTrace.CallFrames
	if len(stack) > 0 {
		message.URL, message.Line, message.Column = stack[0].URL, stack[0].LineNumber+1, stack[0].ColumnNumber+1
	}
	uncaught := entry.Type == "javascript" && (len(stack) > 0 || thrownForm.MatchString(entry.Text))
	switch {
	case uncaught:
		message.Text = "Uncaught " + strings.TrimPrefix(entry.Text, "uncaught exception: ")
	case entry.Type == "javascript":
		return
	case entry.Level == "warn":
		message.Level = "warning"
	case entry.Level == "info" && entry.Method != "info":
		message.Level = "log"
	}
	if len(entry.Args) > 0 {
		message.Arguments = arguments(entry.Args)
		// Firefox's own text names an object only by its kind.
		if entry.Method != "assert" && !strings.Contains(string(entry.Args[0].Value), "%") && !slices.ContainsFunc(entry.Args, isOpaque) {
			message.Text = strings.Join(message.Arguments(context.Background(), 1), " ")
		}
	}
	if uncaught || entry.Method == "error" {
		message.Error = &engine.PageError{
			Text: message.Text, Uncaught: uncaught, World: f.worldOf(entry.Source.Realm),
			FetchFailed: strings.Contains(entry.Text, "NetworkError when attempting to fetch"),
		}
	}
	f.tab.emit(message)
	if uncaught {
		f.tab.exceptions.noteTold()
	}
}

// isOpaque reports whether only Firefox's own text says anything of a value, as of an error.
func isOpaque(value remoteValue) bool {
	return !slices.Contains([]string{"string", "number", "boolean", "null", "undefined", "object", "array"}, value.Type)
}

// arguments keeps as little of them as it can, since a log holds them long.
func arguments(args []remoteValue) func(context.Context, int) []string {
	const longest = 10_000
	for i, arg := range args {
		if len(arg.Value) > longest {
			args[i] = remoteValue{Type: bounded.Text(arg.text(1), longest)}
		}
	}
	return func(_ context.Context, depth int) (words []string) {
		for _, arg := range args {
			words = append(words, arg.text(max(depth, 1)))
		}
		return words
	}
}

// text writes a value as a console does, looking so deep into objects.
func (v remoteValue) text(depth int) string {
	inner := func(value remoteValue) string {
		if value.Type == "string" {
			return strconv.Quote(value.text(0))
		}
		return value.text(depth - 1)
	}
	var parts []string
	switch {
	case v.Type == "array" && depth > 0:
		for _, item := range decode[[]remoteValue](v.Value) {
			parts = append(parts, inner(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Type == "object" && depth > 0:
		for _, field := range decode[[][2]json.RawMessage](v.Value) {
			parts = append(parts, decode[string](field[0])+": "+inner(decode[remoteValue](field[1])))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case v.Type == "array":
		return "Array(" + strconv.Itoa(len(decode[[]json.RawMessage](v.Value))) + ")"
	case v.Type == "object":
		return "Object"
	case bytes.HasPrefix(v.Value, []byte(`"`)):
		return decode[string](v.Value)
	case v.Type == "number" || v.Type == "boolean":
		return string(v.Value)
	}
	return v.Type
}

// exceptions keeps a reply from overtaking the word of an exception that was thrown before it.
type exceptions struct {
	thrown, told atomic.Int64
	changed      signal.Signal
}

func (e *exceptions) noteTold() {
	// A worker's exception may have had no event.
	e.told.Store(min(e.told.Load()+1, e.thrown.Load()))
	e.changed.Fire()
}

func (e *exceptions) awaitTold(ctx context.Context) {
	// Some error events, such as a ResizeObserver's, are never logged.
	const patience = time.Second
	for owed := e.thrown.Load(); e.told.Load() < owed; {
		changed := e.changed.Next()
		if e.told.Load() >= owed {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		case <-time.After(patience):
			e.told.Store(owed)
		}
	}
}
