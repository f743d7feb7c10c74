package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
)

// Object is the protocol's RemoteObject.
type Object struct {
	Type, Subtype, ClassName, Description, UnserializableValue string
	ObjectID                                                   proto.RuntimeRemoteObjectID
	DeepSerializedValue                                        json.RawMessage
	Value                                                      json.RawMessage
	Preview                                                    *struct {
		Overflow   bool
		Properties []struct{ Name, Type, Value string }
	}
}

// Text is the object in a line, from what came with it.
func (o *Object) Text() string {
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
				start, _, cut := strings.Cut(p.Value, "…")
				if cut && len(p.Value) >= 100 {
					p.Value = start + "…"
				}
				p.Value = Quoted(p.Value)
			}
			entries = append(entries, o.entry(p.Name, cmp.Or(p.Value, p.Type)))
		}
		return o.enclose(entries, o.Preview.Overflow)
	}
	return cmp.Or(o.Description, string(o.Value), o.Type)
}

func (o *Object) isContainer() bool {
	return o.Type == "object" && (o.Subtype == "" || o.Subtype == "array")
}

func (o *Object) entry(name, value string) string {
	if o.Subtype == "array" {
		return value
	}
	return name + ": " + value
}

func (o *Object) enclose(entries []string, more bool) string {
	if more {
		entries = append(entries, "…")
	}
	if o.Subtype == "array" {
		return "[" + strings.Join(entries, ", ") + "]"
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// Property is a value of an object.
type Property struct {
	Name       string
	Value      *Object
	Enumerable bool
}

// Properties lists an object's own values. It runs no getter.
func (o *Object) Properties(ctx context.Context, link *Session) ([]Property, error) {
	var reply struct{ Result []Property }
	err := link.Call(ctx, proto.RuntimeGetProperties{ObjectID: o.ObjectID, OwnProperties: true}, &reply)
	return slices.DeleteFunc(reply.Result, func(p Property) bool { return p.Value == nil || !p.Enumerable }), err
}

// expanded is text that asks the program for what the object holds.
func (o *Object) expanded(ctx context.Context, link *Session, depth int) string {
	const mostEntries = 100
	if depth <= 0 || !o.isContainer() {
		return o.Text()
	}
	properties, err := o.Properties(ctx, link)
	if err != nil {
		return o.Text()
	}
	var entries []string
	for _, p := range properties[:min(len(properties), mostEntries)] {
		entries = append(entries, o.entry(p.Name, p.Value.Literal(ctx, link, depth-1)))
	}
	return o.enclose(entries, len(properties) > mostEntries)
}

// Literal is expanded for a value inside another: a string is quoted, and a function is only named as one.
func (o *Object) Literal(ctx context.Context, link *Session, depth int) string {
	switch o.Type {
	case "string":
		return Quoted(o.Text())
	case "function":
		return "function"
	}
	return o.expanded(ctx, link, depth)
}

// Quoted writes text as a JavaScript string.
func Quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(out.String(), "\n")
}

// brief is the object as an error's message, without its stack.
func (o *Object) brief() string {
	if o.Description == "" {
		return o.Text()
	}
	text, _, _ := strings.Cut(o.Description, "\n    at ")
	return text
}

// Exception is the protocol's ExceptionDetails.
type Exception struct {
	Text, URL          string
	LineNumber         int
	ColumnNumber       int
	Exception          *Object
	ExecutionContextID proto.RuntimeExecutionContextID
}

// Brief is what was thrown, without its stack.
func (e *Exception) Brief() string {
	if e.Exception == nil {
		return e.Text
	}
	return e.Exception.brief()
}

// Outcome is the reply to an evaluation or to a call of a function.
type Outcome struct {
	Result           Object
	ExceptionDetails *Exception
}

// Outcome waits for the reply to an evaluation or to a call of a function. What that threw is an *engine.ScriptError.
func (c *Call) Outcome(ctx context.Context) (Object, error) {
	var outcome Outcome
	err := c.Wait(ctx, &outcome)
	if err == nil && outcome.ExceptionDetails != nil {
		err = &engine.ScriptError{Text: outcome.ExceptionDetails.Brief()}
	}
	return outcome.Result, err
}
