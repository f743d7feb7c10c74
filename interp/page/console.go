package page

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

const (
	mostMessages   = 1000
	longestMessage = 10_000
)

// Console is the log of a tab or a Node process. It lasts across navigations.
type Console struct {
	mu       sync.Mutex
	messages []Message
	count    int
	// lastDropped holds a number for each level, and under "" the highest.
	lastDropped map[string]int
	// logpoint, if set, may amend or drop what a named console logs.
	logpoint func(name string, stack []stackFrame, text string) (amended string, keep bool)
}

// Message is a console message or an uncaught exception.
type Message struct {
	// Number counts the log's messages from 1.
	Number int
	// Level is error, warning, info, log or debug.
	Level, Text, URL string
	Line             int

	link *cdp.Session
	// args lacks the long texts, which Text has.
	args []object
}

type stackFrame struct {
	FunctionName, URL string
	LineNumber        int
}

type consoleCall struct {
	Type, Context string
	Args          []object
	StackTrace    struct{ CallFrames []stackFrame }
}

type thrown struct {
	Text, URL  string
	LineNumber int
	Exception  *object
}

// Log returns the tab's console.
func (t *Tab) Log() *Console { return &t.console }

// Messages returns the log, oldest first. Past a thousand, the oldest are dropped, errors and warnings last.
func (c *Console) Messages() []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.messages)
}

func (c *Console) setLogpoints(admit func(name string, stack []stackFrame, text string) (string, bool)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.logpoint = admit
}

func (c *Console) watch(link *cdp.Session) {
	watchConsole(link, func() []*Console { return []*Console{c} })
}

// watchConsole adds what a session logs to the consoles that hear it at that moment.
func watchConsole(link *cdp.Session, consoles func() []*Console) {
	cdp.OnRaw(link, "Runtime.consoleAPICalled", func(event consoleCall) {
		for _, c := range consoles() {
			c.onCall(link, event)
		}
	})
	cdp.OnRaw(link, "Runtime.exceptionThrown", func(event struct{ ExceptionDetails thrown }) {
		details := event.ExceptionDetails
		text := strings.TrimSpace(details.Text + " " + details.Exception.text())
		for _, c := range consoles() {
			c.add(Message{Level: "error", Text: text, URL: details.URL, Line: details.LineNumber + 1})
		}
	})
}

// LastDropped returns the number of the newest message of a level, or of any level for "", that the log has dropped; or 0.
func (c *Console) LastDropped(level string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lastDropped[level]
}

func (c *Console) onCall(link *cdp.Session, event consoleCall) {
	message := Message{Level: "log", Text: formatted(event.Args), link: link, args: slices.Clone(event.Args)}
	switch event.Type {
	case "error", "warning", "info", "debug":
		message.Level = event.Type
	case "assert":
		message.Level, message.Text = "error", "Assertion failed: "+message.Text
	case "endGroup", "clear":
		return
	}
	if stack := event.StackTrace.CallFrames; len(stack) > 0 {
		message.URL, message.Line = stack[0].URL, stack[0].LineNumber+1
	}
	for i, arg := range message.args {
		if arg.Preview = nil; arg.ObjectID == "" {
			arg = object{Description: clipped(arg.text(), longestMessage)}
		}
		message.args[i] = arg
	}
	c.mu.Lock()
	logpoint := c.logpoint
	c.mu.Unlock()
	keep := true
	if name, _, _ := strings.Cut(event.Context, "#"); logpoint != nil && name != "" {
		message.Text, keep = logpoint(name, event.StackTrace.CallFrames, message.Text)
	}
	if keep {
		c.add(message)
	}
}

func (c *Console) add(message Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count++
	message.Number, message.Text, message.URL = c.count, clipped(message.Text, longestMessage), clipped(message.URL, longestURL)
	var before []Message
	if isFull(c.messages, mostMessages) {
		before = slices.Clone(c.messages)
	}
	c.messages = bounded(c.messages, message, mostMessages, func(old Message) bool {
		return old.Level != "error" && old.Level != "warning" && old.Number < c.count-mostMessages/4
	})
	for _, old := range before {
		if _, kept := slices.BinarySearchFunc(c.messages, old, func(a, b Message) int { return a.Number - b.Number }); !kept {
			c.noteDropped(old)
		}
	}
}

func (c *Console) noteDropped(message Message) {
	if c.lastDropped == nil {
		c.lastDropped = map[string]int{}
	}
	for _, level := range []string{"", message.Level} {
		c.lastDropped[level] = max(c.lastDropped[level], message.Number)
	}
}

