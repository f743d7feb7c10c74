package reader

import (
	"slices"
	"strings"

	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
)

var modifierKeys = []string{"Alt", "Control", "ControlOrMeta", "Meta", "Shift"}

// deviceCall reads the methods of page.keyboard, page.mouse, page.touchscreen and page.clock.
func (r *reader) deviceCall(p *page, device, name string, args []value) value {
	if device == "clock" {
		if result, ok := r.clockCall(p, name, args); ok {
			return result
		}
	}
	switch device + "." + name {
	case "keyboard.type", "keyboard.insertText":
		focused := r.note(apply(nil, "css", text(":focus")), fact{page: p})
		return r.action(table.OnTarget, p, "pressSequentially", append([]value{r.link(focused, "last")}, args...))
	case "keyboard.down", "keyboard.up":
		r.holdKey(r.settledText(arg(args, 0), "the key"), name == "down")
		return undefined{}
	case "mouse.down", "mouse.up":
		only(r.options(arg(args, 0)))
		r.mouseButton(name == "down")
		return undefined{}
	case "mouse.move":
		args = args[:min(len(args), 2)]
	case "touchscreen.tap":
		return r.action(table.InSupportWithPage, p, "tapAt", args)
	}
	return r.action(table.Receiver(device), p, name, args)
}

func (r *reader) holdKey(key string, down bool) {
	if !slices.Contains(modifierKeys, key) || r.branches > 0 {
		cannot("seq holds no key down but a modifier, and that for one step")
	}
	held := slices.DeleteFunc(slices.Clone(r.test.held), func(other string) bool { return other == key })
	if down {
		held = append(held, key)
	}
	change(r, &r.test.held, held)
}

// withHeldKeys gives a step the modifiers that are down.
func (r *reader) withHeldKeys(step *ir.Call) {
	switch {
	case step.Name.Text == "press":
		step.Args[0].Value = r.join(text(strings.Join(r.test.held, "+")+"+"), step.Args[0].Value)
	case step.Verb.Action.Params.Named("modifiers") != nil:
		keys := r.newArray()
		for _, key := range r.test.held {
			keys.items = append(keys.items, text(key))
		}
		setArg(step, "modifiers", r.data(keys))
	default:
		cannot("`%s` cannot be done with a key held down", step.Name.Text)
	}
}

// mouseButton reads a drag that is made by hand: a move, the button down, moves, and the button up.
func (r *reader) mouseButton(down bool) {
	moves := 0
	for moves < len(r.steps) && placeOf(r.steps[len(r.steps)-1-moves]) != nil {
		moves++
	}
	if moves == 0 {
		cannot("seq presses a mouse button only in a click or a drag")
	}
	last := r.steps[len(r.steps)-1].(*ir.Call)
	if down {
		change(r, &r.test.grip, last)
		return
	}
	start := slices.Index(r.steps, ir.Step(r.test.grip))
	if start < len(r.steps)-moves || r.test.grip.Name != last.Name {
		cannot("seq presses a mouse button only in a click or a drag")
	}
	drag := r.step("drag", "from", placeOf(r.test.grip), "to", placeOf(last))
	if last.Name.Text == "hover" {
		drag = r.step("drag", "source", placeOf(r.test.grip), "target", placeOf(last))
	}
	if last == r.test.grip {
		drag = r.step("click", "selector", last.Args.Get("selector"), "x", last.Args.Get("x"), "y", last.Args.Get("y"))
	}
	drag.Comment = r.test.grip.Comment
	r.steps = append(r.steps[:start:start], drag)
	change(r, &r.test.grip, nil)
}

// placeOf gives the target or the point to which a step moves the mouse, or nil.
func placeOf(step ir.Step) ir.Expr {
	switch call, ok := step.(*ir.Call); {
	case ok && call.Name.Text == "hover":
		return call.Args.Get("selector")
	case ok && call.Name.Text == "input.mousemove":
		return &ir.Object{Fields: call.Args}
	}
	return nil
}
