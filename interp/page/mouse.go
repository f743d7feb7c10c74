package page

import (
	"cmp"
	"slices"

	"seq/interp/engine"
)

// mouse is where a tab's pointer is and which buttons are down. It makes the events that change that.
type mouse struct {
	tab *Tab
	// at is nil until the pointer has been moved.
	at      *Point
	buttons []Button
}

// Pointer says where the pointer is. It starts in the window's top left corner.
func (in *Input) Pointer() (at Point) {
	in.tab.locked(func() {
		if in.tab.mouse.at != nil {
			at = *in.tab.mouse.at
		}
	})
	return at
}

// move returns the event of a move, and notes where the pointer then is.
func (m *mouse) move(to Point, modifiers engine.Modifiers) engine.Mouse {
	m.tab.locked(func() { m.at = &to })
	return m.event(engine.Move, modifiers)
}

// button returns the event of a press or a release, and notes which buttons are then down.
func (m *mouse) button(button Button, phase engine.Phase, count int, modifiers engine.Modifiers) engine.Mouse {
	button = cmp.Or(button, Left)
	m.tab.locked(func() {
		m.buttons = slices.DeleteFunc(m.buttons, func(other Button) bool { return other == button })
		if phase == engine.Down {
			m.buttons = append(m.buttons, button)
		}
	})
	event := m.event(phase, modifiers)
	event.Button, event.Count = button, count
	return event
}

func (m *mouse) event(phase engine.Phase, modifiers engine.Modifiers) engine.Mouse {
	t := m.tab
	t.mu.Lock()
	defer t.mu.Unlock()
	return engine.Mouse{Phase: phase, At: *cmp.Or(m.at, &Point{}), Held: slices.Clone(m.buttons), Modifiers: modifiers | t.keyboard.modifiers}
}

func (m *mouse) position() *Point {
	m.tab.mu.Lock()
	defer m.tab.mu.Unlock()
	return m.at
}

func (m *mouse) isButtonDown() bool {
	m.tab.mu.Lock()
	defer m.tab.mu.Unlock()
	return len(m.buttons) > 0
}
