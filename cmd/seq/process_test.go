//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"seq/interp/page/pagetest"
	"seq/interp/report"
	"seq/lang/fileio"
)

// process is a program that runs in a folder of its own while a test watches it.
type process struct {
	*exec.Cmd
	t   *testing.T
	mu  sync.Mutex
	out bytes.Buffer
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.Write(data)
}

func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.String()
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func start(t *testing.T, folder, program string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.Command(program, args...), t: t}
	p.Dir, p.Stdout, p.Stderr, p.WaitDelay = folder, p, p, time.Second
	p.Env, p.SysProcAttr = append(os.Environ(), "GITHUB_ACTIONS="), &syscall.SysProcAttr{Setpgid: true}
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL)
		_ = p.Wait()
	})
	return p
}

func (p *process) endsWith(status int, parts ...string) {
	p.t.Helper()
	_ = p.Wait()
	if got := p.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("exit status %d, want %d\n%s", got, status, p.output())
	}
	for _, part := range parts {
		if !strings.Contains(p.output(), part) {
			p.t.Errorf("want %q in:\n%s", part, p.output())
		}
	}
}

func (p *process) signal(signal syscall.Signal) {
	p.t.Helper()
	if err := p.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) until(what string, holds func() bool) {
	p.t.Helper()
	ticks, limit := time.NewTicker(10*time.Millisecond), time.After(time.Minute)
	defer ticks.Stop()
	for !holds() {
		select {
		case <-ticks.C:
		case <-limit:
			p.t.Fatalf("waited in vain until %s\n%s", what, p.output())
		}
	}
}

func (p *process) untilItSays(text string, times int) {
	p.t.Helper()
	p.until("it says "+text, func() bool { return strings.Count(p.output(), text) >= times })
}

