package reader

import (
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// The entries of seq's logs stand for Playwright's events.

// logged is the argument of a listener.
type logged struct{ entry ir.Expr }

// eventPath starts the path of a listener's argument.
const eventPath = "event:"

// uncaught starts the console's entry for an exception, and untilStack is the group of the rest of its message.
const uncaught, untilStack = `^Uncaught (?:\(in promise\) )?`, `(.*?)(?=\n +at |$)`

// isEvent says whether an entry of a log is an event of this kind.
func (r *eventReader) isEvent(l *listener, entry ir.Expr) ir.Expr {
	thrown := field(entry, "uncaught")
	switch l.event {
	case exposedEvent:
		return apply(nil, "startsWith", field(entry, "text"), r.markOf(l))
	case "console":
		if r.mayExpose() {
			return both("and", negate(thrown), negate(apply(nil, "startsWith", field(entry, "text"), text(exposedMark))))
		}
		return negate(thrown)
	case "pageerror":
		return thrown
	case "response":
		return binary(field(entry, "status"), ">", number(0))
	case "requestfailed":
		return binary(field(entry, "failure"), "!=", text(""))
	}
	return literal(true)
}

// eventData gives an event that is stored, or made into text.
func (r *eventReader) eventData(path string, event *logged) ir.Expr {
	switch kind, member, _ := strings.Cut(strings.TrimPrefix(path, eventPath), "."); {
	case member != "":
		cannot("seq's log has nothing like the field `%s`", member)
	case kind == "pageerror":
		return r.definitions.pageError(event.entry)
	}
	return event.entry
}

// details maps the methods of an event to the fields that only `network.get` gives.
var details = map[string]string{
	"request.headers": "requestHeaders", "request.postDataJSON": "requestBody", "response.headers": "headers",
}

func (r *eventReader) eventCall(event *logged, path string) value {
	kind, name, _ := strings.Cut(strings.TrimPrefix(path, eventPath), ".")
	switch {
	case name == "request" || name == "response":
		return host{path: eventPath + name, of: event}
	case name == "ok":
		return binary(field(event.entry, "status"), "<", number(300))
	case name == "location" && kind == "console":
		place := r.newObject()
		place.put("url", r.note(field(event.entry, "url"), fact{kind: schema.KindString}))
		for _, part := range []string{"line", "column"} {
			place.put(part+"Number", apply(nil, "max", binary(field(event.entry, part), "-", number(1)), number(0)))
		}
		return place
	case name == "text" && kind == "console":
		return r.definitions.consoleText(event.entry)
	case name == "failure" && kind == "requestfailed":
		failure := r.newObject()
		failure.put("errorText", apply(nil, "match", field(event.entry, "failure"), &ir.Regex{Pattern: `^\S*`}))
		return failure
	case name == "status":
		return r.note(field(event.entry, name), fact{kind: schema.KindNumber})
	case name == "toString" && kind == "pageerror":
		return apply(nil, "match", field(event.entry, "text"), &ir.Regex{Pattern: uncaught + untilStack, Flags: "s"})
	case details[kind+"."+name] != "":
		withBody := literal(strings.HasPrefix(name, "post"))
		whole := r.pages.perform(nil, r.step("network.get", "id", field(event.entry, "id"), "includeBody", withBody))
		return field(whole.(ir.Expr), details[kind+"."+name])
	case slices.Contains(entryFields[logs[kind]], name):
		return r.note(field(event.entry, name), fact{kind: schema.KindString})
	}
	return cannot("seq's log has nothing like %s", path)
}

// entryFields lists, for each log, the methods of an event that are fields of its entry.
var entryFields = map[string][]string{"console.list": {"type"}, "network.list": {"url", "method", "resourceType"}}

// entryMethods lists all that an event may be asked.
var entryMethods = strings.Fields("type text location url method status ok resourceType headers postDataJSON failure request")

// storedEventCall reads a method of an event that one of the listeners has stored.
func (r *eventReader) storedEventCall(entry ir.Expr, name string) (result value) {
	why := ""
	for _, l := range r.test.listeners {
		why = r.try(func() { result = r.eventCall(&logged{entry}, eventPath+l.event+"."+name) })
		if why == "" {
			return result
		}
	}
	return cannot("%s", why)
}
