package stdlib_test

import (
	"testing"

	"seq/interp/page/pagetest"
	"seq/stdlib/seqtest/verdicts"
)

func TestLanguage(t *testing.T) {
	verdicts.Check(t, "../testdata/language", ".seq", pagetest.NewSite(t, "../testdata/site").URL)
}
