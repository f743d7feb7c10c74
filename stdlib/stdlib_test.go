package stdlib_test

import (
	"testing"

	"seq/interp"
	"seq/stdlib"
)

// Every command pays this once, as it starts.
func BenchmarkToolbox(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := interp.NewToolbox(stdlib.Tools()...); err != nil {
			b.Fatal(err)
		}
	}
}
