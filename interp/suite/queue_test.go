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

func TestHoldersOfALockStayInOneShard(t *testing.T) {
	cases := []*Case{
		{ID: "1", locks: []string{"a"}},
		{ID: "2"},
		{ID: "3", locks: []string{"b"}},
		{ID: "4", locks: []string{"b", "a"}},
		{ID: "5", locks: []string{"c"}},
	}
	for index, want := range []string{"134", "2", "5"} {
		shard := Shard{Index: index + 1, Total: 3}
		got := ""
		for _, c := range shard.Take(cases, nil) {
			got += c.ID
		}
		if got != want {
			t.Errorf("shard %d has %s, want %s", shard.Index, got, want)
		}
	}
}

func TestRunThatWantsToBeAloneHasNoneBesideIt(t *testing.T) {
	cases := []*Case{{ID: "first"}, {ID: "reader", alone: true}, {ID: "second"}}
	q := newQueue(cases)
	first, _ := q.take()
	second, _ := q.take()
	if first != cases[0] || second != cases[2] {
		t.Fatalf("%s went beside %s", second.ID, first.ID)
	}

	q = newQueue(cases[1:])
	reader, _ := q.take()
	if q.isFree(cases[2]) {
		t.Errorf("a run may start beside %s", reader.ID)
	}
	q.release(reader, false)
	if next, _ := q.take(); next != cases[2] {
		t.Errorf("then came %v", next)
	}
}
