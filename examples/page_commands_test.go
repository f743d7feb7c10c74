//go:build unix

package examples_test

import (
	"bufio"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// page holds a page's examples for its script, which names one by how it starts and so never repeats its text.
type page struct{ unused, used, swaps []string }

// commands are those that a page's script has beside testscript's own:
//
//	try [STATUS] START...       runs commands in one shell; a console block must also print what it shows
//	take START FILE             saves an example, for whatever reads it
//	shows START                 wants an example in the last output
//	excuse START REASON         passes over an example
//	swap OLD NEW                replaces an address or a path of the reader's in the examples that follow
//	port VAR                    finds a free port
//	serve VAR REGEXP PROGRAM... starts a server, and keeps the group of the line that announces it
func (p *page) commands(t *testing.T) map[string]func(*testscript.TestScript, bool, []string) {
	type script = *testscript.TestScript
	needs := func(count int, run func(script, []string)) func(script, bool, []string) {
		return func(ts script, negated bool, args []string) {
			if negated || len(args) < count {
				ts.Fatalf("this command takes %d arguments, and no !", count)
			}
			run(ts, args)
		}
	}
	return map[string]func(script, bool, []string){
		"try": needs(1, p.try),
		"take": needs(2, func(ts script, args []string) {
			ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(p.use(ts, args[0])), 0o644))
		}),
		"shows":  needs(1, func(ts script, args []string) { wantShown(ts, p.use(ts, args[0])) }),
		"excuse": needs(2, func(ts script, args []string) { p.find(ts, args[0]) }),
		"swap":   needs(2, func(_ script, args []string) { p.swaps = append(p.swaps, args[0], args[1]) }),
		"serve":  needs(3, func(ts script, args []string) { serve(t, ts, args[0], regexp.MustCompile(args[1]), args[2:]) }),
		"port": needs(1, func(ts script, args []string) {
			free, err := net.Listen("tcp", "127.0.0.1:0")
			ts.Check(err)
			ts.Setenv(args[0], strconv.Itoa(free.Addr().(*net.TCPAddr).Port))
			ts.Check(free.Close())
		}),
	}
}

// find prefers an example that is still unused, so that those which start alike come in the page's order.
func (p *page) find(ts *testscript.TestScript, start string) string {
	examples := slices.Concat(p.unused, p.used)
	i := slices.IndexFunc(examples, func(example string) bool { return strings.HasPrefix(example, start) })
	if i < 0 {
		ts.Fatalf("the page has no example that starts with %q", start)
	}
	if i < len(p.unused) {
		p.unused, p.used = slices.Delete(p.unused, i, i+1), append(p.used, examples[i])
	}
	return examples[i]
}

var address = regexp.MustCompile(`\w+://[^\s"']+`)

// use refuses an address that no swap replaces, since that server is not the test's.
func (p *page) use(ts *testscript.TestScript, start string) string {
	example := p.find(ts, start)
	for _, found := range address.FindAllString(example, -1) {
		if strings.NewReplacer(p.swaps...).Replace(found) == found {
			ts.Fatalf("swap %s for an address of the test's own", found)
		}
	}
	return strings.NewReplacer(p.swaps...).Replace(example)
}

func (p *page) try(ts *testscript.TestScript, starts []string) {
	want, err := strconv.Atoi(starts[0])
	if err == nil {
		starts = starts[1:]
	}
	var commands, shown string
	for _, start := range starts {
		command, output, _ := strings.Cut(strings.TrimPrefix(p.use(ts, start), "$ "), "\n")
		commands, shown = commands+command+"\n", shown+output
	}
	ts.Logf("%s", commands)
	status, err := 0, ts.Exec("sh", "-ec", commands)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if status != want {
		ts.Fatalf("exit status %d, want %d", status, want)
	}
	wantShown(ts, shown)
}

// wantShown ignores indentation, as a page may show a part of the output.
func wantShown(ts *testscript.TestScript, shown string) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if !strings.Contains(words(ts.ReadFile("stdout")), words(shown)) {
		ts.Fatalf("the output lacks what the page shows:\n%s", shown)
	}
}

// serve lets a server choose its own port, and waits for its word rather than for a time.
func serve(t *testing.T, ts *testscript.TestScript, variable string, announcement *regexp.Regexp, command []string) {
	// Chromium keeps a socket in this folder, and the script's own can be too long a path for one.
	scratch, err := os.MkdirTemp("/tmp", "seq") //nolint:usetesting // So can t.TempDir.
	ts.Check(err)
	ts.Defer(func() { _ = os.RemoveAll(scratch) })
	server := exec.CommandContext(t.Context(), command[0], command[1:]...)
	server.Env = []string{"PATH=" + ts.Getenv("PATH"), "HOME=" + ts.Getenv("HOME"), "TMPDIR=" + scratch}
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := server.StdoutPipe()
	ts.Check(err)
	server.Stderr = server.Stdout
	ts.Check(server.Start())
	ts.Defer(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
	})
	for lines := bufio.NewScanner(output); lines.Scan(); {
		ts.Logf("%s", lines.Text())
		if found := announcement.FindStringSubmatch(lines.Text()); found != nil {
			ts.Setenv(variable, found[1])
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return
		}
	}
	ts.Fatalf("%s ended before it said %s", command[0], announcement)
}
