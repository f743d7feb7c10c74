package debugger

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/fault"
)

// Breakpoint is a breakpoint or a logpoint, as a step sees it.
type Breakpoint struct {
	ID string `json:"id"`
	// Kind is line, logpoint, dom, event or xhr.
	Kind    string `json:"kind"`
	Where   string `json:"where"`
	Pending bool   `json:"pending"`
	Hits    int    `json:"hits"`
}

type breakpoint struct {
	Breakpoint
	set proto.Request
	// unset is nil for a line's, which goes by the id that the program gave it.
	unset proto.Request
	// trigger is what the program calls it in a pause.
	trigger string
	log     *Logpoint
	armed   map[*wire.Session]*wire.Call
}

// Place is a line of a script, which URL names whole, without its query, or by its ending. Column may be 0.
type Place struct {
	URL          string
	Line, Column int
}

// Logpoint logs where a breakpoint would stop.
type Logpoint struct {
	// Message has JavaScript in braces.
	Message          string
	Stack, Variables bool
	Most             int
}

// arm needs the debugger's lock.
func (p *breakpoint) arm(link *wire.Session) *wire.Call {
	p.armed[link] = link.Send(p.set)
	return p.armed[link]
}

type lineArmed struct {
	BreakpointID string
	Locations    []struct{}
}

// add arms a breakpoint in every frame or, if it is on an element, in the top page.
func (d *Debugger) add(ctx context.Context, point *breakpoint) (Breakpoint, error) {
	var calls []*wire.Call
	var ofMain *wire.Call
	d.change(func() {
		d.points, point.armed = append(d.points, point), map[*wire.Session]*wire.Call{}
		for _, link := range d.links {
			if link == d.main {
				ofMain = point.arm(link)
			} else if point.Kind != "dom" {
				calls = append(calls, point.arm(link))
			}
		}
	})
	resolved := point.unset != nil
	for _, call := range append(calls, ofMain) {
		var reply lineArmed
		// A frame that has gone since has no use for it.
		if err := d.await(ctx, call, &reply); err != nil && call == ofMain {
			return Breakpoint{}, cmp.Or(err, d.Remove(ctx, point.ID))
		}
		resolved = resolved || len(reply.Locations) > 0
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	point.Pending = point.Pending && !resolved
	return point.Breakpoint, nil
}

func (d *Debugger) newBreakpoint(kind, where string) *breakpoint {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.made++
	return &breakpoint{Breakpoint: Breakpoint{ID: "breakpoint-" + strconv.Itoa(d.made), Kind: kind, Where: where, Pending: true}}
}

// BreakAt stops at a line whenever the condition, if there is one, is truthy there. With a logpoint it logs instead.
func (d *Debugger) BreakAt(ctx context.Context, place Place, condition string, log *Logpoint) (Breakpoint, error) {
	point := d.newBreakpoint("line", place.URL+":"+strconv.Itoa(place.Line))
	if log != nil {
		point.Kind, point.log = "logpoint", log
		condition = "(" + cmp.Or(condition, "true") + "\n) && " + log.source(point.ID)
	}
	if err := cmp.Or(d.checkLine(place), d.checkSyntax(ctx, condition)); err != nil {
		return Breakpoint{}, err
	}
	// The program refuses a second breakpoint with the same pattern, and puts the pattern in its id.
	point.trigger = "|^" + point.ID + "$"
	request := proto.DebuggerSetBreakpointByURL{
		URLRegex: scriptPattern(place.URL) + point.trigger, LineNumber: place.Line - 1, Condition: condition,
	}
	if place.Column > 0 {
		request.ColumnNumber = new(place.Column - 1)
	}
	point.set = request
	return d.add(ctx, point)
}

// source is a condition that logs under the logpoint's name, and stops only if variables are to be read.
func (l *Logpoint) source(name string) string {
	var format, values strings.Builder
	for rest := l.Message; rest != ""; {
		text, code, after := cutHole(rest)
		format.WriteString(strings.ReplaceAll(text, "%", "%%"))
		if code != "" {
			format.WriteString("%o")
			fmt.Fprintf(&values, "(() => { try { return (%s\n) } catch (error) { return String(error) } })(), ", code)
		}
		rest = after
	}
	return fmt.Sprintf(`(console.context(%s).log(%s, %s""), %t)`,
		wire.Quoted(name), wire.Quoted(format.String()+"%s"), values.String(), l.Variables)
}

// cutHole cuts a message around its first pair of braces.
func cutHole(message string) (before, code, after string) {
	start, depth := strings.IndexByte(message, '{'), 0
	for i := start; i >= 0 && i < len(message); i++ {
		switch message[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return message[:start], message[start+1 : i], message[i+1:]
			}
		}
	}
	return message, "", ""
}

