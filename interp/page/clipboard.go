package page

import (
	"context"
	"sync"

	"github.com/go-rod/rod/lib/proto"
)

// clipboardReader is a blank tab in a context of its own, into which the clipboard is pasted. A page under
// test is thus given no permission, loses no focus, and need not be a secure one.
type clipboardReader struct {
	mu  sync.Mutex
	tab *Tab
}

// Clipboard returns the text on the browser's clipboard, which all its contexts share.
func (b *Browser) Clipboard(ctx context.Context) (string, error) {
	const field = `(document.body.firstChild ?? document.body.appendChild(document.createElement("textarea")))`
	reader := &b.clipboard
	reader.mu.Lock()
	defer reader.mu.Unlock()
	if reader.tab == nil || reader.tab.Err() != nil {
		apart, err := b.NewContext(ctx, ContextOptions{})
		if err != nil {
			return "", err
		}
		if reader.tab, err = apart.NewTab(ctx); err != nil {
			return "", err
		}
	}
	tab := reader.tab
	var pasted proto.RuntimeEvaluateResult
	for _, request := range []proto.Request{
		proto.RuntimeEvaluate{Expression: field + `.focus(); document.activeElement.value = ""`},
		proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeRawKeyDown, Commands: []string{"paste"}},
		proto.RuntimeEvaluate{Expression: field + ".value"},
	} {
		if err := tab.call(ctx, tab.top, request, &pasted); err != nil {
			return "", err
		}
	}
	return pasted.Result.Value.Str(), nil
}
