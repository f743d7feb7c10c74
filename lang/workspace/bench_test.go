package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"seq/stdlib"
)

// BenchmarkCheck reads and checks a workspace of 200 files, for profiles. cmd/bench times whole processes.
func BenchmarkCheck(b *testing.B) {
	folder := b.TempDir()
	for i := range 200 {
		var steps []string
		for n := range 8 {
			steps = append(steps, fmt.Sprintf(`goto "/shop/%d-%d"
  fill label("Search"), "lamp"
  click row("Lamp").button("Add")
  let total = text of "#cart-%[1]d-%[2]d > .total"
  press "Enter"
  expect text of "#due" == "Due: {{total}}"`, i, n))
		}
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".seq")), []byte(block("sequence", fmt.Sprint("s", i), steps...)),
			0o666); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		l := NewLoader(stdlib.Schemas())
		s, err := l.Select([]string{folder})
		if err != nil {
			b.Fatal(err)
		}
		if found := l.Check(s, CheckOptions{}).Diagnostics; len(found) > 0 {
			b.Fatal(found[0])
		}
	}
}
