package cdp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"unicode/utf16"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// Send needs no destination: Chromium routes input to the frame that is under the point, or has the focus.
func (t *tab) Send(_ engine.Destination, events ...engine.Input) engine.Wait {
	calls := make([]*wire.Call, len(events))
	for i, event := range events {
		if _, isMouse := event.(engine.Mouse); isMouse {
			t.hasPointer.Store(true)
		}
		calls[i] = t.top().Send(inputRequest(event))
	}
	return all(calls)
}

func (t *tab) InterceptDrags(on bool) { t.top().Send(proto.InputSetInterceptDrags{Enabled: on}) }

func (t *tab) InterceptChooser(on bool) {
	for _, s := range t.allSessions() {
		s.Send(proto.PageSetInterceptFileChooserDialog{Enabled: on})
	}
}

func inputRequest(event engine.Input) proto.Request {
	switch event := event.(type) {
	case engine.Mouse:
		return mouseRequest(event)
	case engine.Key:
		return keyRequest(event)
	case engine.Touch:
		return touchRequest(event)
	case engine.Drag:
		return dragRequest(event)
	case engine.Text:
		return proto.InputInsertText{Text: string(event)}
	case engine.Draft:
		end := len(utf16.Encode([]rune(string(event))))
		return proto.InputImeSetComposition{Text: string(event), SelectionStart: end, SelectionEnd: end}
	case engine.Paste:
		return proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeRawKeyDown, Commands: []string{"paste"}}
	}
	panic(fmt.Sprintf("%T is not input", event))
}

var mouseTypes = map[engine.Phase]proto.InputDispatchMouseEventType{
	engine.Move: proto.InputDispatchMouseEventTypeMouseMoved,
	engine.Down: proto.InputDispatchMouseEventTypeMousePressed,
	engine.Up:   proto.InputDispatchMouseEventTypeMouseReleased,
	engine.Turn: proto.InputDispatchMouseEventTypeMouseWheel,
}

func mouseRequest(event engine.Mouse) proto.Request {
	request := proto.InputDispatchMouseEvent{
		Type: mouseTypes[event.Phase], X: event.At.X, Y: event.At.Y, DeltaX: event.Delta.X, DeltaY: event.Delta.Y,
		Button:  cmp.Or(proto.InputMouseButton(event.Button), proto.InputMouseButtonNone),
		Buttons: new(0), ClickCount: event.Count, Modifiers: int(event.Modifiers),
	}
	for _, button := range []proto.InputMouseButton{proto.InputMouseButtonMiddle, proto.InputMouseButtonRight, proto.InputMouseButtonLeft} {
		if !slices.Contains(event.Held, engine.Button(button)) {
			continue
		}
		*request.Buttons |= input.MouseKeys[button]
		request.Force = 0.5 // What a mouse reports as its pressure.
		if event.Phase == engine.Move {
			request.Button = button
		}
	}
	return request
}

// macCommands are the shortcuts that macOS, not the browser, turns into editing commands.
var macCommands = map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyV": "paste", "KeyX": "cut", "KeyZ": "undo"}

func keyRequest(event engine.Key) proto.Request {
	request := proto.InputDispatchKeyEvent{
		Type: proto.InputDispatchKeyEventTypeKeyUp, Key: event.Key, Code: event.Code, WindowsVirtualKeyCode: event.KeyCode,
		Modifiers: int(event.Modifiers), IsKeypad: event.Location == engine.Numpad, AutoRepeat: event.Repeats,
	}
	if !request.IsKeypad {
		request.Location = &event.Location
	}
	if !event.Down {
		return request
	}
	request.Type, request.Text, request.UnmodifiedText = proto.InputDispatchKeyEventTypeKeyDown, event.Text, event.Text
	if event.Text == "" {
		request.Type = proto.InputDispatchKeyEventTypeRawKeyDown
	}
	if command := macCommands[event.Code]; command != "" && event.Modifiers == engine.Meta && runtime.GOOS == "darwin" {
		request.Commands = []string{command}
	}
	return request
}

var touchTypes = map[engine.Phase]proto.InputDispatchTouchEventType{
	engine.Down:   proto.InputDispatchTouchEventTypeTouchStart,
	engine.Move:   proto.InputDispatchTouchEventTypeTouchMove,
	engine.Up:     proto.InputDispatchTouchEventTypeTouchEnd,
	engine.Cancel: proto.InputDispatchTouchEventTypeTouchCancel,
}

func touchRequest(event engine.Touch) proto.Request {
	request := proto.InputDispatchTouchEvent{Type: touchTypes[event.Phase], TouchPoints: []*proto.InputTouchPoint{}}
	for i, finger := range event.Fingers {
		request.TouchPoints = append(request.TouchPoints, &proto.InputTouchPoint{X: finger.X, Y: finger.Y, ID: new(float64(i))})
	}
	return request
}

var dragTypes = map[engine.Phase]proto.InputDispatchDragEventType{
	engine.Enter:  proto.InputDispatchDragEventTypeDragEnter,
	engine.Move:   proto.InputDispatchDragEventTypeDragOver,
	engine.Up:     proto.InputDispatchDragEventTypeDrop,
	engine.Cancel: proto.InputDispatchDragEventTypeDragCancel,
}

// pageDrag is Input.dispatchDragEvent with the data as the browser gave it.
type pageDrag struct {
	proto.InputDispatchDragEvent
	Data json.RawMessage `json:"data"`
}

func dragRequest(event engine.Drag) proto.Request {
	request := proto.InputDispatchDragEvent{Type: dragTypes[event.Phase], X: event.At.X, Y: event.At.Y}
	if event.Data != nil {
		return pageDrag{request, event.Data}
	}
	const anyOperation = 1 | 2 | 16
	request.Data = &proto.InputDragData{Items: []*proto.InputDragDataItem{}, Files: event.Files, DragOperationsMask: anyOperation}
	return request
}
