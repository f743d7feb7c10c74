//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"seq/interp/engine/cdp"
)

const specImport = "import { test, expect } from '@playwright/test';\n"

// shape is the size of a run. A note is three steps: fill, click, expect.
type shape struct {
	sequences, notes, jobs int
	// late is how many milliseconds the server takes to save a note; with 0, the page asks no server.
	late int
}

func (b *bench) runWorkloads() []workload {
	compare := func(name string, s shape) workload { return workload{name, func() error { return b.run(s) }} }
	return []workload{
		compare("cold", shape{sequences: 1, notes: 1, jobs: 1}),
		compare("flow", shape{sequences: 1, notes: 100, jobs: 1}),
		compare("app", shape{sequences: 1, notes: 50, jobs: 1, late: 30}),
		compare("suite", shape{sequences: 30, notes: 3, jobs: 2}),
		{"long-sequence", b.longSequence},
		{"long-suite", b.longSuite},
	}
}

// serve serves the notes page. It calls marked at each request for /mark.
func serve(marked func()) *httptest.Server {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(filepath.Join("testdata", "bench"))))
	mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.HandleFunc("/mark", func(http.ResponseWriter, *http.Request) { marked() })
	mux.HandleFunc("/save", func(_ http.ResponseWriter, r *http.Request) {
		delay, _ := strconv.Atoi(r.FormValue("delay"))
		time.Sleep(time.Duration(delay) * time.Millisecond)
	})
	return httptest.NewServer(mux)
}

func seqNotes(from, count int) string {
	return repeat(count, func(i int) string {
		return fmt.Sprintf("  fill label(\"Note\"), \"n%d\"\n  click button(\"Add\")\n  expect text of status() == \"Saved n%[1]d\"\n", from+i)
	})
}

func (s shape) page() string { return "/notes.html?late=" + strconv.Itoa(s.late) }

func (s shape) asSeq() string {
	return repeat(s.sequences, func(i int) string {
		return fmt.Sprintf("sequence notes%d {\n  goto %q\n%s}\n", i, s.page(), seqNotes(0, s.notes))
	})
}

func (s shape) asSpec() string {
	notes := repeat(s.notes, func(i int) string {
		return fmt.Sprintf(`  await page.getByLabel('Note').fill('n%d');
  await page.getByRole('button', { name: 'Add' }).click();
  await expect(page.getByRole('status')).toHaveText('Saved n%[1]d');
`, i)
	})
	return specImport + repeat(s.sequences, func(i int) string {
		return fmt.Sprintf("test('notes%d', async ({ page }) => {\n  await page.goto('%s');\n%s});\n", i, s.page(), notes)
	})
}

func (b *bench) run(s shape) error {
	executable, err := cdp.Find(false)
	if err != nil {
		return err
	}
	site := serve(func() {})
	defer site.Close()
	ours, err := b.project(map[string]string{"notes.seq": s.asSeq()})
	if err != nil {
		return err
	}
	playwright, err := b.playwright(s, executable, site.URL)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	floor := in(b.scratch, self, floorCommand, executable, site.URL+s.page(), strconv.Itoa(s.sequences), strconv.Itoa(s.notes),
		strconv.Itoa(s.jobs))
	medians, err := b.race(func() *exec.Cmd { return b.seqRun(ours, site.URL, s.jobs) }, playwright, floor)
	if err != nil {
		return err
	}
	seq, peer, bare := medians[0], medians[1], medians[2]
	fmt.Printf("seq %d ms, Playwright Test %d ms, floor %d ms: %.1f times as fast (the floor is %.1f)\n",
		seq.ms(), peer.ms(), bare.ms(), seq.against(peer), bare.against(peer))
	return nil
}

func (b *bench) seqRun(folder, origin string, jobs int) *exec.Cmd {
	return in(folder, b.seq, "run", "--base-url", origin, "--jobs", strconv.Itoa(jobs))()
}

func (b *bench) playwright(s shape, executable, origin string) (contender, error) {
	type object = map[string]any
	config, err := json.Marshal(object{
		"workers": s.jobs, "fullyParallel": true, "timeout": 120_000, "reporter": "dot",
		"use": object{
			"baseURL": origin, "launchOptions": object{"executablePath": executable, "args": []string{"--disable-gpu", "--disable-quic"}},
		},
	})
	if err != nil {
		return nil, err
	}
	folder, err := b.project(map[string]string{"notes.spec.ts": s.asSpec(), "playwright.config.js": "module.exports = " + string(config)})
	return in(folder, "node", filepath.Join("node_modules", "@playwright", "test", "cli.js"), "test"), err
}
