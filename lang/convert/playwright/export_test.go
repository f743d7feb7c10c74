package playwright_test

import (
	"fmt"
	"strings"
	"testing"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/internal/steptable/steptabletest"
	"seq/lang/convert/playwright"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/stdlib"
)

func export(t *testing.T, text string, partial bool) ([]jsgen.File, []diag.Diagnostic) {
	t.Helper()
	choice := options(ir.OwnFile{})
	choice.Partial = partial
	return playwright.Export(suiteOf(parse(t, text)), choice)
}

func TestTheTableIsWhole(t *testing.T) {
	files, _ := export(t, `sequence s { request "/" }`, false)
	for _, fault := range steptabletest.Faults(table.Steps, stdlib.Schemas(), jsgen.ReservedNames(files[len(files)-1].Text)) {
		t.Error(fault)
	}
	for _, device := range stdlib.Schemas().Verb("emulate").Action.Params.Named("device").Type.Enum {
		if !strings.Contains(files[len(files)-1].Text, "'"+device+"': [") {
			t.Errorf("the support file lacks the device %s", device)
		}
	}
}

func TestASpecReadsAsOneWrittenByHand(t *testing.T) {
	files, _ := export(t, `let result(name) = row(name).cell().last()

sequence search {
  tags smoke

  goto "/"
  # The field has no label.
  fill "#q", "it's"
  click button("Go", exact: true), timeout: 2s
  expect content of status() contains "1 found"
  expect result("Ada") is visible
}`, false)
	want := `// Exported by seq from flow.seq.
// Guards: errorPage, nearMiss, nothingChecked, requestStatus.
import { expect, expectStatus, fillIn, find, test, type Page } from './seq-support';

const result = (page: Page, name: any) => page.getByRole('row', { name }).getByRole('cell').last();

test('search', { tag: '@smoke' }, async ({ page }) => {
  expectStatus(await page.goto('/'));

  // The field has no label.
  await fillIn(find(page, '#q'), "it's");
  await page.getByRole('button', { name: 'Go', exact: true }).click({ timeout: 2000 });
  await expect(page.getByRole('status')).toContainText('1 found');
  await expect(result(page, 'Ada')).toBeSeen();
});
`
	if len(files) != 2 || files[0].Path != "search.spec.ts" || files[0].Text != want {
		t.Errorf("got %d files, the first %s:\n%s", len(files), files[0].Path, files[0].Text)
	}
}

// To Playwright, a timeout of 0 means no limit.
func TestNoStepWaitsForever(t *testing.T) {
	files, _ := export(t, `sequence s {
  param limit = 0

  goto "/", timeout: 0
  click "#a", timeout: limit
  expect "#a" is rendered, timeout: 0
  expect url == "x", timeout: limit
  wait until "#a" is present, timeout: 0
}`, false)
	for line := range strings.Lines(files[0].Text) {
		looksOnce := strings.Contains(line, "eventually(") || strings.Contains(line, "waitUntil(")
		if strings.Contains(line, "timeout") && !looksOnce && !strings.Contains(line, "timeLimit(") {
			t.Errorf("got %s", line)
		}
	}
}

func BenchmarkExportOfManyHelpers(b *testing.B) {
	for _, helpers := range []int{300, 3000} {
		var text strings.Builder
		for i := range helpers {
			fmt.Fprintf(&text, "sequence s%d {\n  run h%d, n: 1\n  expect v%d > 0\n}\n", i, i, i)
			fmt.Fprintf(&text, "helper h%d {\n  param n\n  let v%d = n\n  click \"#b%d\"\n  run h%d, n: v%d\n}\n", i, i, i, i+1, i)
		}
		fmt.Fprintf(&text, "helper h%d {\n  param n\n  log n\n}\n", helpers)
		roots := suiteOf(parse(b, text.String()))
		resolver := byName{}
		for _, seq := range roots[0].File.Sequences {
			resolver[seq.Name.Text] = seq
		}
		b.Run(fmt.Sprint(helpers), func(b *testing.B) {
			for b.Loop() {
				playwright.Export(roots, options(resolver))
			}
		})
	}
}

// byName finds a block at once, as a workspace does.
type byName map[string]*ir.Sequence

func (all byName) Resolve(_ *ir.File, name string) *ir.Sequence { return all[name] }

func (byName) Definition(*ir.File, string) *ir.Definition { return nil }

func TestWhatHasNoEquivalentIsRefusedByName(t *testing.T) {
	for step, named := range map[string]string{
		"let tree = snapshot()":           "`snapshot`",
		"execution.pause":                 "no debugger",
		`click ref("e1")`:                 "ref()",
		`click "#a", handleModals: true`:  "handleModals",
		"network.sockets":                 "network.list",
		`browser other, profile: "saved"`: "profile",
		"run listens":                     "`socket`",
	} {
		text := "sequence s {\n  " + step + "\n  goto \"/\"\n}\nhelper listens {\n  socket \"/sync\"\n}"
		files, found := export(t, text, false)
		if len(files) > 0 || len(found) != 1 || found[0].Severity != diag.Error ||
			!strings.Contains(found[0].Message, named) || found[0].Source.Line(found[0].Span.Start) != 2 {
			t.Errorf("%s gives %d files and %+v", step, len(files), found)
			continue
		}
		files, found = export(t, text, true)
		if diag.HasErrors(found) || !strings.Contains(files[0].Text, "  unsupported(") || !strings.Contains(files[0].Text, "page.goto") {
			t.Errorf("with Partial, %s gives %+v and\n%s", step, found, files[0].Text)
		}
	}
}
