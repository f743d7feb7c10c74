package lease

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"seq/interp/fault"
)

func holders(t *testing.T) (first, second *Holder) {
	folder := t.TempDir()
	first, second = NewHolder(folder, "first"), NewHolder(folder, "second")
	t.Cleanup(func() { _, _ = first.Release(), second.Release() })
	want(t, first.Claim("tab", false), "", "")
	return first, second
}

func want(t *testing.T, err error, code fault.Code, naming string) {
	t.Helper()
	if fault.CodeOf(err) != code || code == "" && err != nil || code != "" && !strings.Contains(err.Error(), naming) {
		t.Errorf("got %v, want %q naming %q", err, code, naming)
	}
}

func TestOneDriverAtATime(t *testing.T) {
	first, second := holders(t)
	want(t, second.Claim("tab", false), fault.TabClaimed, "first")
	want(t, second.Keep("tab"), "", "")
	want(t, second.Claim("another tab", false), "", "")
	want(t, first.Release(), "", "")
	want(t, second.Claim("tab", false), "", "")
}

func TestForceTakesOverOnce(t *testing.T) {
	first, second := holders(t)
	want(t, second.Claim("tab", true), "", "")
	want(t, first.Keep("tab"), fault.LeaseLost, "second")
	want(t, first.Claim("tab", true), fault.TabClaimed, "second")
	want(t, first.Seize("tab"), "", "")
	want(t, first.Release(), "", "")
	want(t, second.Keep("tab"), fault.LeaseLost, "another driver")
}

func TestADeadHoldersLeaseIsFree(t *testing.T) {
	first, second := holders(t)
	want(t, first.alive.Close(), "", "")
	want(t, second.Claim("tab", false), "", "")
}

func TestAnIdleLeaseIsFreeAfterAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, second := holders(t)
		<-time.After(50 * time.Second)
		want(t, first.Keep("tab"), "", "")
		<-time.After(59 * time.Second)
		want(t, second.Claim("tab", false), fault.TabClaimed, "first")
		<-time.After(2 * time.Second)
		want(t, second.Claim("tab", false), "", "")
		want(t, first.Claim("tab", false), fault.LeaseLost, "second")
	})
}
