package bidi

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"seq/interp/engine"
	"seq/interp/engine/internal/remote"
	"seq/interp/internal/bounded"
)

type logEntry struct {
	Type, Method, Level, Text string
	Args                      []json.RawMessage
	Source                    struct{ Realm string }
	StackTrace                struct {
		CallFrames []struct {
			URL        string
			LineNumber int
		}
	}
}

// thrownForm tells an exception from Firefox's own complaints, such as one about a font, which come as the same kind of entry.
var thrownForm = regexp.MustCompile(`^(\w*(Error|Exception)\b|uncaught exception)`)

func (f *frame) onLog(entry logEntry) {
	message := engine.ConsoleMessage{Level: entry.Level, Text: entry.Text}
	stack := entry.StackTrace.CallFrames
	if len(stack) > 0 {
		message.URL, message.Line = stack[0].URL, stack[0].LineNumber+1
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
	if words := wordsOf(entry.Args); words != nil {
		message.Arguments = func(context.Context, int) []string { return words }
	}
	if uncaught || entry.Method == "error" {
		message.Error = &engine.PageError{
			Text: message.Text, Uncaught: uncaught, World: f.worldOf(entry.Source.Realm),
			FetchFailed: strings.Contains(entry.Text, "NetworkError when attempting to fetch"),
		}
	}
	f.tab.emit(message)
}

// wordsOf writes out a call's arguments at once, since Firefox keeps no handle on them.
func wordsOf(args []json.RawMessage) (words []string) {
	const longest = 10_000
	for _, arg := range args {
		value := decode[remoteValue](arg)
		word := value.Type
		if encoded, err := remote.JSON(arg); value.Type == "string" {
			word = decode[string](value.Value)
		} else if err == nil && value.Value != nil {
			word = string(encoded)
		}
		words = append(words, bounded.Text(word, longest))
	}
	return words
}