// Arguments writes out what the call was given, looking that deep into objects.
// Those of a page that has been left give only their kind.
func (m Message) Arguments(ctx context.Context, depth int) []string {
	texts := make([]string, len(m.args))
	for i, arg := range m.args {
		texts[i] = arg.expanded(ctx, m.link, depth)
	}
	return texts
}

// formatted joins a call's arguments as the browser's console does, with %s and its kin replaced.
func formatted(args []object) string {
	var words []string
	if len(args) > 1 && args[0].Type == "string" {
		var first string
		first, args = substituted(args[0].text(), args[1:])
		words = append(words, first)
	}
	for _, arg := range args {
		words = append(words, arg.text())
	}
	return strings.Join(words, " ")
}

func substituted(format string, args []object) (text string, rest []object) {
	var out strings.Builder
	for i := 0; i < len(format); i++ {
		switch {
		case format[i] != '%' || i+1 == len(format):
			out.WriteByte(format[i])
		case format[i+1] == '%':
			out.WriteByte('%')
			i++
		case len(args) > 0 && strings.IndexByte("sdifoOc", format[i+1]) >= 0:
			if i++; format[i] != 'c' {
				out.WriteString(args[0].text())
			}
			args = args[1:]
		default:
			out.WriteByte('%')
		}
	}
	return out.String(), args
}

// object is the protocol's RemoteObject.
type object struct {
	Type, Subtype, Description, ObjectID, UnserializableValue string
	Value                                                     json.RawMessage
	Preview                                                   *struct {
		Overflow   bool
		Properties []struct{ Name, Type, Value string }
	}
}

// text is the object in a line, from what came with it.
func (o *object) text() string {
	switch {
	case o == nil:
		return ""
	case o.Type == "string":
		var text string
		_ = json.Unmarshal(o.Value, &text) // The protocol sent it as a string.
		return text
	case o.Preview != nil && o.isContainer():
		var entries []string
		for _, p := range o.Preview.Properties {
			if p.Type == "string" {
				// The browser cuts the middle out of a long text. With its end left in, a secret would not be recognised.
				if start, _, cut := strings.Cut(p.Value, "…"); cut && len(p.Value) >= 100 {
					p.Value = start + "…"
				}
				p.Value = quoted(p.Value)
			}
			entries = append(entries, o.entry(p.Name, cmp.Or(p.Value, p.Type)))
		}
		return o.enclose(entries, o.Preview.Overflow)
	}
	return cmp.Or(o.Description, string(o.Value), o.Type)
}

func (o *object) isContainer() bool {
	return o.Type == "object" && (o.Subtype == "" || o.Subtype == "array")
}

func (o *object) entry(name, value string) string {
	if o.Subtype == "array" {
		return value
	}
	return name + ": " + value
}

func (o *object) enclose(entries []string, more bool) string {
	if more {
		entries = append(entries, "…")
	}
	if o.Subtype == "array" {
		return "[" + strings.Join(entries, ", ") + "]"
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

type property struct {
	Name       string
	Value      *object
	Enumerable bool
}

// properties lists an object's own values. It runs no getter.
func (o *object) properties(ctx context.Context, link *cdp.Session) ([]property, error) {
	var reply struct{ Result []property }
	err := link.SendRaw("Runtime.getProperties", map[string]any{"objectId": o.ObjectID, "ownProperties": true}).Wait(ctx, &reply)
	return slices.DeleteFunc(reply.Result, func(p property) bool { return p.Value == nil || !p.Enumerable }), err
}

// expanded is text that asks the program for what the object holds.
func (o *object) expanded(ctx context.Context, link *cdp.Session, depth int) string {
	const mostEntries = 100
	if depth <= 0 || !o.isContainer() {
		return o.text()
	}
	properties, err := o.properties(ctx, link)
	if err != nil {
		return o.text()
	}
	var entries []string
	for _, p := range properties[:min(len(properties), mostEntries)] {
		entries = append(entries, o.entry(p.Name, p.Value.literal(ctx, link, depth-1)))
	}
	return o.enclose(entries, len(properties) > mostEntries)
}

// literal is expanded for a value inside another: a string is quoted, and a function is only named as one.
func (o *object) literal(ctx context.Context, link *cdp.Session, depth int) string {
	switch o.Type {
	case "string":
		return quoted(o.text())
	case "function":
		return "function"
	}
	return o.expanded(ctx, link, depth)
}

// quoted writes text as a JavaScript string.
func quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(out.String(), "\n")
}

// Messages returns the tab's console. That of a closed tab is whole, but one that ended with the link is a failure.
func (t *Tab) Messages(context.Context) ([]Message, error) {
	if err := t.Err(); fault.CodeOf(err) == fault.NoBrowser {
		return nil, err
	}
	return t.console.Messages(), nil
}