// Validate fails unless a logpoint could log at a place now.
func (d *Debugger) Validate(ctx context.Context, place Place, message string) error {
	if _, err := d.scriptsAt(place.URL); err != nil {
		return err
	}
	point, err := d.BreakAt(ctx, place, "false", &Logpoint{Message: message})
	if err == nil {
		err = d.Remove(ctx, point.ID)
	}
	if err == nil && point.Pending {
		return fault.New(fault.NotFound, "no code can run at %s", point.Where).
			WithNext("Choose a line with a statement, in a function that the program can still call.")
	}
	return err
}

// checkSyntax is there because a condition that does not parse is simply never true.
func (d *Debugger) checkSyntax(ctx context.Context, code string) error {
	if code == "" {
		return nil
	}
	var reply wire.Outcome
	if err := d.await(ctx, d.main.Send(proto.RuntimeCompileScript{Expression: code}), &reply); err != nil || reply.ExceptionDetails == nil {
		return err
	}
	return fault.New(fault.EvalError, "the breakpoint's JavaScript does not parse: %s", reply.ExceptionDetails.Brief())
}

// BreakOnEvent stops in the listeners of an event, on any kind of target if none is named.
func (d *Debugger) BreakOnEvent(ctx context.Context, event, target string) (Breakpoint, error) {
	point := d.newBreakpoint("event", event)
	request := proto.DOMDebuggerSetEventListenerBreakpoint{EventName: strings.TrimPrefix(event, "listener:"), TargetName: target}
	point.set, point.unset, point.trigger = request, proto.DOMDebuggerRemoveEventListenerBreakpoint(request), "listener:"+request.EventName
	return d.add(ctx, point)
}

// BreakOnRequest stops where a script sends a request whose address holds the text.
func (d *Debugger) BreakOnRequest(ctx context.Context, text string) (Breakpoint, error) {
	point := d.newBreakpoint("xhr", text)
	point.set, point.unset, point.trigger = proto.DOMDebuggerSetXHRBreakpoint{URL: text}, proto.DOMDebuggerRemoveXHRBreakpoint{URL: text}, text
	return d.add(ctx, point)
}

// BreakOnChange stops where a script makes that kind of change to the top page's first match of plain CSS.
func (d *Debugger) BreakOnChange(ctx context.Context, selector, change string) (Breakpoint, error) {
	var matches struct{ NodeIDs []proto.DOMNodeID }
	var document struct{ Result wire.Object }
	// Asking for the document again would take the ids of its nodes, and so their breakpoints, away.
	err := d.await(ctx, d.main.Send(proto.RuntimeEvaluate{Expression: "document"}), &document)
	var node proto.DOMRequestNodeResult
	if err == nil {
		_ = d.await(ctx, d.main.Send(proto.DOMRequestNode{ObjectID: document.Result.ObjectID}), &node)
	}
	if err == nil && node.NodeID == 0 {
		var fresh struct{ Root proto.DOMRequestNodeResult }
		err = d.await(ctx, d.main.Send(proto.DOMGetDocument{Depth: new(0)}), &fresh)
		node = fresh.Root
	}
	if err == nil {
		err = d.await(ctx, d.main.Send(proto.DOMQuerySelectorAll{NodeID: node.NodeID, Selector: selector}), &matches)
	}
	switch {
	case wire.RefusedWith(err, "while querying"):
		return Breakpoint{}, fault.New(fault.BadArgs, "%q is not plain CSS", selector)
	case err != nil:
		return Breakpoint{}, err
	case len(matches.NodeIDs) == 0:
		return Breakpoint{}, d.page.NotFound(selector)
	}
	point := d.newBreakpoint("dom", selector+" "+change)
	request := proto.DOMDebuggerSetDOMBreakpoint{NodeID: matches.NodeIDs[0], Type: proto.DOMDebuggerDOMBreakpointType(change)}
	point.set, point.unset, point.trigger = request, proto.DOMDebuggerRemoveDOMBreakpoint(request), change
	return d.add(ctx, point)
}

// countHits returns the breakpoint that a pause is for, and whether a logpoint wants variables read. It needs d.mu.
func (d *Debugger) countHits(event pausedEvent) (stopped *breakpoint, logged bool) {
	for _, point := range d.points {
		isPoint := func(id string) bool { return strings.HasSuffix(id, point.trigger) }
		hit := point.unset == nil && slices.ContainsFunc(event.HitBreakpoints, isPoint)
		switch point.Kind {
		case "logpoint":
			logged = logged || hit
			continue
		case "event":
			hit = event.Reason == "EventListener" && event.Data.EventName == point.trigger
		case "xhr":
			hit = event.Reason == "XHR" && event.Data.BreakpointURL == point.trigger
		case "dom":
			hit = event.Reason == "DOM" && event.Data.Type == point.trigger
		}
		if hit {
			point.Hits, stopped = point.Hits+1, point
		}
	}
	return stopped, logged
}

