package page_test

import (
	"testing"

	"seq/interp/locator"
	"seq/interp/page/pagetest"
)

func TestMain(m *testing.M) { pagetest.Main(m) }

func css(selector string) locator.Locator {
	return locator.Locator{{Kind: locator.CSS, Selector: selector}}
}

func inFrame(frame string, inner locator.Locator) locator.Locator {
	return append(locator.Locator{{Kind: locator.Frame, Selector: frame}}, inner...)
}

var (
	succeed   = pagetest.Succeed
	wantFault = pagetest.WantFault
	wantValue = pagetest.WantValue
)
