package playwright_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// apiOwner is one of Playwright's interfaces.
type apiOwner struct {
	name string
	// probe is code that calls the method %s of one. receiver is a regex for how the specs spell one before its method.
	probe, receiver string
}

const (
	inRoute  = "await page.route('**', async (route) => { const request = route.request(); console.log(request.url()); "
	anyValue = `(?:\)|\bnot|\bresolves)`
)

var apiOwners = []apiOwner{
	{"Page", "await page.%s", `\b(?:page|help|tab)`},
	{"Locator", "await page.locator('a').%s", `\)`},
	{"FrameLocator", "await page.frameLocator('a').owner().contentFrame().%s", `(?:\)|frame)`},
	{"ElementHandle", "const element = await page.$('a'); await element.%s", `(?:\)|element)`},
	{"JSHandle", "const handle = await page.evaluateHandle(() => 1); await handle.%s", `handle`},
	{"BrowserContext", "await context.%s", `context`},
	{"Browser", "await browser.%s", `browser`},
	{"Keyboard", "await page.keyboard.%s", `keyboard`},
	{"Mouse", "await page.mouse.%s", `mouse`},
	{"Touchscreen", "await page.touchscreen.%s", `touchscreen`},
	{"Clock", "await page.clock.%s", `clock`},
	{"Dialog", "const dialog = await page.waitForEvent('dialog'); await dialog.%s", `dialog`},
	{"Download", "const download = await page.waitForEvent('download'); await download.%s", `download`},
	{"FileChooser", "await page.click('a'); const chooser = await page.waitForEvent('filechooser'); await chooser.%s", `chooser`},
	{"ConsoleMessage", "const message = await page.waitForEvent('console'); await message.%s", `message`},
	{"Route", inRoute + "await route.%s })", `route`},
	{"Request", inRoute + "await request.%s })", `(?:request\(\)|sent)`},
	{"Request", "const sent = await page.waitForRequest('a'); await sent.%s", `(?:request\(\)|sent)`},
	{"Response", "const reply = await page.waitForResponse('a'); await reply.%s", `reply`},
	{"APIResponse", "const answer = await request.get('/'); await answer.%s", `answer`},
	{"APIRequestContext", "await request.%s", `(?:request|api)`},
	{"TestType", "test.%s", `(?:test|base)`},
	{"TestInfo", "await test.info().%s", `info(?:\(\))?`},
	{"LocatorAssertions", "await expect(page.locator('a')).%s", anyValue},
	{"PageAssertions", "await expect(page).%s", `expect\(page\)(?:\.not)?`},
	{"APIResponseAssertions", "await expect(await request.get('/')).%s", anyValue},
	{"GenericAssertions", "expect(await page.title()).%s", anyValue},
	{"AsymmetricMatchers", "expect(await page.title()).toEqual(expect.%s)", `expect`},
}

// methodsOf lists the methods that Playwright's declarations give an interface.
func methodsOf(t *testing.T, declarations, owner string) map[string]bool {
	t.Helper()
	body := regexp.MustCompile(`(?ms)^(?:export )?interface ` + owner + `\b.*?^}`).FindString(declarations)
	methods := map[string]bool{}
	for _, found := range regexp.MustCompile(`(?m)^  ([\w$]+)[(<]`).FindAllStringSubmatch(body, -1) {
		methods[found[1]] = true
	}
	if len(methods) == 0 {
		t.Fatalf("Playwright declares no methods of %s", owner)
	}
	return methods
}

// isImported reports whether import knows a method. It may well refuse the arguments that are tried here.
func isImported(folder string, owner apiOwner, method string) bool {
	spec := "import { test, expect } from '@playwright/test';\ntest('a', async ({ page, context, browser, request }) => {\n" +
		fmt.Sprintf(owner.probe, method+"('a', 'b')") + "\n});"
	unknown := regexp.MustCompile(`(?:nothing like|keeps no) .*` + regexp.QuoteMeta(method) + `(?:\W|$)`)
	return !unknown.MatchString(printed(importFile(filepath.Join(folder, "a.spec.ts"), spec)))
}

func contentsOf(patterns ...string) string {
	var all strings.Builder
	for _, pattern := range patterns {
		for _, path := range must(filepath.Glob(pattern)) {
			all.Write(must(os.ReadFile(path)))
		}
	}
	return all.String()
}

// TestImportsGivePlaywrightsVerdicts runs the specs of testdata/import under both Playwright and seq.
func TestEachImportedMethodIsComparedWithPlaywright(t *testing.T) {
	t.Parallel()
	const packages = "../../../.ci/node_modules/"
	declarations := contentsOf(packages+"playwright-core/types/types.d.ts", packages+"playwright/types/test.d.ts")
	cases := contentsOf("testdata/import/*.spec.?s", "testdata/import/support/*.ts")
	folder, imported := t.TempDir(), 0
	for _, owner := range apiOwners {
		called := map[string]bool{}
		for _, found := range regexp.MustCompile(owner.receiver+`\s*\.([\w$]+)`).FindAllStringSubmatch(cases, -1) {
			called[found[1]] = true
		}
		for method := range methodsOf(t, declarations, owner.name) {
			if !isImported(folder, owner, method) {
				continue
			}
			imported++
			// A case of test.only would keep all others from running.
			if !called[method] && method != "only" {
				t.Errorf("no case calls %s.%s", owner.name, method)
			}
		}
	}
	t.Logf("import knows %d methods", imported)
}
