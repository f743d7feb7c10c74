package playwright_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"seq/lang/convert"
	"seq/stdlib"
)

var (
	caseCount  = flag.Int("cases", 40, "how many generated statements to try under both Playwright and seq")
	caseFilter = flag.String("matching", "", "a regex that those statements must match")
)

var elements = strings.Fields(`#plain #padded #nbsp #nested #upper #empty #hidden #clear .two .unseen #missing #button #off #aria-off
	#covered #field #blank #fixed #ticked #unticked #area #list #editor #far`)

// In these, `…` stands for the option that keeps a failure short.
var (
	matchers = []string{
		"toBeVisible({…})", "toBeVisible({visible: false, …})", "toBeHidden({…})", "toBeAttached({…})",
		"toBeAttached({attached: false, …})", "toBeEnabled({…})", "toBeDisabled({…})", "toBeEditable({…})", "toBeChecked({…})",
		"toBeChecked({checked: false, …})", "toBeFocused({…})", "toBeEmpty({…})", "toBeInViewport({…})", "toHaveCount(2, {…})",
		"toHaveText('Save', {…})", "toHaveText(' Save  all', {…})", "toHaveText('save all', {ignoreCase: true, …})",
		"toHaveText('', {…})", "toHaveText(/^Save/, {…})", "toHaveText(/Save all/, {…})", "toHaveText(/all/, {…})",
		"toHaveText('SAVE ALL', {useInnerText: true, …})", "toHaveText(['Save', 'all'], {…})", "toHaveText([/Sa/, 'all'], {…})",
		"toHaveText([], {…})", "toContainText('e a', {…})", "toContainText('all', {useInnerText: true, …})",
		"toContainText(['all'], {…})", "toContainText(['all', 'Save'], {…})", "toHaveValue('Save', {…})",
		"toHaveValue(/^ Save\\n/, {…})", "toHaveValue('', {…})", "toHaveAttribute('data-k', {…})",
		"toHaveAttribute('data-k', '', {…})", "toHaveAttribute('data-k', /^$/, {…})",
		"toHaveAttribute('data-k', 'save', {ignoreCase: true, …})", "toHaveClass('a', {…})", "toHaveClass(/b/, {…})",
		"toHaveClass('', {…})", "toContainClass('b a', {…})", "toHaveClass(['two', /two/], {…})", "toHaveId('plain', {…})",
		"toHaveCSS('opacity', '0', {…})", "toHaveJSProperty('style.opacity', '0', {…})",
		"toHaveJSProperty('value', 'Save', {…})", "toHaveRole('button', {…})",
	}
	reads = []string{
		"textContent({…})", "innerText({…})", "innerHTML({…})", "inputValue({…})", "getAttribute('data-k', {…})",
		"allTextContents()", "allInnerTexts()", "count()", "isVisible()", "isHidden()", "isEnabled({…})", "isChecked({…})",
		"isEditable({…})",
	}
	actions = []string{
		"click({…})", "click({force: true, …})", "dblclick({…})", "hover({…})", "focus({…})", "press('x', {…})",
		"fill('new', {…})", "clear({…})", "pressSequentially('ab', {…})", "check({…})", "uncheck({…})", "selectText({…})",
		"selectOption('Save', {…})", "selectOption({value: 'Save'}, {…})", "selectOption({index: 1}, {…})",
		"dispatchEvent('click', {}, {…})", "waitFor({…})", "waitFor({state: 'hidden', …})", "waitFor({state: 'attached', …})",
		"waitFor({state: 'detached', …})",
	}
)

// allCases gives code that sets `result`, or throws.
func allCases() (cases []string) {
	for _, element := range elements {
		locator := "page.locator('" + element + "')"
		for _, matcher := range matchers {
			cases = append(cases, "await expect("+locator+")."+matcher, "await expect("+locator+").not."+matcher)
		}
		for _, read := range reads {
			cases = append(cases, "result = JSON.stringify([await "+locator+"."+read+"])")
		}
		for _, action := range actions {
			cases = append(cases, "await "+locator+"."+action+"; result = await page.evaluate('outcome()')")
		}
	}
	return cases
}

