package cdp_test

import (
	"testing"

	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	tab := pagetest.Open(t, pagetest.NewSite(t, "../../page/testdata/locate").URL+"/controls.html")
	ctx := pagetest.Deadline(t)
	marked := &page.Script{Name: "marked", Source: `const { selectDeep, refOf } = require('core');
		exports.markedRefs = () => selectDeep(document, '[data-t]').map(refOf)`}
	var refs []string
	succeed(t, tab.Scripts.Call(ctx, marked, "markedRefs", &refs))
	if len(refs) < 90 {
		t.Fatalf("only %d elements are marked", len(refs))
	}
	for _, ref := range refs {
		role, name, err := pagetest.Engine(t).RoleAndName(ctx, tab.ID(), `seqPage.functions.elementOfRef("`+ref+`")`)
		succeed(t, err)
		if role == "image" {
			role = "img" // ARIA 1.3's synonym.
		}
		byChromium := locator.Link{Kind: locator.Role, Role: role, Match: &locator.Match{Text: name, Exact: true}}
		element := locator.Locator{{Kind: locator.Ref, Selector: ref}}
		both := element.Then(locator.Link{Kind: locator.And, Inner: locator.Locator{byChromium}})
		answer, err := tab.Read(ctx, locator.Query{Target: both, What: "count"})
		succeed(t, err)
		if answer.Matches != 1 {
			html, _ := tab.Read(ctx, locator.Query{Target: element, What: "html"})
			t.Errorf("%s does not find %.200s", byChromium, html.Value)
		}
	}
}
