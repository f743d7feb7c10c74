package playwright_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"seq/lang/convert/playwright"
	"seq/lang/convert/playwright/internal/reader"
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
	for name, code := range map[string]string{
		"unknown matcher":     `test('t', async ({ page }) => { await expect(page).toBeShiny(); });`,
		"unknown function":    `import { check } from 'elsewhere'; test('t', async ({ page }) => { await check(page); });`,
		"missing module":      `import { check } from './gone'; test('t', async ({ page }) => { await check(page); });`,
		"caught failure":      `test('t', async ({ page }) => { try { await page.click('a'); } catch { expect(1).toBe(2); } });`,
		"unknown hook":        `import { hook } from 'elsewhere'; test.afterEach(hook); test('t', async ({ page }) => { await page.goto('/'); });`,
		"in afterEach":        `test.afterEach(async ({ page }) => { await expect(page).toBeShiny(); }); test('t', async () => {});`,
		"in afterAll":         `test.afterAll(async () => { other.check(); }); test('t', async () => {});`,
		"after use":           `const it = test.extend({ f: async ({}, use) => { await use(1); other.check(); } }); it('t', async ({ f }) => {});`,
		"in finally":          `test('t', async ({ page }) => { try { await page.goto('/'); } finally { other.check(); } });`,
		"in a route":          `test('t', async ({ page }) => { await page.route('**', (route) => { expect(route.request().method()).toBe('GET'); route.abort(); }); });`,
		"set by a route":      `test('t', async ({ page }) => { let n = 0; await page.route('**', (route) => { n++; route.abort(); }); expect(n).toBe(0); });`,
		"set by a listener":   `test('t', async ({ page }) => { const s = { n: 0 }; page.on('console', () => { s.n = 1; }); await page.goto('/'); expect(s.n).toBe(0); });`,
		"unopened dialog":     `test('t', async ({ page }) => { page.once('dialog', (d) => { expect(d.message()).toBe('x'); d.accept(); }); await page.goto('/'); });`,
		"unknown rows":        `import { rows } from 'elsewhere'; for (const row of rows) test(row.name, async () => {});`,
		"unknown declarer":    `import { suite } from 'elsewhere'; suite('x');`,
		"expected to fail":    `test('t', async () => { test.fail(); });`,
		"false of literals":   `test('t', async () => { expect(1 + 1).toBe(3); });`,
		"endless recursion":   `const f = async (p) => { await p.click('a'); await f(p); }; test('t', ({ page }) => f(page));`,
		"endless loop":        `test('t', async ({ page }) => { for (let i = 0; i >= 0; i++) await page.click('a'); });`,
		"data in a circle":    `test('t', async ({ page }) => { const a = { b: 1 }; a.b = a; expect(a).toEqual(1); });`,
		"changed in place":    `test('t', async ({ page }) => { const a = await page.locator('a').allTextContents(); const b = [...a]; a.sort(); expect(a).toEqual(b); });`,
		"unawaited response":  `test('t', async ({ page }) => { page.waitForResponse('**'); });`,
		"unsaved storage":     `test.use({ storageState: 'user.json' }); test('t', async () => {});`,
		"unknown device":      `import { devices } from '@playwright/test'; test.use({ ...devices['Toaster 2'] }); test('t', async () => {});`,
		"break from a branch": `test('t', async ({ page }) => { for (const a of await page.locator('a').all()) { if (await a.isVisible()) break; } });`,
	} {
		t.Run(name, func(t *testing.T) {
			text := printed(importFile(filepath.Join(t.TempDir(), "a.spec.ts"), "import { test, expect } from '@playwright/test';\n"+code))
			file, fails := parse(t, text), false
			for _, seq := range file.Sequences {
				for step := range ir.AllSteps(seq.Steps) {
					call, ok := step.(*ir.Call)
					fails = fails || ok && call.Name.Text == "fail"
				}
			}
			if !fails || strings.Contains(text, reader.Stumbled) {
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
		source("z.setup.ts", `test('sign in', async ({ page }) => { await page.click('a'); await page.context().storageState({ path: 'member.json' }); });`),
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

func TestAMissIsReportedAndCounted(t *testing.T) {
	imported := importFile("a.spec.js", `const { test } = require('@playwright/test');
test('t', async ({ page }) => {
  await page.goto('/');
  try {
    await page.click('é'); // first
  } catch {}
  await page.reload();
});`)
	if len(imported.Diagnostics) != 1 || imported.Converted != 2 || imported.Total != 4 {
		t.Fatalf("converted %d of %d, with %+v", imported.Converted, imported.Total, imported.Diagnostics)
	}
	if d := imported.Diagnostics[0]; d.Severity != diag.Warning || d.Source.Line(d.Span.Start) != 4 {
		t.Errorf("got %+v", d)
	}
	if text := printed(imported); !strings.Contains(text, "  # try {\n  #   await page.click('é'); // first\n  # } catch {}\n  fail ") {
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

// FuzzImport holds that whatever is imported is correct in syntax.
func FuzzImport(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/import/*.spec.*")) {
		f.Add(string(must(os.ReadFile(path))))
	}
	f.Fuzz(func(t *testing.T, code string) {
		parse(t, printed(importFile("testdata/import/a.spec.ts", code)))
	})
}
