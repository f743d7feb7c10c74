//go:build unix

package cdp_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"seq/interp/engine"
	"seq/interp/engine/cdp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

// stuckSite serves a button whose click blocks the page in a request. reached is closed when that
// request arrives, and release answers it.
func stuckSite(t *testing.T, html string) (url string, reached <-chan struct{}, release func()) {
	site, arrived, released := pagetest.NewSite(t), make(chan struct{}), make(chan struct{})
	site.Mux.HandleFunc("/stuck", func(http.ResponseWriter, *http.Request) {
		close(arrived)
		select {
		case <-released:
		case <-t.Context().Done():
		}
	})
	const stick = `<script>function stick() { const call = new XMLHttpRequest(); call.open('GET', '/stuck', false); call.send() }</script>`
	return site.Page("/", stick+html), arrived, func() { close(released) }
}

func TestFaultInTheMiddleOfAClick(t *testing.T) {
	type scene struct {
		browser *cdp.Browser
		link    engine.Transport
	}
	for name, c := range map[string]struct {
		cause func(scene) error
		want  fault.Code
	}{
		"browser killed": {func(s scene) error { return syscall.Kill(-s.browser.PID(), syscall.SIGKILL) }, fault.NoBrowser},
		"link cut":       {func(s scene) error { return s.link.Close() }, fault.NoBrowser},
	} {
		t.Run(name, func(t *testing.T) {
			ctx := pagetest.Deadline(t)
			url, reached, _ := stuckSite(t, `<button onclick="stick()">B</button>`)
			var s scene
			s.browser = ownBrowser(t, engine.LaunchOptions{Wrap: func(link engine.Transport) engine.Transport { s.link = link; return link }})
			tab := openIn(t, s.browser, url)
			caused := make(chan error, 1)
			go func() { <-reached; caused <- c.cause(s) }()
			_, err := tab.Input.Click(ctx, at("button"), page.ClickOptions{})
			if !wantFault(t, err, c.want, "").MayHaveActed {
				t.Error("the failure does not say that the click may have taken effect")
			}
			succeed(t, <-caused)
			wantNoAnswer(ctx, t, tab, c.want)
		})
	}
}

// wantNoAnswer fails the test if a dead or silent tab reads as one that lacks an element.
func wantNoAnswer(ctx context.Context, t *testing.T, tab *page.Tab, code fault.Code) {
	t.Helper()
	_, err := tab.Read(ctx, locator.Query{Target: css("i"), What: "absent"})
	wantFault(t, err, code, "")
	_, err = tab.Input.Fill(ctx, at("input"), "a", page.FieldOptions{})
	if wantFault(t, err, code, "").MayHaveActed {
		t.Error("nothing was sent, yet the failure says that it may have taken effect")
	}
}

func TestFrozenBrowserCannotHoldACall(t *testing.T) {
	b := ownBrowser(t, engine.LaunchOptions{})
	tab := openIn(t, b, pagetest.NewSite(t).Page("/", "<input>"))
	succeed(t, syscall.Kill(-b.PID(), syscall.SIGSTOP))
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	// This is more than the pipe holds.
	_, err := tab.Scripts.Evaluate(ctx, "text", map[string]any{"text": strings.Repeat("x", 1<<20)})
	wantFault(t, err, fault.StepTimeout, "")
	wantNoAnswer(ctx, t, tab, fault.StepTimeout)
}

func TestCrashedOrClosedTabFailsAtOnce(t *testing.T) {
	ctx := pagetest.Deadline(t)
	tab := pagetest.Show(t, `<input>`)
	_, err := tab.Scripts.Execute(ctx, `window.popup = open('/'); 0`, nil)
	succeed(t, err)
	popup, err := tab.Context().AwaitPopup(ctx, page.Popup{URL: "http", Except: []*page.Tab{tab}})
	succeed(t, err)
	_, err = popup.Scripts.Evaluate(ctx, `setTimeout(close); new Promise((done) => { window.kept = done })`, nil)
	wantFault(t, err, fault.TabGone, "closed")
	wantNoAnswer(ctx, t, popup, fault.TabGone)

	pagetest.Engine(t).Crash(tab.ID())
	_, err = tab.Scripts.Evaluate(ctx, `new Promise((done) => { window.kept = done })`, nil)
	wantFault(t, err, fault.TabGone, "crashed")
	wantNoAnswer(ctx, t, tab, fault.TabGone)
}

func TestInputThatComesAfterTheDeadlineIsSwallowed(t *testing.T) {
	url, reached, release := stuckSite(t, `<button style="margin:50px" onpointerover="this.onpointerover = null; stick()" onclick="clicks++">B</button><script>let clicks = 0</script>`)
	tab := pagetest.Open(t, url)
	var err error
	// The deadline must pass while the page is stuck, however slow the machine is.
	for limit := 300 * time.Millisecond; !isDone(reached); limit *= 2 {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		_, err = tab.Input.Click(ctx, at("button"), page.ClickOptions{})
		cancel()
	}
	wantFault(t, err, fault.StepTimeout, "")
	release()
	_, err = tab.Input.Hover(pagetest.Deadline(t), page.Target{Point: &page.Point{X: 1, Y: 1}})
	succeed(t, err)
	wantValue(t, tab, "clicks", "0")
}

