//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// floorCommand makes this program the floor: the notes page driven with real input and nothing
// else. It finds by CSS, and checks neither that it can act nor that it did. It uses none of seq's
// code, so that it cannot share seq's costs.
const floorCommand = "floor"

type params = map[string]any

type message struct {
	ID        int             `json:"id,omitempty"`
	Method    string          `json:"method,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Params    any             `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     json.RawMessage `json:"error,omitempty"`
}

// pipe is the link to a browser. Any error ends the process, and the browser with it.
type pipe struct {
	to      *os.File
	mu      sync.Mutex
	lastID  int
	waiting map[string]chan message
}

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "floor:", err)
		os.Exit(1)
	}
}

// driveFloor takes BROWSER URL SEQUENCES NOTES JOBS, and leaves the browser's profile in the current folder.
func driveFloor(args []string) error {
	var sequences, notes, jobs int
	if _, err := fmt.Sscan(strings.Join(args[min(2, len(args)):], " "), &sequences, &notes, &jobs); err != nil {
		return err
	}
	profile, err := os.MkdirTemp(".", "profile-")
	must(err)
	commands, toBrowser, err := os.Pipe()
	must(err)
	fromBrowser, replies, err := os.Pipe()
	must(err)
	browser := exec.Command(args[0], "--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--no-startup-window", "--remote-debugging-pipe", "--user-data-dir="+profile)
	browser.ExtraFiles, browser.SysProcAttr = []*os.File{commands, replies}, &syscall.SysProcAttr{Setpgid: true}
	must(errors.Join(browser.Start(), commands.Close(), replies.Close()))
	p := &pipe{to: toBrowser, waiting: map[string]chan message{}}
	go p.read(bufio.NewReader(fromBrowser))
	var group errgroup.Group
	group.SetLimit(jobs)
	for range sequences {
		group.Go(func() error { p.sequence(args[1], notes); return nil })
	}
	must(group.Wait())
	p.mu.Lock() // From here on, the end of the link is no error.
	return syscall.Kill(-browser.Process.Pid, syscall.SIGKILL)
}

func (p *pipe) read(from *bufio.Reader) {
	for {
		data, err := from.ReadBytes(0)
		p.mu.Lock()
		must(err)
		var m message
		must(json.Unmarshal(data[:len(data)-1], &m))
		if m.Error != nil {
			must(errors.New(string(m.Error)))
		}
		key := m.Method + m.SessionID
		if m.ID != 0 {
			key = strconv.Itoa(m.ID)
		}
		if waiter := p.waiting[key]; waiter != nil {
			delete(p.waiting, key)
			waiter <- m
		}
		p.mu.Unlock()
	}
}

func (p *pipe) next(key string) <-chan message {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting[key] = make(chan message, 1)
	return p.waiting[key]
}

func (p *pipe) send(session, method string, args params) <-chan message {
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.mu.Unlock()
	reply := p.next(strconv.Itoa(id))
	data, err := json.Marshal(message{ID: id, Method: method, SessionID: session, Params: args})
	must(err)
	_, err = p.to.Write(append(data, 0))
	must(err)
	return reply
}

// answer has the fields of all the replies that the floor reads.
type answer struct {
	BrowserContextID, TargetID, SessionID string
	Result                                struct{ Value struct{ X, Y float64 } }
}

func (p *pipe) call(session, method string, args params) (a answer) {
	must(json.Unmarshal((<-p.send(session, method, args)).Result, &a))
	return a
}

const awaitSaved = `new Promise((done) => {
  const look = () => last.textContent === 'Saved n%d' && done(watch.disconnect());
  const watch = new MutationObserver(look);
  watch.observe(last, { childList: true });
  look();
})`

func (p *pipe) sequence(url string, notes int) {
	context := p.call("", "Target.createBrowserContext", params{}).BrowserContextID
	target := p.call("", "Target.createTarget",
		params{"url": "about:blank", "browserContextId": context, "width": 1280, "height": 720}).TargetID
	session := p.call("", "Target.attachToTarget", params{"targetId": target, "flatten": true}).SessionID
	evaluate := func(code string) answer {
		return p.call(session, "Runtime.evaluate", params{"expression": code, "returnByValue": true, "awaitPromise": true})
	}
	p.call(session, "Page.enable", params{})
	loaded := p.next("Page.loadEventFired" + session)
	p.call(session, "Page.navigate", params{"url": url})
	<-loaded
	for n := range notes {
		evaluate("field.focus()")
		p.call(session, "Input.insertText", params{"text": "n" + strconv.Itoa(n)})
		box := evaluate(`form.querySelector("button").getBoundingClientRect().toJSON()`).Result.Value
		mouse := func(event, button string) <-chan message {
			return p.send(session, "Input.dispatchMouseEvent", params{
				"type": event, "button": button, "clickCount": 1, "x": box.X + 5, "y": box.Y + 5,
			})
		}
		for _, reply := range []<-chan message{mouse("mouseMoved", "none"), mouse("mousePressed", "left"), mouse("mouseReleased", "left")} {
			<-reply
		}
		evaluate(fmt.Sprintf(awaitSaved, n))
	}
	p.call("", "Target.disposeBrowserContext", params{"browserContextId": context})
}
