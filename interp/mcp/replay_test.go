package mcp

import (
	"strings"
	"testing"
)

func TestReplayActionsNameOnlyDeclaredParams(t *testing.T) {
	declared := (&server{}).replayTool().params
	for _, action := range replayActions() {
		for name := range strings.FieldsSeq(strings.ReplaceAll(action.params, "*", "")) {
			if declared.Named(name) == nil {
				t.Errorf("%s names `%s`, which replayArgs lacks", action.name, name)
			}
		}
	}
}
