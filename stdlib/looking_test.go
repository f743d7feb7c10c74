package stdlib_test

import (
	"testing"

	"seq/interp/page/pagetest"
	"seq/stdlib/seqtest/verdicts"
)

func TestLookingToolsFindPlantedAnswers(t *testing.T) {
	verdicts.Check(t, "../testdata/looking", ".seq", pagetest.NewSite(t, "../testdata/site").URL)
}

func TestWhatAPersonSees(t *testing.T) {
	verdicts.Check(t, "../testdata/seeing", ".seq", pagetest.NewSite(t, "../testdata/seeing/site").URL)
}
