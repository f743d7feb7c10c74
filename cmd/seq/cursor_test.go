//go:build unix

package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/google/go-cmp/cmp"

	"seq/lang/pagenames"
	"seq/lang/workspace"
	"seq/stdlib"
)

const payPage = `<button style="position: fixed; left: 0; top: 200px; width: 200px; height: 100px">Pay now</button>`

// inTab sends commands to the tab that shows an address, as the person's own mouse would, and waits for each answer.
func (p *person) inTab(t *testing.T, address string, commands ...args) {
	t.Helper()
	resp, err := http.Get(p.address + "/json/list")
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	var targets []struct{ URL, WebSocketDebuggerURL string }
	if err := json.NewDecoder(resp.Body).Decode(&targets); err != nil {
		t.Fatal(err)
	}
	for _, target := range targets {
		if target.URL != address {
			continue
		}
		// The tab may close at any time, as an effect of these commands.
		link, _, err := websocket.Dial(t.Context(), target.WebSocketDebuggerURL, nil) //nolint:bodyclose // The library owns the body.
		if err != nil {
			return
		}
		for i, command := range commands {
			command["id"] = i + 1
			_ = wsjson.Write(t.Context(), link, command)
			_, _, _ = link.Read(t.Context())
		}
		_ = link.CloseNow()
	}
}

func mouse(kind string) args {
	return args{"method": "Input.dispatchMouseEvent", "params": args{"type": kind, "x": 50, "y": 250, "button": "left", "clickCount": 1}}
}

func TestPickAndRecordAtALine(t *testing.T) {
	t.Parallel()
	p := startPerson(t)
	address := p.site.Page("/pay", payPage)
	opening := "  goto \"" + address + "\"\n"

	picking := p.seq(t, opening+"  click", "pick", "a.seq:3")
	picking.untilItSays("Click an element", 1)
	picking.until("it gives the locator", func() bool {
		p.inTab(t, address, mouse("mousePressed"), mouse("mouseReleased"))
		return strings.Contains(picking.output(), `button("Pay now")`)
	})
	picking.endsWith(exitOK)
	if _, err := os.Stat(filepath.Join(picking.Dir, ".seq-results", "last-run.json")); err == nil {
		t.Error("a pick has taken the place of the last run")
	}

	recording := p.seq(t, opening+"  reload", "record", "--at", "a.seq:2")
	recording.untilItSays("Recording.", 1)
	p.inTab(t, address, mouse("mousePressed"), mouse("mouseReleased"), args{"method": "Page.close"})
	recording.endsWith(exitOK, "Wrote 1 step")
	got, _ := os.ReadFile(filepath.Join(recording.Dir, "a.seq"))
	if want := "sequence a {\n" + opening + "  click button(\"Pay now\")\n  reload\n}\n"; string(got) != want {
		t.Errorf("the file has\n%s", got)
	}
}

func TestRunRemembersNamesOnlyWhenAsked(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	folder := folderWith(t, map[string]string{"a.seq": `sequence a {
  start "data:text/html,<label>Name <input></label><button>Go</button><button hidden>No</button><p contenteditable>own</p><i>key-123456</i>"
  secret key = "key-123456"
  fill label("Name"), "typed"
  expect value of label("Name") != key
}`})
	sequence := workspace.NewLoader(stdlib.Schemas()).Open(filepath.Join(folder, "a.seq")).IR.Sequences[0]
	start(t, folder, "seq", "run").endsWith(exitOK)
	if names := pagenames.At(sequence, 6); names != nil {
		t.Errorf("a plain run has kept %v", names)
	}
	start(t, folder, "seq", "run", "--names").endsWith(exitOK)
	want := pagenames.Names{"button": {"Go"}, "label": {"Name"}, "textbox": {"Name"}, "text": {"Name", "Go"}}
	if diff := cmp.Diff(want, pagenames.At(sequence, 6)); diff != "" {
		t.Error(diff)
	}
}
