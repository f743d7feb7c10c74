package stdlib

import (
	"slices"

	"seq/interp"
	"seq/interp/page"
	"seq/lang/schema"
)

var (
	targetParam         = need("selector", schema.Target, "The element.")
	optionalTargetParam = may("selector", schema.Target, "The element.")
	pointType           = schema.Record(field("x", schema.Number, ""), field("y", schema.Number, ""))
	pointParams         = schema.Params{
		may("x", schema.Number, "Pixels from the viewport's left edge."),
		may("y", schema.Number, "Pixels from the viewport's top edge."),
	}
	targetOrPoint = [][]string{{"selector"}, {"x", "y"}}
	verifyParam   = preset("verify", schema.Boolean, true, "Read the field afterwards. Turn it off for one that rewrites its text.")
	// unprovedParam is `verify` for an action that has nothing to read back.
	unprovedParam    = preset("verify", schema.Boolean, true, "With false, send the input at once and without proof.")
	holdParam        = may("hold", schema.Number, "How long it stays down.")
	offsetParam      = may("at", pointType, "Where in the element, from its top left corner.")
	buttonParam      = preset("button", schema.Enum("left", "right", "middle"), "left", "Which button.")
	allowErrorsParam = may("allowErrors", schema.Boolean, "Do not fail on an error in the page that follows the step.")
	// obstacleParams are devharness's options for what covers a target, and for the wait after acting on it.
	obstacleParams = schema.Params{
		may("handleModals", schema.Boolean, "Dismiss a modal that covers the element."),
		preset("dismissStrategy", schema.Enum("accept", "reject", "close", "remove", "auto"), "auto", "How to dismiss that modal."),
		hidden(may("detectChanges", schema.Boolean, "Accepted for devharness. seq settles before a look instead.")),
		hidden(may("settleTimeout", schema.Number, "Accepted for devharness. seq settles before a look instead.")),
	}
)

// Input gives the page a person's pointer, touch and keys.
func (library) Input() interp.Tool {
	actions := slices.Concat(pointerActions(), heldActions(), gestureActions(), keyActions(), fieldActions())
	for i := range actions {
		actions[i].Params = append(slices.Clip(actions[i].Params), allowErrorsParam)
	}
	return interp.Tool{
		Name: "input", Doc: "Gives the page real pointer, touch and key input, and proves that it arrived.",
		Actions: actions,
	}
}

func pointerActions() []interp.Action {
	return []interp.Action{
		{Run: aimedAt("selector", click), Action: schema.Action{
			Name: "click", OneOf: targetOrPoint,
			Doc: "Clicks an element, or a point.", Example: `click button("Save")`,
			Verbs: []*schema.Verb{
				{Name: "click", Positional: []string{"selector"}},
				{Name: "doubleClick", Positional: []string{"selector"}, Fixed: map[string]any{"clickCount": 2.0},
					Doc: "Clicks twice.", Example: `doubleClick text("Groceries")`},
				{Name: "rightClick", Positional: []string{"selector"}, Fixed: map[string]any{"button": "right"},
					Doc: "Clicks with the right button.", Example: `rightClick row("Ada")`},
			},
			Params: slices.Concat(schema.Params{optionalTargetParam}, pointParams, schema.Params{
				preset("clickCount", schema.Number, 1.0, "How many times."),
				buttonParam,
				may("modifiers", schema.ListOf(schema.Enum("Alt", "Control", "ControlOrMeta", "Meta", "Shift")), "Keys held meanwhile."),
				offsetParam, may("position", pointType, "Another name for `at`."), holdParam, unprovedParam,
			}, obstacleParams),
		}},
		{Run: aimedAt("selector", hover), Action: schema.Action{
			Name: "hover", Verbs: verb("hover", "selector"),
			Doc: "Moves the pointer over an element.", Example: `hover link("Products")`,
			Params: slices.Concat(schema.Params{targetParam, offsetParam}, obstacleParams),
		}},
		{Run: aimedAt("selector", hover), Action: schema.Action{
			Name: "mousemove", OneOf: [][]string{{"x", "y"}},
			Doc: "Moves the pointer to a point.", Example: `input.mousemove x: 150, y: 20`, Params: pointParams,
		}},
		{Run: aimedAt("source", drag), Action: schema.Action{
			Name: "drag", Verbs: verb("drag", "source", "target"), Settles: true,
			OneOf: [][]string{{"source", "target"}, {"from", "to"}},
			Doc:   "Drags an element onto another, or from one point to another.", Example: `drag "#task", "#done"`,
			Params: schema.Params{
				may("source", schema.Target, "What to drag."), may("target", schema.Target, "Where to drop it."),
				may("at", pointType, "Where in the source to press, from its top left corner."),
				may("from", pointType, "Where in the window to press, without a source."),
				may("to", pointType, "Where to let go: in the target, from its top left corner, or without one in the window."),
				preset("steps", schema.Number, 10.0, "The number of moves on the way."),
			},
		}},
		{Run: aimedAt("target", scroll), Action: schema.Action{
			Name: "scroll", Verbs: verb("scroll", "target"), OneOf: [][]string{{"target"}, {"deltaY"}, {"deltaX"}},
			Doc: "Scrolls an element into view; or turns the wheel, over an element or a point if one is given.", Example: `scroll deltaY: 400`,
			Params: slices.Concat(schema.Params{
				may("target", schema.Target, "The element."),
				may("deltaX", schema.Number, "Pixels to the right."), may("deltaY", schema.Number, "Pixels down."),
			}, pointParams),
		}},
	}
}

