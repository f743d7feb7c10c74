package playwright_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"seq/lang/convert"
	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/stdlib"
)

func importFile(path, text string) *playwright.Imported {
	return playwright.Import([]*diag.Source{diag.NewSource(path, text)}, stdlib.Schemas())
}

func printed(imported *playwright.Imported) string {
	var all []string
	for _, file := range imported.Files {
		all = append(all, ir.Print(file))
	}
	return strings.Join(all, "\n")
}

// Each archive holds a.spec.ts, the files that it needs, and what it must become.
func TestImportedText(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/golden/*.txtar")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			folder, files := t.TempDir(), map[string]string{}
			for _, file := range must(txtar.ParseFile(path)).Files {
				files[file.Name] = string(file.Data)
				write(t, filepath.Join(folder, file.Name), string(file.Data))
			}
			imported := importFile(filepath.Join(folder, "a.spec.ts"), files["a.spec.ts"])
			if got := printed(imported); got != files["want.seq"] {
				t.Errorf("got\n%s", got)
			}
			if want, given := files["want.toml"]; given && imported.Settings != want {
				t.Errorf("got the settings\n%s", imported.Settings)
			}
		})
	}
}

// Whatever holds a check that import cannot follow must leave a `fail` among the steps, where it counts.
func TestNoCheckIsLost(t *testing.T) {
	for _, lost := range must(txtar.ParseFile("testdata/lost-checks.txtar")).Files {
		name, code := lost.Name, string(lost.Data)
		t.Run(name, func(t *testing.T) {
			text := printed(importFile(filepath.Join(t.TempDir(), "a.spec.ts"), "import { test, expect } from '@playwright/test';\n"+code))
			file, fails := parse(t, text), false
			for _, seq := range file.Sequences {
				if !seq.TeardownRequired {
					seq.Teardown = nil
				}
				for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
					call, ok := step.(*ir.Call)
					fails = fails || ok && call.Name.Text == "fail" && seq.Fails == ""
				}
			}
			if !fails {
				t.Errorf("got\n%s", text)
			}
		})
	}
}

func TestTheConfigsProjectsAndSavedStorage(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "playwright.config.ts"), `export default {
  globalSetup: './seed',
  use: { locale: 'de-DE', baseURL: 'http://app.test/shop/' },
  projects: [{ name: 'setup', testMatch: '**/*.setup.ts' }, { name: 'member', use: { storageState: 'member.json', locale: 'fr-FR' } }],
};`)
	source := func(name, code string) *diag.Source {
		return diag.NewSource(filepath.Join(folder, name), "import { test } from '@playwright/test';\n"+code)
	}
	imported := playwright.Import([]*diag.Source{
		source("a.spec.ts", `test('orders', ({ page }) => page.goto(''));`),
		source("z.setup.ts", `test('sign in', async ({ page }) => {
  await page.click('a');
  await page.context().storageState({ path: 'member.json' });
});`),
	}, stdlib.Schemas())
	const want = `sequence sign-in {
  emulate locale: "de-DE"
  click css("a").first()
}

sequence orders {
  given sign-in

  emulate locale: "fr-FR"
  goto "/shop/"
}
`
	if got := printed(imported); got != want {
		t.Errorf("got\n%s", got)
	}
	if found := imported.Diagnostics; len(found) != 1 || !strings.Contains(found[0].Message, "globalSetup") {
		t.Errorf("got %+v", found)
	}
}

func TestPathsCountFromWherePlaywrightIsRun(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "package.json"), "{}")
	write(t, filepath.Join(root, "e2e", "playwright.config.js"), "module.exports = {};")
	write(t, filepath.Join(root, "node_modules", "playwright", "cli.js"), "")
	for folder, want := range map[string]string{root: `"../files/a.txt"`, filepath.Join(root, "e2e"): `"files/a.txt"`} {
		t.Chdir(folder)
		imported := importFile(filepath.Join(root, "e2e", "a.spec.ts"), `import { test } from '@playwright/test';
