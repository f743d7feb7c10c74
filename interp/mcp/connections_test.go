package mcp

import (
	"strings"
	"testing"
)

func TestChooseSharedNeverGuesses(t *testing.T) {
	shared := []sharedBrowser{
		{Address: "one", Version: "Chrome/156", Profile: "/work"},
		{Address: "two", Version: "Chrome/156", Profile: "/home"},
		{Address: "three", Version: "Edg/150"},
	}
	for args, want := range map[selectArgs]string{
		{}: "AMBIGUOUS: 3", {Browser: "chrome"}: "AMBIGUOUS: 2", {Browser: "edg"}: "three",
		{Browser: "chrome", Label: "HOME"}: "two", {ID: "one"}: "one", {ID: "on"}: "NO_BROWSER",
	} {
		chosen, err := chooseShared(shared, args)
		if err != nil {
			chosen.Address = err.Error()
		}
		if !strings.HasPrefix(chosen.Address, want) {
			t.Errorf("%+v chose %s, want %s", args, chosen.Address, want)
		}
	}
}
