// Package record turns what a person does in a browser into a sequence.
//
// A script in every document reports each input with the locator that is unique at that moment, and
// the browser reports navigations, dialogs and tabs. Go holds the events, so a page that goes away
// loses none. They are folded into steps only when the recording is written.
package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"seq/interp/page"
)

// ErrCancelled means that the person pressed Cancel.
var ErrCancelled = errors.New("the recording was cancelled")

// pageTimeout bounds each question to a page, so that a frozen one cannot stall the recording.
const pageTimeout = 5 * time.Second

// Options tune a recording. The zero value suits most.
type Options struct {
	// Start is the address that was opened, if it may have led on to another than the tab shows.
	Start string
	// BaseURL is the workspace's. An address on its site is written as a path.
	BaseURL     string
	HideOverlay bool
	// RawEvents keeps every pointer move, wheel turn, repeat of a held key and Tab.
	RawEvents bool
	// IncludeHovers records where the pointer goes between clicks.
	IncludeHovers bool
	// PreferCoordinates clicks points instead of elements, as is otherwise done only on a canvas.
	PreferCoordinates bool
	// PreferSelectors clicks elements even on a canvas. It wins over PreferCoordinates.
	PreferSelectors bool
	// OnChange, if set, is given the recording so far after each event, and once before the first.
	OnChange func(*Recording)
}

// recorder is a recording in progress.
type recorder struct {
	observer  *page.Observer
	first     *page.Tab
	tabs      map[*page.Tab]*tabState
	named     int
	recording Recording
	started   time.Time
	passwords typedPasswords

	paused, picking bool
}

// Record records the tab, from the page that it shows, and the tabs that its context gets meanwhile.
// It returns when the person finishes, the tab or the browser closes, or ctx ends. Only Cancel, with
// ErrCancelled, discards what was done.
func Record(ctx context.Context, tab *page.Tab, opts Options) (*Recording, error) {
	setup, cancel := context.WithTimeout(ctx, 6*pageTimeout)
	defer cancel()
	start, _, err := tab.Location(setup)
	if err != nil {
		return nil, err
	}
	stopWatching, err := tab.Context().AddInitScript(setup, page.InitScript{Code: page.ScriptNamed("choosers").Source, Now: true})
	if err != nil {
		return nil, err
	}
	defer func() { go stopWatching(context.WithoutCancel(ctx)) }() //nolint:errcheck // It fails only with the tab.
	observer, err := tab.Context().Observe(setup, page.ScriptNamed("record"), "startCapture")
	if err != nil {
		return nil, err
	}
	defer observer.Broadcast("showRecorderState", nil)
	defer observer.Stop()
	r := &recorder{observer: observer, first: tab, tabs: map[*page.Tab]*tabState{tab: {history: []string{start}}}, passwords: typedPasswords{}}
	r.recording.opts = opts
	r.reset()
	r.recording.Start = cmp.Or(opts.Start, start)
	r.show()
	r.changed()
	for {
		happening, err := observer.Next(ctx)
		if err != nil || happening.Closed && happening.Tab == tab {
			return &r.recording, nil //nolint:nilerr // An interrupt or a closed window is one way to finish.
		}
		switch r.handle(ctx, happening) {
		case kindFinish:
			return &r.recording, nil
		case kindCancel:
			return nil, ErrCancelled
		}
	}
}

// handle takes in a happening, and returns the kind of event that it was.
func (r *recorder) handle(ctx context.Context, happening page.Happening) Kind {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pageTimeout)
	defer cancel()
	event := r.eventOf(ctx, happening)
	switch event.Kind {
	case "", kindFinish, kindCancel:
		return event.Kind
	case kindHello:
	case kindPause:
		r.paused = !r.paused
		if !r.paused {
			r.catchUp()
		}
	case kindPick:
		r.picking = !r.picking
	case kindPicked:
		r.picking = false
	case kindReset:
		r.reset()
		r.changed()
	default:
		if r.paused && !slices.Contains([]Kind{kindExpect, kindComment, kindPopup, kindOpenTab}, event.Kind) {
			return ""
		}
		r.add(event)
	}
	r.show()
	return event.Kind
}

func (r *recorder) add(event Event) {
	r.recording.Events = append(r.recording.Events, event)
	r.changed()
}