func (d *Debugger) onResolved(id string) {
	d.change(func() {
		for _, point := range d.points {
			point.Pending = point.Pending && !strings.HasSuffix(id, point.trigger)
		}
	})
}

// Admit counts a message that a logpoint has logged, and may add its stack. It reports false once that has logged its most.
func (d *Debugger) Admit(message *wire.Message) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	point := d.find(message.Console)
	switch {
	case point == nil || point.log == nil:
		return true
	case point.Hits >= point.log.Most:
		return false
	}
	point.Hits++
	if point.Hits == point.log.Most {
		point.disarm()
	}
	for _, frame := range message.Stack {
		if point.log.Stack && frame.URL != "" {
			message.Text += "\n  at " + CallFrame{Function: frame.FunctionName, URL: frame.URL, Line: frame.LineNumber + 1}.String()
		}
	}
	return true
}

func (d *Debugger) logVariables(pause *Pause, resume bool) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	top := pause.Stack[0]
	variables, _ := pause.Variables(ctx, top, 1, func(scope, _ string) bool { return scope == "local" || scope == "block" })
	var words []string
	for _, v := range variables {
		words = append(words, v.Name+" = "+v.Value)
	}
	d.log(engine.ConsoleMessage{Level: "log", Text: strings.Join(words, ", "), URL: top.URL, Line: top.Line})
	if resume {
		pause.link.Send(proto.DebuggerResume{})
	}
}

// disarm needs the debugger's lock.
func (p *breakpoint) disarm() (calls []*wire.Call) {
	for link := range p.armed {
		unset := p.unset
		if unset == nil {
			var reply lineArmed
			if !isDone(p.armed[link]) || p.armed[link].Wait(context.Background(), &reply) != nil {
				continue
			}
			unset = proto.DebuggerRemoveBreakpoint{BreakpointID: proto.DebuggerBreakpointID(reply.BreakpointID)}
		}
		calls = append(calls, link.Send(unset))
	}
	clear(p.armed)
	return calls
}

// find needs d.mu.
func (d *Debugger) find(id string) *breakpoint {
	if i := slices.IndexFunc(d.points, func(p *breakpoint) bool { return p.ID == id }); i >= 0 {
		return d.points[i]
	}
	return nil
}

// Breakpoints lists them in the order in which they were set.
func (d *Debugger) Breakpoints() []Breakpoint {
	d.mu.Lock()
	defer d.mu.Unlock()
	list := make([]Breakpoint, len(d.points))
	for i, point := range d.points {
		list[i] = point.Breakpoint
	}
	return list
}

// Remove removes a breakpoint or a logpoint.
func (d *Debugger) Remove(ctx context.Context, id string) error {
	return d.alter(ctx, id, func(point *breakpoint) []*wire.Call {
		d.points = slices.DeleteFunc(d.points, func(other *breakpoint) bool { return other == point })
		return point.disarm()
	})
}

// ResetCounter lets a logpoint log its most again.
func (d *Debugger) ResetCounter(ctx context.Context, id string) error {
	return d.alter(ctx, id, func(point *breakpoint) (calls []*wire.Call) {
		point.Hits = 0
		if len(point.armed) == 0 {
			for _, link := range d.links {
				calls = append(calls, point.arm(link))
			}
		}
		return calls
	})
}

var recordedID = regexp.MustCompile(`^\d+:(\d+):\d+:(.+)`)

// alter changes a breakpoint under the lock. The id may also be V8's, as a recorded step has it.
func (d *Debugger) alter(ctx context.Context, id string, change func(*breakpoint) []*wire.Call) error {
	var calls []*wire.Call
	var known []string
	var point *breakpoint
	d.change(func() {
		point = d.find(id)
		for _, other := range d.points {
			known = append(known, other.ID+" ("+other.Where+")")
			if point == nil && other.isRecordedAs(id) {
				point = other
			}
		}
		if point != nil {
			calls = change(point)
		}
	})
	if point == nil {
		return fault.New(fault.NotFound, "there is no breakpoint %q", id).WithFound(known...).
			WithNext("Use the `id` of what `breakpoint.set` gave.")
	}
	for _, call := range calls {
		// A frame or an element that has gone has taken its breakpoint along.
		if err := d.await(ctx, call, nil); err != nil && fault.CodeOf(err) != fault.ToolFailed {
			return err
		}
	}
	return nil
}

func (p *breakpoint) isRecordedAs(id string) bool {
	line, isLine := p.set.(proto.DebuggerSetBreakpointByURL)
	parts := recordedID.FindStringSubmatch(id)
	if !isLine || parts == nil || parts[1] != strconv.Itoa(line.LineNumber) {
		return false
	}
	// The recording's site may have been another.
	name := func(address string) string {
		address, _, _ = strings.Cut(address, "?")
		return path.Base(address)
	}
	return name(parts[2]) == name(p.Where[:strings.LastIndexByte(p.Where, ':')])
}