// heldActions press and release in steps of their own.
func heldActions() []interp.Action {
	mouse := slices.Concat(schema.Params{optionalTargetParam, offsetParam, buttonParam}, pointParams)
	key := schema.Params{holding(schema.Key, need("key", schema.String, "A key's name or a character."))}
	return []interp.Action{
		{Run: aimedAt("selector", mouseDown), Action: schema.Action{
			Name: "mouseDown", Verbs: verb("mouseDown", "selector"), Params: mouse, Example: `mouseDown "#task"`,
			Doc: "Presses a mouse button and holds it: on an element, at a point, or where the pointer is.",
		}},
		{Run: aimedAt("selector", mouseUp), Action: schema.Action{
			Name: "mouseUp", Verbs: verb("mouseUp", "selector"), Params: mouse, Example: `mouseUp "#done"`,
			Doc: "Releases a mouse button: over an element, at a point, or where the pointer is.",
		}},
		{Run: aimedAt("target", moveKeys((*page.Tab).KeyDown)), Action: schema.Action{
			Name: "keyDown", Verbs: verb("keyDown", "key"), Params: key, Example: `keyDown "Shift"`,
			Doc: "Presses a key on the focused element, and holds it. A modifier applies to the input that follows.",
		}},
		{Run: aimedAt("target", moveKeys((*page.Tab).KeyUp)), Action: schema.Action{
			Name: "keyUp", Verbs: verb("keyUp", "key"), Params: key, Example: `keyUp "Shift"`, Doc: "Releases a key.",
		}},
	}
}

func gestureActions() []interp.Action {
	return []interp.Action{
		{Run: aimedAt("selector", tap), Action: schema.Action{
			Name: "tap", Verbs: verb("tap", "selector"), OneOf: targetOrPoint,
			Doc: "Touches an element, or a point.", Example: `tap button("Menu")`,
			Params: slices.Concat(schema.Params{optionalTargetParam}, pointParams),
		}},
		{Run: aimedAt("selector", swipe), Action: schema.Action{
			Name: "swipe", Verbs: verb("swipe", "selector"), OneOf: [][]string{{"selector", "direction"}, {"from", "to"}},
			Doc: "Slides a finger from the middle of an element, or between two points.", Example: `swipe ".message", direction: "left"`,
			Params: schema.Params{
				optionalTargetParam, may("direction", schema.Enum("left", "right", "up", "down"), "Which way."),
				may("distance", schema.Number, "How far; by default 60% of the element, and at most 96 pixels."),
				may("from", pointType, "Where to touch."), may("to", pointType, "Where to lift."),
				preset("steps", schema.Number, 10.0, "The number of moves on the way."),
				preset("durationMs", schema.Number, 300.0, "How long it takes."),
			},
		}},
		{Run: aimedAt("selector", pinch), Action: schema.Action{
			Name: "pinch",
			Doc:  "Moves two fingers apart or together around a point.", Example: `input.pinch scaleFactor: 1.5`,
			Params: slices.Concat(schema.Params{need("scaleFactor", schema.Number, "Over 1 spreads, under 1 pinches.")}, pointParams),
		}},
	}
}

