package convert_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"seq/lang/convert"
	"seq/lang/workspace"
	"seq/stdlib"
)

// folderOf writes the files of an archive.
func folderOf(t *testing.T, archive string) string {
	t.Helper()
	folder := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(archive)), folder); err != nil {
		t.Fatal(err)
	}
	return folder
}

// write carries out a plan, and gives all that it wrote.
func write(t *testing.T, out string, plan *convert.Plan, err error) map[string]string {
	t.Helper()
	if err == nil {
		_, err = plan.Write(out, false)
	}
	if err != nil {
		t.Fatal(err, plan)
	}
	files := map[string]string{}
	err = fs.WalkDir(os.DirFS(out), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(out, path))
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func export(t *testing.T, folder, format string) (out string, files map[string]string) {
	t.Helper()
	out = t.TempDir()
	plan, err := convert.Export([]string{folder}, stdlib.Schemas(), convert.ExportOptions{Format: format, Partial: true, Out: out})
	return out, write(t, out, plan, err)
}

func TestAnExportHoldsNoSecret(t *testing.T) {
	t.Setenv("SEQ_TEST_KEY", "hush-from-the-environment")
	folder := folderOf(t, `-- seq.toml --
vars = {token = "hush-token", key = "${SEQ_TEST_KEY}", user = "plain-ada"}
env.staging.vars.token = "hush-staging"
projects.phone.vars.token = "hush-phone"
emulate.headers.authorization = "hush-header"

[origins."https://staging.test"]
auth = {user = "qa", password = "hush-password"}
headers = {x-api-key = "hush-key", x-other = "${SEQ_TEST_KEY}"}
-- a.seq --
sequence a {
  secret token
  param key
  param user

  request "/", headers: {token: token, key: key, user: user}
}
`)
	for _, format := range convert.Formats() {
		_, files := export(t, folder, format)
		all := ""
		for path, text := range files {
			if strings.Contains(text, "hush-") {
				t.Errorf("%s holds a secret:\n%s", path, text)
			}
			all += text
		}
		if !strings.Contains(all, "plain-ada") || !strings.Contains(all, "SEQ_TEST_KEY") {
			t.Errorf("the export to %s lacks a setting", format)
		}
	}
}

func TestSettingsComeBackFromPlaywright(t *testing.T) {
	t.Setenv("SEQ_TEST_HOST", "shop.test")
	folder := folderOf(t, `-- seq.toml --
baseUrl = "https://${SEQ_TEST_HOST}"
testIdAttribute = "data-qa"
jobs = 3
retries = 1
timeouts = {run = "1m", expect = "2s", target = "3s", wait = "4s"}
viewport = {width = 800, height = 600}
vars = {user = "ada", note = "$${KEPT}"}
emulate = {locale = "de-DE", cpuThrottling = 2, permissions = ["notifications"]}
suite.before = "seed"
guards.nearMiss = "warn"
clickValidation = {consoleErrors = "warn", windowMs = 900}
conventions = "playwright"

[origins."https://staging.test"]
auth = {user = "qa", password = "${SEQ_TEST_PASSWORD}"}
headers = {x-team = "shop"}
ignoreCertificateErrors = true

[projects.desk]

[projects.phone]
emulate.device = "Pixel 7"
tags = ["mobile"]
-- a.seq --
sequence a {
  tags mobile
  param user
  param note

  expect user != note
}
-- _lib/seed.seq --
helper seed {
  request "/seed"
}
`)
	specs, _ := export(t, folder, "playwright")
	back := t.TempDir()
	plan, err := convert.Import([]string{specs}, back, stdlib.Schemas())
	files := write(t, back, plan, err)
	load := func(folder string) *workspace.Workspace {
		return workspace.NewLoader(stdlib.Schemas()).WorkspaceOf(filepath.Join(folder, "a.seq"))
	}
	want, got := load(folder), load(back)
	if diff := cmp.Diff(want.Config, got.Config, cmpopts.EquateEmpty()); diff != "" || got.Before() == nil || len(plan.Diagnostics) > 0 {
		t.Error(diff, files, plan.Diagnostics)
	}
}

func TestAnAddressIsExportedThoughItsVariableIsUnset(t *testing.T) {
	folder := folderOf(t, `-- seq.toml --
server = {command = "serve", url = "http://localhost:${SEQ_TEST_PORT}"}
-- a.seq --
sequence a {
  request "/"
}
`)
	for format, path := range map[string]string{"playwright": "playwright.config.js", "puppeteer": "a.test.js"} {
		_, files := export(t, folder, format)
		if !strings.Contains(strings.ToLower(files[path]), "baseurl: `http://localhost:${process.env.seq_test_port") {
			t.Errorf("%s lacks the address:\n%s", path, files[path])
		}
	}
}

func TestScriptsAndModulesGoAlong(t *testing.T) {
	folder := folderOf(t, `-- shop/a.seq --
sequence a {
  exec ["sh", "seed.sh", "no-file"]
  node`+"`(await import('../db/users')).create()`"+`
  request "/", method: "POST", multipart: {photo: {file: "photo.txt"}}, headers: {note: readFile("note.txt")}
}
-- shop/seed.sh --
-- shop/photo.txt --
-- shop/note.txt --
-- db/users.ts --
import { pool } from './pool.js';
-- db/pool.ts --
`)
	_, files := export(t, folder, "playwright")
	for _, path := range []string{"shop/a.spec.ts", "shop/seed.sh", "shop/photo.txt", "shop/note.txt", "db/users.ts", "db/pool.ts"} {
		if _, written := files[path]; !written {
			t.Errorf("%s was not written", path)
		}
	}
}

func TestAnImportKeepsItsVerdictsUnderTheGuards(t *testing.T) {
	for name, archive := range map[string]string{
		"Playwright": "-- a.spec.ts --\nimport { test } from '@playwright/test';\ntest('a', ({ page }) => page.goto('/'));",
		"Recorder":   "-- a.json --\n" + `{"title": "a", "steps": [{"type": "navigate", "url": "http://a.test/"}]}`,
		"devharness": "-- a.json --\n" + `{"name": "a", "commands": [{"tool": "navigate", "params": {"action": "reload"}}]}`,
	} {
		out := t.TempDir()
		plan, err := convert.Import([]string{folderOf(t, archive)}, out, stdlib.Schemas())
		write(t, out, plan, err)
		want := workspace.Guards{NearMiss: "warn", NothingChecked: "warn", ErrorPage: "warn", RequestStatus: "warn"}
		if got := workspace.NewLoader(stdlib.Schemas()).WorkspaceOf(filepath.Join(out, "a.seq")).Config.Guards; got != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnImportNeedsTheConventionsOfTheSettingsThatItFinds(t *testing.T) {
	specs := folderOf(t, "-- a.spec.ts --\nimport { test } from '@playwright/test';\ntest('a', ({ page }) => page.goto('/'));")
	for settings, isRefused := range map[string]bool{"retries = 1": true, `conventions = "playwright"`: false, `conventions = "seq"`: false} {
		out := folderOf(t, "-- seq.toml --\n"+settings)
		plan, err := convert.Import([]string{specs}, out, stdlib.Schemas())
		if err != nil {
			t.Fatal(err)
		}
		written, err := plan.Write(out, false)
		if isRefused != (err != nil && strings.Contains(err.Error(), "conventions")) || isRefused != (len(written) == 0) {
			t.Errorf("under %s, it wrote %v and said %v", settings, written, err)
		}
	}
}
