package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestBundlesAreFresh(t *testing.T) {
	const root = "../.."
	fresh, err := bundleAll(root)
	if err != nil {
		t.Fatal(err)
	}
	kept, _ := filepath.Glob(filepath.Join(root, "bundles", "*"))
	if len(kept) != len(fresh) {
		t.Errorf("there are %d bundles, and should be %d; run `go generate ./interp/page`", len(kept), len(fresh))
	}
	for name, code := range fresh {
		if old, _ := os.ReadFile(filepath.Join(root, "bundles", name)); !bytes.Equal(old, code) {
			t.Errorf("bundles/%s is stale; run `go generate ./interp/page`", name)
		}
	}
}