func freePort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func listens(port string) bool {
	conn, err := net.Dial("tcp", "127.0.0.1:"+port)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

const waitsForEver = `sequence waits {
  param tidy = 0
  goto "/"
  request "/api/log?key=k", method: "POST", body: "began"
  wait until "#never" is present, timeout: 4m
  teardown {
    request "/api/log?key=k", method: "POST", body: "down", destination: "browser"
    wait tidy + 1
  }
}
sequence next {
  fail "it must not start"
}`

func TestTheFirstSignalTearsDownAndReports(t *testing.T) {
	t.Parallel()
	site, folder := pagetest.NewSite(t), folderWith(t, map[string]string{"a.seq": waitsForEver})
	site.Page("/", "<p>Here")
	temporary, err := os.MkdirTemp("", "seq")
	if err != nil {
		t.Fatal(err)
	}
	p := start(t, folder, "env", "TMPDIR="+temporary, "seq", "run", "--base-url", site.URL, "--jobs", "1", "--report", "json=r.json")
	p.until("the run began", func() bool { return len(site.Record("k")) == 1 })
	p.signal(syscall.SIGTERM)
	p.endsWith(exitCancelled, "2 cancelled")
	if diff := cmp.Diff([]string{"began", "down"}, site.Record("k")); diff != "" {
		t.Error(diff)
	}
	if r, err := report.Read(filepath.Join(folder, "r.json")); err != nil || r.Sequences[0].Error.Code != "CANCELLED" ||
		r.Sequences[0].Teardown.Status != "passed" {
		t.Errorf("the report is %+v, %v", r, err)
	}
	left, _ := filepath.Glob(filepath.Join(temporary, "*", "*"))
	if err := os.RemoveAll(temporary); err != nil || len(left) > 0 {
		t.Errorf("temporary files are left: %v, %v", left, err)
	}
}

func TestTheSecondSignalEndsAtOnce(t *testing.T) {
	t.Parallel()
	site := pagetest.NewSite(t)
	site.Page("/", "<p>Here")
	p := start(t, folderWith(t, map[string]string{"a.seq": waitsForEver}), "seq", "run", "waits", "--base-url", site.URL, "--var",
		"tidy=3600000", "--teardown-timeout", "1h")
	p.until("the run began", func() bool { return len(site.Record("k")) == 1 })
	p.signal(syscall.SIGINT)
	p.until("teardown began", func() bool { return len(site.Record("k")) == 2 })
	p.until("it offers to end at once", func() bool { return strings.Contains(p.output(), "Interrupt again") })
	p.signal(syscall.SIGINT)
	p.endsWith(exitCancelled)
}

// serverWorkspace starts its app from a shell that stays, so that the app is a grandchild.
func serverWorkspace(t *testing.T, port, steps string) string {
	return folderWith(t, map[string]string{
		"seq.toml": fmt.Sprintf("[server]\ncommand = 'echo $$ >shell; node app.js & wait $!'\nurl = 'http://127.0.0.1:%s/'\nenv = {PORT = '%[1]s'}\n", port),
		"app.js": `require("http").createServer((req, res) => {
			if (req.url.startsWith("/die")) { console.error("out of cheese at " + req.url); process.exit(3) }
			if (req.url === "/began") require("fs").writeFileSync("began", "")
			res.end("up")
		}).listen(process.env.PORT, "127.0.0.1")`,
		"a.seq": "sequence a {\n" + steps + "\n}\n",
	})
}

func TestServer(t *testing.T) {
	t.Parallel()
	const asks = "let r = request \"/\"\nexpect r.text == \"up\""
	t.Run("is started and stopped", func(t *testing.T) {
		port := freePort(t)
		start(t, serverWorkspace(t, port, asks), "seq", "run").endsWith(exitOK)
		if listens(port) {
			t.Error("the app still listens")
		}
	})
	t.Run("is reused and left", func(t *testing.T) {
		port := freePort(t)
		folder := serverWorkspace(t, port, asks)
		start(t, folder, "env", "PORT="+port, "node", "app.js").until("the app listens", func() bool { return listens(port) })
		start(t, folder, "seq", "run").endsWith(exitOK)
		if !listens(port) {
			t.Error("the app was stopped")
		}
	})
	t.Run("dies during the run", func(t *testing.T) {
		start(t, serverWorkspace(t, freePort(t), "secret key = 'hush'\nrequest '/die?key={{key}}'"), "seq", "run").
			endsWith(exitFailed, "out of cheese at /die?key=••••••")
	})
	t.Run("fails the report though every sequence passed", func(t *testing.T) {
		const goesOn = `try { request '/die' } catch error { log error.code }
			exec ['sh', '-c', 'while kill -0 $(cat shell); do sleep 0.1; done']`
		folder := serverWorkspace(t, freePort(t), goesOn)
		start(t, folder, "seq", "run", "--report", "json=r.out").endsWith(exitFailed, "1 passed, 0 failed")
		if written, err := report.Read(filepath.Join(folder, "r.out")); err != nil || !written.Summary.HasFailures() {
			t.Errorf("the report is green, or missing: %v", err)
		}
	})
	t.Run("dies at its start", func(t *testing.T) {
		folder := serverWorkspace(t, freePort(t), asks)
		if err := os.Remove(filepath.Join(folder, "app.js")); err != nil {
			t.Fatal(err)
		}
		start(t, folder, "seq", "run").endsWith(exitUsage, "Cannot find module")
	})
	t.Run("ends when seq is killed", func(t *testing.T) {
		port := freePort(t)
		folder := serverWorkspace(t, port, "request \"/began\"\nwait 4m")
		p := start(t, folder, "seq", "run")
		p.until("the run began", func() bool { return fileio.Exists(filepath.Join(folder, "began")) })
		p.signal(syscall.SIGKILL)
		p.until("the app is gone", func() bool { return !listens(port) })
	})
}

func TestWatchRunsWhatAChangeReaches(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, map[string]string{
		"calls.seq": "sequence calls {\n  run says\n}\n", "alone.seq": "sequence alone {\n  log 1\n}\n",
		"says.seq": "helper says {\n  log \"old\"\n}\n",
	})
	p := start(t, folder, "seq", "run", "--watch")
	for i, text := range []string{"helper says {\n  logg 1\n}\n", "helper says {\n  log \"brand new\"\n}\n"} {
		p.untilItSays("Watching", i+1)
		if err := os.WriteFile(filepath.Join(folder, "says.seq"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p.untilItSays("log: brand new", 1)
	p.signal(syscall.SIGINT)
	p.endsWith(exitCancelled, "logg")
	if runs := strings.Count(p.output(), "✓ alone"); runs != 1 {
		t.Errorf("the sequence that no change reached ran %d times", runs)
	}
}

func TestWatchSeesAHelperMendedBeforeAnyRun(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, map[string]string{"calls.seq": "sequence calls {\n  run says\n}\n", "says.seq": "helper says {\n  logg 1\n}\n"})
	p := start(t, folder, "seq", "run", "--watch", "calls.seq")
	p.untilItSays("Watching", 1)
	if err := os.WriteFile(filepath.Join(folder, "says.seq"), []byte("helper says {\n  log \"mended\"\n}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	p.untilItSays("log: mended", 1)
	p.signal(syscall.SIGINT)
	p.endsWith(exitCancelled)
}

func TestShardsMergeIntoOneRun(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for i := range 300 {
		files[fmt.Sprintf("f%d.seq", i%17)] += fmt.Sprintf("sequence s%d {\n  tags t%d\n  let n = %[1]d\n  expect n %% 50 != 7\n}\n", i, i%4)
	}
	folder := folderWith(t, files)
	start(t, folder, "seq", "run", "--report", "json=whole.out").endsWith(exitFailed)
	for _, shard := range []string{"1", "2", "3"} {
		_ = start(t, folder, "seq", "run", "--shard", shard+"/3", "--shard-timings", "whole.out", "--report", "json="+shard+".out").Wait()
	}
	start(t, folder, "seq", "report", "merge", "3.out", "1.out", "2.out", "--report", "json=merged.out").
		endsWith(exitFailed, "294 passed, 6 failed")
	var reports [2]*report.Report
	for i, name := range []string{"whole.out", "merged.out"} {
		var err error
		reports[i], err = report.Read(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
	}
	times := cmp.FilterPath(func(path cmp.Path) bool {
		return strings.HasSuffix(path.String(), "Ms") || path.String() == "StartedAt"
	}, cmp.Ignore())
	if diff := cmp.Diff(reports[0], reports[1], times); diff != "" {
		t.Error(diff)
	}

	start(t, folder, "seq", "report", "merge", "1.out", "3.out").endsWith(exitUsage, "missing shard 2/3")
	start(t, folder, "seq", "report", "merge", "1.out", "1.out").endsWith(exitUsage, "are both shard 1/3")
	start(t, folder, "seq", "report", "merge", "f1.seq").endsWith(exitUsage, "not a JSON report")
	_ = start(t, folder, "seq", "run", "--shard", "2/3", "--tag", "t1", "--report", "json=2.out").Wait()
	start(t, folder, "seq", "report", "merge", "1.out", "2.out", "3.out").endsWith(exitUsage, "different splits")
}

const usesThePage = `sequence uses {
  param n
  examples [{n: 1}, {n: 2}, {n: 3}]
  goto "/language/who.html"
  expect text of "#stored" == "nobody"
  fill label("Name"), "user {{n}}"
  click button("Remember")
  expect text of "#stored" == "user {{n}}"
}`

func TestWebDriverWithChromedriver(t *testing.T) {
	t.Parallel()
	site, port := pagetest.NewSite(t, "../../testdata/site"), freePort(t)
	folder := folderWith(t, map[string]string{"a.seq": usesThePage})
	start(t, folder, "chromedriver", "--port="+port).until("chromedriver listens", func() bool { return listens(port) })
	address := "http://127.0.0.1:" + port
	start(t, folder, "seq", "run", "--base-url", site.URL, "--webdriver", address, "--jobs", "2").endsWith(exitOK, "3 passed")

	resp, err := http.Get(address + "/sessions")
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if open, err := io.ReadAll(resp.Body); err != nil || !bytes.Contains(open, []byte(`"value":[]`)) {
		t.Errorf("sessions are left: %s, %v", open, err)
	}
	start(t, folder, "seq", "run", "--base-url", site.URL, "--webdriver", address, "--capabilities", `{"browserName": "firefox"}`).
		endsWith(exitNoBrowser, "gave no browser")
}

func TestAnInterruptedVerifyStopsPlaywrightsServer(t *testing.T) {
	t.Parallel()
	port := freePort(t)
	folder := serverWorkspace(t, port, "")
	packages, err := filepath.Abs(filepath.Join("..", "..", ".ci", "node_modules"))
	if err == nil {
		err = os.Symlink(packages, filepath.Join(folder, "node_modules"))
	}
	config := fmt.Sprintf(`export default {
		webServer: { command: 'node app.js', url: 'http://127.0.0.1:%s/', env: { PORT: '%[1]s' } },
	};`, port)
	spec := `import { test } from '@playwright/test';
		test('waits', async ({ request }) => {
			test.setTimeout(240000);
			await request.get('http://127.0.0.1:` + port + `/began');
			await new Promise((done) => setTimeout(done, 200000));
		});`
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, "playwright.config.ts"), []byte(config), 0o600),
		os.WriteFile(filepath.Join(folder, "a.spec.ts"), []byte(spec), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	p := start(t, folder, "seq", "import", "a.spec.ts", "--out", "imported", "--verify")
	p.until("the test began", func() bool { return fileio.Exists(filepath.Join(folder, "began")) })
	p.signal(syscall.SIGINT)
	p.endsWith(exitCancelled)
	p.until("the app is gone", func() bool { return !listens(port) })
}
