//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"seq/interp/engine/bidi"
)

// puppeteerNotes takes the same steps as seqNotes. Each job has a Firefox of its own, as in seq, and each sequence a context.
const puppeteerNotes = `import puppeteer from 'puppeteer-core';
const [executablePath, address, ...sizes] = process.argv.slice(2);
let [sequences, notes, jobs] = sizes.map(Number);
await Promise.all(Array.from({ length: jobs }, async () => {
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, timeout: 120000, extraPrefsFirefox: PREFERENCES,
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' }, defaultViewport: { width: 1280, height: 720 } });
  while (sequences-- > 0) {
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    await page.goto(address);
    for (let i = 0; i < notes; i++) {
      await page.locator('input').fill('n' + i);
      await page.locator('button').click();
      await page.waitForFunction((text) => document.querySelector('[role=status]').textContent === text, {}, 'Saved n' + i);
    }
    await context.close();
  }
  await browser.close();
}));
`

func (b *bench) firefoxWorkloads() []workload {
	return []workload{
		{"flow", func() error { return b.runInFirefox(shape{sequences: 1, notes: 100, jobs: 1}) }},
		{"suite", func() error { return b.runInFirefox(shape{sequences: 30, notes: 3, jobs: 2}) }},
	}
}

func (b *bench) runInFirefox(s shape) error {
	executable, err := bidi.Find()
	if err != nil {
		return err
	}
	// Puppeteer gets seq's preferences for background traffic and for processes, so that the drivers alone differ.
	wanted := bidi.Preferences()
	delete(wanted, "remote.retry-on-abort")
	delete(wanted, "layout.testing.top-level-always-active")
	preferences, err := json.Marshal(wanted)
	if err != nil {
		return err
	}
	site := serve(func() {})
	defer site.Close()
	folder, err := b.project(map[string]string{
		"notes.seq": s.asSeq(), "seq.toml": "engine = 'firefox'",
		"notes.mjs": strings.Replace(puppeteerNotes, "PREFERENCES", string(preferences), 1),
	})
	if err != nil {
		return err
	}
	peer := in(folder, "node", "notes.mjs", executable, site.URL+s.page(), strconv.Itoa(s.sequences), strconv.Itoa(s.notes),
		strconv.Itoa(s.jobs))
	medians, err := b.race(func() *exec.Cmd { return b.seqRun(folder, site.URL, s.jobs) }, peer)
	if err != nil {
		return err
	}
	load, err := os.ReadFile("/proc/loadavg")
	if err != nil {
		return err
	}
	fmt.Printf("seq %d ms, Puppeteer %d ms: %.1f times as fast, at a load of %s\n",
		medians[0].ms(), medians[1].ms(), medians[0].against(medians[1]), strings.Fields(string(load))[0])
	return nil
}