func (r *recorder) changed() {
	if tell := r.recording.opts.OnChange; tell != nil {
		tell(&r.recording)
	}
}

// reset starts again from the page that the first tab shows.
func (r *recorder) reset() {
	first := r.tabs[r.first]
	r.recording.Start, r.recording.Events, r.started = first.url(), nil, time.Now()
	first.history, first.at = []string{first.url()}, 0
}

// catchUp records the way to where each tab has gone during a pause.
func (r *recorder) catchUp() {
	for _, tab := range r.first.Context().Tabs() {
		if state := r.tabs[tab]; state != nil && state.movedUnseen {
			state.movedUnseen, state.history, state.at = false, []string{state.url()}, 0
			r.add(Event{Kind: kindGoto, Tab: state.name, Value: state.url()})
		}
	}
}

// eventOf returns the zero Event for a happening that is of no account.
func (r *recorder) eventOf(ctx context.Context, happening page.Happening) Event {
	if happening.Opened {
		return r.openTab(happening.Tab)
	}
	state := r.tabs[happening.Tab]
	var event Event
	switch {
	case state == nil:
		return Event{}
	case happening.Closed:
		// A popup may have closed itself, and the end of a run closes the others.
		delete(r.tabs, happening.Tab)
	case happening.Dialog != nil:
		dialog := happening.Dialog
		event = Event{Kind: kindDialog, State: dialog.Type, Checked: dialog.Accepted, Value: dialog.Text}
		if dialog.Text != "" && mayAskForSecret(dialog.Question) {
			event.Secret, event.Name, event.Element = true, dialog.Question, "prompt: "+dialog.Question
			r.passwords.takeFrom(&event)
		}
	case happening.Navigation != nil:
		navigation := *happening.Navigation
		navigation.URL = r.passwords.outOf(navigation.URL)
		event = state.navigate(navigation)
		state.movedUnseen = r.paused
	default:
		event = r.reported(ctx, happening, state)
	}
	event.Tab = state.name
	return event
}

func (r *recorder) reported(ctx context.Context, happening page.Happening, state *tabState) Event {
	var event Event
	if json.Unmarshal(happening.Report, &event) != nil {
		return Event{}
	}
	if event.Kind == kindInput && !event.Secret && (isCardNumber(event.Value) || r.passwords.has(event.Element)) {
		event.Secret = true
		r.hideEarlierInput(event.Element)
	}
	r.passwords.takeFrom(&event)
	if event.Kind == kindExpect && r.passwords.showIn(event.Value) {
		event.State, event.Value = "visible", ""
	}
	switch event.Kind {
	case kindTraverse:
		state.traversing = true
		return Event{}
	case kindParsed:
		r.observer.FindClosedRoots(ctx, happening)
		return Event{}
	}
	if event.Target == nil && event.Kind != kindHello {
		return event
	}
	frame, known := r.observer.FrameOf(ctx, happening)
	if !known && event.Kind != kindHello {
		return Event{Kind: kindMissed, Value: "the " + string(event.Kind) + " in a frame that went away at once"}
	}
	if event.Kind == kindUpload {
		for i := range event.Values {
			// Where the page has moved on already, the file's name has to do.
			if path, err := r.observer.FilePath(ctx, happening, "chosenFile", i); err == nil && path != "" {
				event.Values[i] = path
			}
		}
	}
	return event.within(frame)
}

// hideEarlierInput takes out of the recording the keys that were typed before a field's text turned out to be a secret.
func (r *recorder) hideEarlierInput(element string) {
	for i := range r.recording.Events {
		if event := &r.recording.Events[i]; event.Kind == kindInput && event.Element == element && !event.Secret {
			event.Secret = true
			r.passwords.takeFrom(event)
		}
	}
}

// show sends every document the state that page/overlay.js draws.
func (r *recorder) show() {
	lines, last := r.recording.Steps(), ""
	if len(lines) > 0 {
		last = lines[len(lines)-1]
	}
	r.observer.Broadcast("showRecorderState", map[string]any{
		"overlay": !r.recording.opts.HideOverlay, "hovers": r.recording.opts.IncludeHovers, "paused": r.paused, "picking": r.picking,
		"steps": len(lines), "last": last, "startedAt": r.started.UnixMilli(),
	})
}