// specOf writes tests that tell the server what became of each case, on a line of its own.
func specOf(cases []string) string {
	const perTest = 20
	var spec strings.Builder
	spec.WriteString("import { test, expect } from '@playwright/test';")
	for i, code := range cases {
		if i%perTest == 0 {
			fmt.Fprintf(&spec, "test('part %d', async ({ page, request }) => { let result = ''; await page.goto('/');", i)
		}
		limit, reset := "timeout: 300", ""
		if strings.Contains(code, "outcome()") {
			limit, reset = "timeout: 1000", "await page.goto('/');"
		}
		fmt.Fprintf(&spec, "\nresult = 'holds'; try { %s } catch { result = 'fails' } ", strings.ReplaceAll(code, "…", limit))
		fmt.Fprintf(&spec, "await request.post('/case/%d', { data: `${result}` }); %s", i, reset)
		if i%perTest == perTest-1 || i == len(cases)-1 {
			spec.WriteString("});")
		}
	}
	return spec.String()
}

func TestGeneratedStatementsGivePlaywrightsVerdicts(t *testing.T) {
	wanted := regexp.MustCompile(*caseFilter)
	cases := slices.DeleteFunc(allCases(), func(code string) bool { return !wanted.MatchString(code) })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	cases = cases[:min(*caseCount, len(cases))]
	folder, out := project(t), t.TempDir()
	write(t, filepath.Join(folder, "specs", "a.spec.ts"), specOf(cases))
	write(t, filepath.Join(folder, "specs", "playwright.config.js"), "module.exports = { timeout: 60000, use: { actionTimeout: 1000 } };")
	save(t, must(convert.Import([]string{filepath.Join(folder, "specs")}, out, stdlib.Schemas())), out)

	var theirs, ours sync.Map
	t.Run("under", func(t *testing.T) {
		t.Run("Playwright", func(t *testing.T) {
			t.Parallel()
			checkUnderPlaywright(t, folder, map[string]string{"specs": statesSite(t, &theirs)})
		})
		t.Run("seq", func(t *testing.T) {
			t.Parallel()
			checkUnderSeq(t, out, statesSite(t, &ours))
		})
	})
	for i, code := range cases {
		want, _ := theirs.Load(fmt.Sprint(i))
		if got, _ := ours.Load(fmt.Sprint(i)); got != want || want == nil {
			t.Errorf("%s\n\tPlaywright: %q\n\tseq:        %q", code, want, got)
		}
	}
}

// statesSite serves the page, and keeps what it is told of each case.
func statesSite(t *testing.T, results *sync.Map) string {
	routes := http.NewServeMux()
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/site/states.html") })
	routes.HandleFunc("/case/{number}", func(_ http.ResponseWriter, r *http.Request) {
		results.Store(r.PathValue("number"), string(must(io.ReadAll(r.Body))))
	})
	site := httptest.NewServer(routes)
	t.Cleanup(site.Close)
	return site.URL
}

func TestATestsOwnTimeoutGivesPlaywrightsVerdicts(t *testing.T) {
	t.Parallel()
	folder, out, site := project(t), t.TempDir(), statesSite(t, &sync.Map{})
	write(t, filepath.Join(folder, "specs", "a.spec.ts"), `import { test } from '@playwright/test';
test('an action takes longer than the config allows', async ({ page }) => {
  test.setTimeout(60000);
  await page.goto('/');
  await page.evaluate(() => void setTimeout(() => (document.body.innerHTML = '<button id=late>Late</button>'), 1500));
  try { await page.locator('#late').click(); } catch { throw new Error('it gave up'); }
});`)
	write(t, filepath.Join(folder, "specs", "playwright.config.js"), "module.exports = { timeout: 500 };")
	save(t, must(convert.Import([]string{filepath.Join(folder, "specs")}, out, stdlib.Schemas())), out)
	checkUnderPlaywright(t, folder, map[string]string{"specs": site})
	checkUnderSeq(t, out, site)
}
