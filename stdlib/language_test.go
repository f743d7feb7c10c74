package stdlib_test

import (
	"testing"

	"seq/interp/browser/browsertest"
	"seq/stdlib/seqtest/verdicts"
)

func TestLanguage(t *testing.T) {
	verdicts.Check(t, "../testdata/language", ".seq", browsertest.NewSite(t, "../testdata/site").URL)
}
