package interp_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/pagenames"
	"seq/stdlib"
)

func TestNamesAreKeptByLineWithoutSecrets(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	const text = `sequence a {
  start "http://a.test/one"
  secret card = "4000 5555 6666 7777"
  forEach n in 1..50 {
    expect css("#now") is present
  }
  run inner
}
helper inner {
  expect css("#now") is present
}`
	file, _ := ir.Parse(diag.NewSource(filepath.Join(t.TempDir(), "a.seq"), text), stdlib.Schemas())
	readings := 0
	read := func(context.Context, interp.Page) (pagenames.Names, error) {
		readings++
		return pagenames.Names{"text": {strings.Repeat("x", readings), "Card 4000-5555-6666-7777", "6666"}}, nil
	}
	options := interp.Options{Tools: stdlib.Toolbox(), Browsers: &world{}, Settings: interp.Settings{Names: read}}
	if result := interp.Run(t.Context(), file.Sequences[0], options); result.Status != interp.Passed {
		t.Fatal(result.Failure)
	}
	for line, want := range map[int]string{5: "x", 7: "xx", 8: "xxx", 10: "xx", 11: "xxx"} {
		if got := strings.Join(pagenames.At(file.Sequences[line/9], line)["text"], ", "); got != want {
			t.Errorf("line %d has %q, want %q", line, got, want)
		}
	}
}
