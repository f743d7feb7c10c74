package mcp

import (
	"strings"
	"testing"

	"seq/interp/value"
)

func TestChooseSharedNeverGuesses(t *testing.T) {
	shared := []Shared{
		{Address: "one", Version: "Chrome/156", Profile: "/work"},
		{Address: "two", Version: "Chrome/156", Profile: "/home"},
		{Address: "three", Version: "Edg/150"},
	}
	for arguments, want := range map[string]string{
		`{}`: "AMBIGUOUS: 3", `{"browser": "chrome"}`: "AMBIGUOUS: 2", `{"browser": "edg"}`: "three",
		`{"browser": "chrome", "label": "HOME"}`: "two", `{"id": "one"}`: "one", `{"id": "on"}`: "NO_BROWSER",
	} {
		args, _ := value.Parse([]byte(arguments))
		chosen, err := chooseShared(shared, args.(*value.Object))
		if err != nil {
			chosen.Address = err.Error()
		}
		if !strings.HasPrefix(chosen.Address, want) {
			t.Errorf("%s chose %s, want %s", arguments, chosen.Address, want)
		}
	}
}
