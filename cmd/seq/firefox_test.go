//go:build linux

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"seq/interp/page/pagetest"
)

func TestWebDriverWithGeckodriver(t *testing.T) {
	site, port := pagetest.NewSite(t, "../../testdata/site"), freePort(t)
	folder := folderWith(t, map[string]string{"a.seq": usesThePage})
	start(t, folder, "geckodriver", "--port", port, "--websocket-port", "0").until("geckodriver listens", func() bool { return listens(port) })
	start(t, folder, "seq", "run", "--base-url", site.URL, "--engine", "firefox", "--webdriver", "http://127.0.0.1:"+port).
		endsWith(exitOK, "3 passed")
}

func TestKilledSeqLeavesNoFirefox(t *testing.T) {
	folder := folderWith(t, map[string]string{"a.seq": `sequence waits {
  goto "about:blank"
  wait 10m
}`})
	// Firefox's command line names its profile, which lies in this folder.
	t.Setenv("TMPDIR", folder)
	runs := func() bool {
		commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		return slices.ContainsFunc(commands, func(path string) bool {
			command, _ := os.ReadFile(path)
			return bytes.Contains(command, []byte(folder)) && bytes.Contains(command, []byte("--no-remote"))
		})
	}
	run := start(t, folder, "seq", "run", "--engine", "firefox", "--events")
	run.untilItSays(`"line":3`, 1)
	if !runs() {
		t.Fatal("no Firefox runs")
	}
	run.signal(syscall.SIGKILL)
	run.until("Firefox has gone", func() bool { return !runs() })
}