func keyActions() []interp.Action {
	count := schema.Params{preset("count", schema.Number, 1.0, "How many times.")}
	return []interp.Action{
		{Run: aimedAt("target", press), Action: schema.Action{
			Name: "press", Verbs: verb("press", "key"),
			Doc: "Presses a key or a chord on the focused element.", Example: `press "Control+A"`,
			Params: schema.Params{
				holding(schema.Key, need("key", schema.String, "A key's name or a character, after any modifiers and `+`.")),
				may("target", schema.Target, "The element to focus first."), holdParam,
			},
		}},
		{Run: aimedAt("selector", focus), Action: schema.Action{
			Name: "focus", Verbs: verb("focus", "selector"),
			Doc: "Gives an element the focus.", Example: `focus label("Search")`, Params: schema.Params{targetParam, unprovedParam},
		}},
		{Run: aimedAt("target", pressRepeatedly("Tab")), Action: schema.Action{Name: "focusNext", Doc: "Presses Tab.", Example: `input.focusNext count: 2`, Params: count}},
		{Run: aimedAt("target", pressRepeatedly("Shift", "Tab")), Action: schema.Action{Name: "focusPrevious", Doc: "Presses Shift+Tab.", Example: `input.focusPrevious`, Params: count}},
	}
}

func fieldActions() []interp.Action {
	text := need("text", schema.String, "What the field is to hold.")
	return []interp.Action{
		{Run: aimedAt("selector", typeText), Action: schema.Action{
			Name: "type", Verbs: verb("type", "selector", "text"),
			Doc:     "Types into a field key by key, replacing its content. With only `text:`, types at the focus and replaces nothing.",
			Example: `type label("Search"), "lamp"`,
			Params: slices.Concat(schema.Params{
				optionalTargetParam, text, may("append", schema.Boolean, "Keep the content, and type at its end."),
				may("delay", schema.Number, "The pause between keys."), verifyParam,
				may("compose", schema.Boolean, "Enter the text as an input method does: as a draft, which is then committed."),
			}, obstacleParams),
		}},
		{Run: aimedAt("selector", fill), Action: schema.Action{
			Name: "fill", Verbs: verb("fill", "selector", "text"),
			Doc:     "Replaces a field's content in one insertion. Dates, ranges and editors work too.",
			Example: `fill label("Email"), "ada@example.com"`,
			Params:  schema.Params{targetParam, text, verifyParam},
		}},
		{Run: aimedAt("selector", fill), Action: schema.Action{
			Name: "clear", Verbs: verb("clear", "selector"),
			Doc: "Empties a field.", Example: `clear label("Search")`, Params: schema.Params{targetParam, verifyParam},
		}},
		{Run: aimedAt("selector", selectOptions), Action: schema.Action{
			Name: "select", Verbs: verb("select", "selector", "option"),
			Doc: "Chooses options of a list.", Example: `select label("Delivery"), "Express"`,
			Params: schema.Params{targetParam, need("option", schema.Strings, "The label or value of each option."), verifyParam},
		}},
		{Run: aimedAt("selector", setChecked(true)), Action: schema.Action{
			Name: "check", Verbs: verb("check", "selector"),
			Doc: "Turns a checkbox, a radio button or a switch on.", Example: `check label("Gift wrap")`, Params: schema.Params{targetParam, verifyParam},
		}},
		{Run: aimedAt("selector", setChecked(false)), Action: schema.Action{
			Name: "uncheck", Verbs: verb("uncheck", "selector"),
			Doc: "Turns a checkbox or a switch off.", Example: `uncheck label("Gift wrap")`, Params: schema.Params{targetParam, verifyParam},
		}},
		{Run: aimedAt("selector", upload), Action: schema.Action{
			Name: "upload", Verbs: verb("upload", "selector", "files"),
			Doc:     "Gives files to a file input, to the chooser that a button opens, or to a drop zone.",
			Example: `upload label("Photo"), "photo.png"`,
			Params:  schema.Params{targetParam, holding(schema.InputFile, need("files", schema.Strings, "Paths, from the sequence's folder."))},
		}},
	}
}
