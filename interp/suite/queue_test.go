package suite

import "testing"

func TestALaterRunOvertakesOneThatWaitsForALock(t *testing.T) {
	first, second, free := &Case{locks: []string{"a"}}, &Case{locks: []string{"b", "a"}}, &Case{locks: []string{"b"}}
	pending := newQueue([]*Case{first, second, free})
	want := func(c *Case) {
		t.Helper()
		if got, _ := pending.take(); got != c {
			t.Fatalf("got %+v, want %+v", got, c)
		}
	}
	want(first)
	want(free)
	pending.release(first, false)
	pending.release(free, false)
	want(second)
	want(nil)
}
