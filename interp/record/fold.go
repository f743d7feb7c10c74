package record

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"seq/interp/locator"
)

// step is an event that a replay repeats, with what later events added to it.
type step struct {
	Event
	comments []string
	// unverified is set on typing that the page rewrote.
	unverified bool
	// matters is set on a step that later typing does not make needless: a click that opened
	// something, or text that the page took out of the field, as one for tags does.
	matters bool
	// opensChooser is set on a click or a key for which the page opened a file chooser.
	opensChooser bool
}

// folder turns events into steps, by merging each with the steps before it.
type folder struct {
	opts  Options
	steps []step
	// opening holds the comments made before any step.
	opening []string
}

func fold(events []Event, opts Options) *folder {
	f := &folder{opts: opts}
	for _, event := range events {
		f.add(event)
	}
	if !opts.RawEvents {
		f.dropNeedlessScrolls()
	}
	return f
}

// last returns the latest step if it is of one of the kinds.
func (f *folder) last(kinds ...Kind) *step {
	if n := len(f.steps); n > 0 && slices.Contains(kinds, f.steps[n-1].Kind) {
		return &f.steps[n-1]
	}
	return nil
}

// pop takes back the latest step, which the next one makes needless, and hands on its comments.
func (f *folder) pop(into *step) {
	n := len(f.steps) - 1
	into.comments = append(f.steps[n].comments, into.comments...)
	f.steps = f.steps[:n]
}

func (f *folder) add(event Event) {
	next := step{Event: event}
	switch event.Kind {
	case kindComment, kindRewrite, kindReaction, kindChooser:
		f.annotate(event)
		return
	case kindMissed:
		if before := f.last(kindMissed); before != nil && before.Value == event.Value {
			return
		}
	case kindInput, kindSelect, kindCheck:
		f.absorbApproach(&next)
	case kindText:
		if before := f.last(kindText); before != nil && before.Tab == event.Tab {
			before.Value += event.Value
			return
		}
	case kindUpload:
		f.absorbOpener(&next)
	case kindClick:
		if first := f.last(kindClick); first != nil && event.Count > 1 && first.Element == event.Element {
			first.Count++
			return
		}
		next.Count = 1
	case kindArrive:
		if f.last(kindArrive) != nil {
			f.pop(&next) // A redirect.
		}
		if len(f.steps) == 0 || !isStablePath(event.Value) {
			return
		}
	case kindKey, kindMove, kindScroll:
		if !f.opts.RawEvents && f.collapse(event) {
			return
		}
	}
	f.steps = append(f.steps, next)
}

// annotate applies an event that says something about the step before it.
func (f *folder) annotate(event Event) {
	switch event.Kind {
	case kindRewrite:
		if typing := f.last(kindInput); typing != nil && typing.Element == event.Element {
			typing.unverified, typing.matters = true, event.Empty
		}
	case kindReaction:
		if click := f.last(kindClick); click != nil {
			click.matters = true
		}
	case kindChooser:
		if opener := f.last(kindClick, kindKey); opener != nil {
			opener.opensChooser = true
		}
	default:
		if event.Category == "bug" || event.Category == "feature" {
			event.Value = strings.ToUpper(event.Category) + ": " + event.Value
		}
		f.comment(event.Value)
	}
}

func (f *folder) comment(text string) {
	comments := &f.opening
	for i := range f.steps {
		if kind := f.steps[i].Kind; kind != kindArrive && kind != kindScroll {
			comments = &f.steps[i].comments
		}
	}
	if !slices.Contains(*comments, text) {
		*comments = append(*comments, text)
	}
}

// absorbApproach drops what only led up to setting a field: earlier values, the click into it, Tab, and the Enter of a new line.
func (f *folder) absorbApproach(next *step) {
	if key := f.last(kindKey); key != nil && next.NewLine && strings.HasSuffix(key.Key, "Enter") {
		f.pop(next)
	}
	if before := f.last(kindClick, kindInput, kindSelect); before != nil && before.Element == next.Element && !before.matters {
		next.Target, next.RevealedBy = before.Target, before.RevealedBy
		next.unverified = before.unverified
		next.Keyed = next.Keyed || before.Keyed && !strings.Contains(next.Value, "\n")
		f.pop(next)
	}
	for key := f.last(kindKey); key != nil && !f.opts.RawEvents && leadsTo(key.Key, next.Kind); key = f.last(kindKey) {
		f.pop(next)
	}
}

// absorbOpener drops the click or the key that opened the chooser of an upload, which clicks its target by itself.
func (f *folder) absorbOpener(upload *step) {
	opener := f.last(kindClick, kindKey)
	if opener == nil || !opener.opensChooser && opener.Element != upload.Element {
		return
	}
	if opener.Kind == kindClick {
		upload.Target, upload.RevealedBy = opener.Target, opener.RevealedBy
	}
	f.pop(upload)
}

// leadsTo reports whether a key is how a person reaches or sets a field, which the step does by itself.
func leadsTo(key string, kind Kind) bool {
	return key == "Tab" || key == "Shift+Tab" || kind == kindCheck && (key == "Space" || strings.HasPrefix(key, "Arrow"))
}

// collapse merges a held key, or a run of moves or wheel turns, into the step that began it.
func (f *folder) collapse(event Event) bool {
	before := f.last(event.Kind)
	if before == nil || before.Tab != event.Tab {
		return false
	}
	switch event.Kind {
	case kindMove:
		before.Event = event
	case kindScroll:
		before.DeltaX += event.DeltaX
		before.DeltaY += event.DeltaY
	default:
		return event.Repeat && before.Key == event.Key
	}
	return true
}

// dropNeedlessScrolls keeps scrolling only where a later step has coordinates, since a step with a target scrolls to it.
func (f *folder) dropNeedlessScrolls() {
	needed := false
	for i, s := range slices.Backward(f.steps) {
		switch {
		case s.Kind == kindScroll && !needed:
			f.steps = slices.Delete(f.steps, i, i+1)
		case s.Kind == kindGoto || s.Kind == kindArrive:
			needed = false
		case f.opts.usesCoordinates(s.Event):
			needed = true
		}
	}
}

// usesCoordinates reports whether the event is written with a point instead of a target.
func (o Options) usesCoordinates(e Event) bool {
	switch e.Kind {
	case kindMove:
		return true
	case kindDrag:
		return e.To == nil || o.PreferCoordinates && !o.PreferSelectors && !e.InFrame
	case kindClick, kindRightClick:
		return !e.InFrame && !o.PreferSelectors && (o.PreferCoordinates || e.Tag == "canvas")
	}
	return false
}

// isStablePath reports whether an address's path is likely to be the same on the next run: it holds no id.
func isStablePath(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Scheme, "http") || strings.ContainsFunc(parsed.EscapedPath(), unicode.IsDigit) {
		return false
	}
	return !slices.ContainsFunc(strings.Split(parsed.Path, "/"), func(part string) bool { return utf8.RuneCountInString(part) > 24 })
}

// within returns the event with its locators prefixed by the way into its frame.
func (e Event) within(frame locator.Locator) Event {
	for _, target := range []*locator.Locator{&e.Target, &e.To, &e.RevealedBy} {
		if *target != nil {
			*target = slices.Concat(frame, *target)
		}
	}
	e.InFrame = len(frame) > 0
	return e
}
