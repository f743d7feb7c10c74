package stdlib_test

import (
	"testing"

	"seq/interp/browser/browsertest"
	"seq/stdlib/seqtest/verdicts"
)

func TestLookingToolsFindPlantedAnswers(t *testing.T) {
	verdicts.Check(t, "../testdata/looking", ".seq", browsertest.NewSite(t, "../testdata/site").URL)
}

func TestWhatAPersonSees(t *testing.T) {
	verdicts.Check(t, "../testdata/seeing", ".seq", browsertest.NewSite(t, "../testdata/seeing/site").URL)
}