func isDone(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

const holdVariable = "SEQ_TEST_HOLD_BROWSER"

func TestKilledOwnerLeavesNoBrowserAndItsFolderIsSwept(t *testing.T) {
	ctx := pagetest.Deadline(t)
	if os.Getenv(holdVariable) != "" {
		b := ownBrowser(t, engine.LaunchOptions{})
		fmt.Println(b.PID(), b.Scratch())
		<-ctx.Done()
		return
	}
	temp, err := os.MkdirTemp("", "sweep") //nolint:usetesting // Chromium needs a short path.
	succeed(t, err)
	t.Cleanup(func() { succeed(t, os.RemoveAll(temp)) })
	pagetest.Engine(t) // The shared one must not start in that folder.
	t.Setenv("TMPDIR", temp)

	owner := exec.CommandContext(ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), holdVariable+"=1")
	output, err := owner.StdoutPipe()
	succeed(t, err)
	succeed(t, owner.Start())
	var group int
	var folder string
	_, err = fmt.Fscan(bufio.NewReader(output), &group, &folder)
	succeed(t, err)

	succeed(t, ownBrowser(t, engine.LaunchOptions{}).Close())
	if _, err := os.Stat(folder); err != nil {
		t.Fatalf("the folder of a live run was swept: %v", err)
	}
	succeed(t, owner.Process.Kill())
	_ = owner.Wait()
	for isAlive(group) {
		select {
		case <-ctx.Done():
			t.Fatal("the browser outlived its owner")
		case <-time.After(20 * time.Millisecond):
		}
	}
	succeed(t, ownBrowser(t, engine.LaunchOptions{}).Close())
	if left, _ := filepath.Glob(filepath.Join(temp, "*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// isAlive reports whether a process group has a member that runs. In a container, nobody may collect the dead ones.
func isAlive(group int) bool {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	if len(stats) == 0 {
		return syscall.Kill(-group, 0) == nil
	}
	return slices.ContainsFunc(stats, func(path string) bool {
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		return len(fields) > 2 && fields[0] != "Z" && fields[2] == fmt.Sprint(group)
	})
}

func TestBrowserThatCannotBeHad(t *testing.T) {
	ctx := pagetest.Deadline(t)
	broken := filepath.Join(t.TempDir(), "broken")
	succeed(t, os.WriteFile(broken, []byte("#!/bin/sh\necho libnss3 is missing >&2\n"), 0o700))
	_, err := cdp.Launch(ctx, engine.LaunchOptions{Executable: broken})
	wantFault(t, err, fault.NoBrowser, "libnss3 is missing")

	_, err = cdp.Connect(ctx, pagetest.NewSite(t).URL+"/?token=hunter2", nil)
	if failure := wantFault(t, err, fault.NoBrowser, "404"); strings.Contains(failure.Message, "hunter2") {
		t.Errorf("the token shows: %s", failure.Message)
	}
	t.Setenv("SEQ_BROWSER", "/no/such/browser")
	_, err = cdp.Find(false)
	wantFault(t, err, fault.NoBrowser, "/no/such/browser")
}

func TestConnectedBrowserTakesFilesByContentAndStaysRunning(t *testing.T) {
	ctx, profile := pagetest.Deadline(t), t.TempDir()
	launched := ownBrowser(t, engine.LaunchOptions{Profile: profile, Args: []string{"--remote-debugging-port=0"}})
	var port string
	for found := false; !found && ctx.Err() == nil; {
		_, err := launched.Version(ctx)
		succeed(t, err)
		text, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port, _, found = strings.Cut(string(text), "\n")
	}
	connected, err := cdp.Connect(ctx, "http://127.0.0.1:"+port, nil)
	succeed(t, err)
	tab := openIn(t, connected, pagetest.NewSite(t).Page("/", `<input id=i type=file>
		<p ondragover="return false" ondrop="this.append(event.dataTransfer.files[0].name); return false">: </p>`))
	path := filepath.Join(t.TempDir(), "note.json")
	succeed(t, os.WriteFile(path, []byte("żółć"), 0o600))
	_, err = tab.Input.Upload(ctx, at("input"), []string{path})
	succeed(t, err)
	wantValue(t, tab, "const [file] = i.files; [file.name, file.type, await file.text()]", `["note.json","application/json","\u017c\u00f3\u0142\u0107"]`)
	_, err = tab.Input.Upload(ctx, at("p"), []string{path})
	succeed(t, err)
	wantValue(t, tab, "document.querySelector('p').textContent", `": note.json"`)
	succeed(t, connected.Close())
	_, err = launched.Version(ctx)
	succeed(t, err)
}