test('t', ({ page }) => page.setInputFiles('input', 'files/a.txt'));`)
		if got := printed(imported); !strings.Contains(got, want) {
			t.Errorf("from %s, got\n%s", folder, got)
		}
		if got := must(playwright.Originals(imported.Tests))[0].Folder; got != folder {
			t.Errorf("the originals run in %s, not in %s", got, folder)
		}
	}
}

func TestAServerThatIsGivenByItsPortIsAwaitedAtTheBaseURL(t *testing.T) {
	for base, want := range map[string]string{
		"https://127.0.0.1:9001/app/": "url = 'https://127.0.0.1:9001'",
		"https://127.0.0.1:8443":      "url = 'http://localhost:9001'",
	} {
		folder := t.TempDir()
		write(t, filepath.Join(folder, "playwright.config.js"),
			"module.exports = { use: { baseURL: '"+base+"' }, webServer: { command: 'serve', port: 9001 } };")
		imported := importFile(filepath.Join(folder, "a.spec.js"), "require('@playwright/test').test('t', ({ page }) => page.goto('/'));")
		if !strings.Contains(imported.Settings, want) {
			t.Errorf("for %s, got\n%s", base, imported.Settings)
		}
	}
}

func TestAConfigWithoutItsTestsIsRefused(t *testing.T) {
	config := filepath.Join(t.TempDir(), "playwright.config.js")
	write(t, config, "module.exports = {};")
	_, err := convert.Import([]string{config}, t.TempDir(), stdlib.Schemas())
	if err == nil || !strings.Contains(err.Error(), "there is no test in") {
		t.Errorf("got %v", err)
	}
}

func TestAMissIsReportedAndCounted(t *testing.T) {
	imported := importFile("a.spec.js", `const { test } = require('@playwright/test');
test('t', async ({ page }) => {
  await page.goto('/');
  try {
    await page.fly('é'); // first
  } catch {}
  await page.reload();
});`)
	if len(imported.Diagnostics) != 1 || imported.Converted != 2 || imported.Total != 4 {
		t.Fatalf("converted %d of %d, with %+v", imported.Converted, imported.Total, imported.Diagnostics)
	}
	if d := imported.Diagnostics[0]; d.Severity != diag.Warning || d.Source.Line(d.Span.Start) != 4 {
		t.Errorf("got %+v", d)
	}
	if text := printed(imported); !strings.Contains(text, "  # try {\n  #   await page.fly('é'); // first\n  # } catch {}\n  fail ") {
		t.Errorf("got\n%s", text)
	}
}

func TestWhatCannotBeParsedIsAnError(t *testing.T) {
	for code, says := range map[string]string{
		"test('t', () => {\n  )":    `Unexpected ")"`,
		"await 1; export {};":       "`await` outside a function",
		strings.Repeat("[", 100000): "nested more than",
	} {
		if found := importFile("a.spec.ts", code).Diagnostics; !diag.HasErrors(found) || !strings.Contains(found[0].Message, says) {
			t.Errorf("%.30q gives %+v", code, found)
		}
	}
}

// A panic of the reader ends the import, so no call may cause one, whatever it is given and wherever it stands.
func TestOddCallsAreNoPanic(t *testing.T) {
	const head = `import { test, expect, request, chromium, mergeTests } from '@playwright/test';
import * as support from './seq-support'; import fs from 'fs'; import path from 'path';
`
	known := map[string]bool{}
	for _, path := range must(filepath.Glob("internal/*/*.go")) {
		quotedName := regexp.MustCompile(`"((?:[a-zA-Z$]+\.)*([a-zA-Z$]+))"`)
		for _, found := range quotedName.FindAllStringSubmatch(string(must(os.ReadFile(path))), -1) {
			known[found[2]] = true
		}
	}
	names := slices.Sorted(maps.Keys(known))
	receivers := []string{
		"page", "page.locator('a')", "page.context()", "page.request", "page.clock", "page.mouse",
		"expect(page)", "expect(page.locator('a'))",
		"expect([1])", "expect", "test", "test.info()", "support", "'text'", "[1, 2]",
		"(await page.title())", "(await page.locator('a').all())",
		"Object", "Promise", "Array", "fs", "path", "new URL('http://a')", "request", "chromium",
	}
	arguments := []string{
		"", "undefined, null", "1, 2, 3", "'a', 'b'", "page, page", "[], {}", "() => {}, () => 1", "/a/, [page]", "page, 'a', {}",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range oddFiles {
		var calls strings.Builder
		for range 100 {
			receiver, name := receivers[random.IntN(len(receivers))], names[random.IntN(len(names))]
			fmt.Fprintf(&calls, "await %s.%s(%s);\n", receiver, name, arguments[random.IntN(len(arguments))])
		}
		outside := strings.ReplaceAll(calls.String(), "await ", "")
		for _, mark := range []string{"", "// " + jsgen.ExportedMark + "a.seq.\n"} {
			imported := importFile("a.spec.ts", mark+head+outside+"test('t', async ({ page }) => {\n"+calls.String()+"});")
			if diag.HasErrors(imported.Diagnostics) || imported.Total < 100 {
				t.Fatalf("read %d statements: %v", imported.Total, imported.Diagnostics[0])
			}
		}
	}
}

const oddFiles = 20

// FuzzImport holds that whatever is imported is correct in syntax.
func FuzzImport(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/import/*.spec.?s")) {
		f.Add(string(must(os.ReadFile(path))))
	}
	f.Fuzz(func(t *testing.T, code string) {
		parse(t, printed(importFile("testdata/import/a.spec.ts", code)))
	})
}
