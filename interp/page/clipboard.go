package page

import (
	"context"
	"encoding/json"
	"sync"

	"seq/interp/engine"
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
		reader.tab, err = apart.NewTab(ctx)
		if err != nil {
			return "", err
		}
	}
	tab := reader.tab
	_, err := tab.Scripts.run(ctx, engine.Script{Source: field + `.focus(); document.activeElement.value = ""`, Discard: true})
	if err == nil {
		err = tab.await(ctx, tab.engine.Send(engine.Destination{Frame: tab.main.id}, engine.Paste{}))
	}
	if err != nil {
		return "", err
	}
	pasted, err := tab.Scripts.run(ctx, engine.Script{Source: field + ".value"})
	if err != nil {
		return "", err
	}
	var text string
	err = json.Unmarshal(pasted.JSON, &text)
	return text, engine.Explain(ctx, err)
}
