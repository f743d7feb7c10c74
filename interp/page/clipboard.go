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

// open needs the reader's mutex.
func (reader *clipboardReader) open(ctx context.Context, b *Browser) (*Tab, error) {
	if reader.tab != nil && reader.tab.Err() == nil {
		return reader.tab, nil
	}
	apart, err := b.NewContext(ctx, ContextOptions{})
	if err != nil {
		return nil, err
	}
	reader.tab, err = apart.NewTab(ctx)
	return reader.tab, err
}

// SetClipboard puts a text on the browser's clipboard.
func (b *Browser) SetClipboard(ctx context.Context, text string) error {
	b.clipboard.mu.Lock()
	defer b.clipboard.mu.Unlock()
	tab, err := b.clipboard.open(ctx, b)
	if err != nil {
		return err
	}
	quoted, _ := json.Marshal(text) // Any string has a form in JSON.
	source := `document.oncopy = (event) => { event.clipboardData.setData("text/plain", ` + string(quoted) + `); return false };
		document.execCommand("copy")`
	_, err = tab.Scripts.run(ctx, engine.Script{Source: source, Gesture: true, Discard: true})
	return err
}

// Clipboard returns the text on the browser's clipboard, which all its contexts share.
func (b *Browser) Clipboard(ctx context.Context) (string, error) {
	const field = `(document.body.firstChild ?? document.body.appendChild(document.createElement("textarea")))`
	b.clipboard.mu.Lock()
	defer b.clipboard.mu.Unlock()
	tab, err := b.clipboard.open(ctx, b)
	if err != nil {
		return "", err
	}
	_, err = tab.Scripts.run(ctx, engine.Script{Source: field + `.focus(); document.activeElement.value = ""`, Discard: true})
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
