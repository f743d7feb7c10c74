package playwright_test

import (
	"slices"
	"strings"
	"testing"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/diag"
	"seq/stdlib"
)

func export(t *testing.T, text string, partial bool) ([]playwright.File, []diag.Diagnostic) {
	t.Helper()
	return playwright.Export(suiteOf(parse(t, text)), playwright.ExportOptions{Resolver: ir.OwnFile{}, Partial: partial})
}

func TestEveryActionHasARowOrARefusal(t *testing.T) {
	for _, name := range stdlib.Schemas().VerbNames() {
		verb := stdlib.Schemas().Verb(name)
		spelled := slices.ContainsFunc(table.Rows, func(row table.Row) bool { return row.Verb == table.RowName(verb) && !row.ImportOnly })
		if !spelled && !slices.Contains(table.ByHand, table.RowName(verb)) && table.RefusalOf(verb.Action) == "" {
			t.Errorf("%s has neither a row nor a refusal in internal/table", name)
		}
	}
}

func TestRowsNameWhatExists(t *testing.T) {
	files, _ := export(t, `sequence s { request "/" }`, false)
	functions := jsgen.Exports(files[len(files)-1].Text)
	for _, row := range table.Rows {
		verb := stdlib.Schemas().Verb(row.Verb)
		if verb == nil {
			t.Errorf("there is no verb %s", row.Verb)
			continue
		}
		params, _ := row.Positions()
		for name := range row.OptionNames() {
			params = append(params, name)
		}
		for _, name := range params {
			if name != "timeout" && verb.Action.Params.Named(name) == nil {
				t.Errorf("%s has no parameter %s", row.Verb, name)
			}
		}
		if (row.On == table.InSupport || row.On == table.InSupportWithPage) && !slices.Contains(functions, row.Method) {
			t.Errorf("the support file has no %s", row.Method)
		}
	}
}

func TestPlainStepsNeedNoSupportFile(t *testing.T) {
	files, _ := export(t, `sequence search {
  tags smoke

  goto "/"
  # The field has no label.
  fill "#q", "it's"
  click row("Ada").button("Go", exact: true), timeout: 2s
  expect text of status() contains "1 found"
}`, false)
	want := `// Exported by seq from flow.seq.
import { expect, test } from '@playwright/test';

test('search', { tag: '@smoke' }, async ({ page }) => {
  await page.goto('/');

  // The field has no label.
  await page.locator('#q').first().fill("it's");
  await page.getByRole('row', { name: 'Ada' }).getByRole('button', { name: 'Go', exact: true }).click({ timeout: 2000 });
  await expect(page.getByRole('status')).toContainText('1 found');
});
`
	if len(files) != 1 || files[0].Path != "search.spec.ts" || files[0].Text != want {
		t.Errorf("got %d files, the first %s:\n%s", len(files), files[0].Path, files[0].Text)
	}
}

func TestWhatHasNoEquivalentIsRefusedByName(t *testing.T) {
	for step, named := range map[string]string{
		"let tree = snapshot()":           "`snapshot`",
		"execution.pause":                 "no debugger",
		`click ref("e1")`:                 "ref()",
		`click "#a", handleModals: true`:  "handleModals",
		`emulate network: "slow-3g"`:      "network",
		`browser other, profile: "saved"`: "profile",
		"run listens":                     "`socket`",
	} {
		text := "sequence s {\n  " + step + "\n  goto \"/\"\n}\nhelper listens {\n  socket \"/sync\"\n}"
		files, found := export(t, text, false)
		if len(files) > 0 || len(found) != 1 || found[0].Severity != diag.Error || !strings.Contains(found[0].Message, named) || found[0].Source.Line(found[0].Span.Start) != 2 {
			t.Errorf("%s gives %d files and %+v", step, len(files), found)
			continue
		}
		files, found = export(t, text, true)
		if diag.HasErrors(found) || !strings.Contains(files[0].Text, "  unsupported(") || !strings.Contains(files[0].Text, "page.goto") {
			t.Errorf("with Partial, %s gives %+v and\n%s", step, found, files[0].Text)
		}
	}
}
