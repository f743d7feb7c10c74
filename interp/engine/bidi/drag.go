package bidi

import (
	"cmp"
	"context"
	"encoding/json"

	"seq/interp/engine"
)

// Once a native drag has begun, document.js stands in for its events.

// InterceptDrags has nothing to do: Firefox hands no driver's drag to the system.
func (*tab) InterceptDrags(bool) {}

func (f *frame) onDragStart(data string) {
	t := f.tab
	t.browser.locked(func() { t.input.dragged, t.input.source, t.input.target = data, f, nil })
	t.emit(engine.DragBegan{Data: json.RawMessage(data)})
}

// standIn calls a function of document.js, and gives the value as Firefox describes it.
func (f *frame) standIn(ctx context.Context, function string, args ...any) (remoteValue, error) {
	result, err := resultOf(ctx, f.callInSandbox("(...args) => seqEngine."+function+"(...args)", args...))
	return decode[remoteValue](result), err
}

// dragTo follows a point down through the frames. It needs the browser's mutex.
func (t *tab) dragTo(at engine.Point) engine.Wait {
	drag := t.input
	return func(ctx context.Context) error {
		f := t.main
		for {
			answer, err := f.standIn(ctx, "dragTo", drag.dragged, at.X, at.Y)
			if err != nil {
				return err
			}
			inner := decode[[]remoteValue](answer.Value)
			if len(inner) != 3 {
				break
			}
			f, at = &frame{tab: t, id: inner[0].frameID()}, engine.Point{X: decode[float64](inner[1].Value), Y: decode[float64](inner[2].Value)}
		}
		t.browser.locked(func() { t.input.target = f })
		if drag.target != nil && drag.target.id != f.id {
			_, _ = drag.target.standIn(ctx, "drop", drag.dragged, false) // The frame that was left may have gone.
		}
		return nil
	}
}

// release lets go of a button unseen, and ends the native drag if there is one. It needs the browser's mutex.
func (t *tab) release(button engine.Button, drops bool) engine.Wait {
	drag := t.input
	t.input.source, t.input.target = nil, nil
	return func(ctx context.Context) (err error) {
		for _, f := range t.frames() {
			f.callInSandbox(`() => seqEngine.swallowRelease()`)
		}
		var dropped remoteValue
		if drag.target != nil {
			dropped, err = drag.target.standIn(ctx, "drop", drag.dragged, drops)
		}
		if drag.source != nil {
			effect := cmp.Or(decode[string](dropped.Value), "none")
			_, _ = drag.source.standIn(ctx, "endDrag", drag.dragged, effect) // The drop may have taken its document away.
		}
		return cmp.Or(t.perform(actionList{{"mouse": {"type": "pointerUp", "button": buttonNumbers[button]}}})(ctx), err)
	}
}
