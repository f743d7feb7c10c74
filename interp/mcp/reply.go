package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/report"
	"seq/lang/diag"
)

// The codes of failures that only this server has.
const (
	checkFailed fault.Code = "CHECK_FAILED"
	runNotFound fault.Code = "REPLAY_RUN_NOT_FOUND"
)

// reply is an answer to a call, as text and as data.
type reply struct {
	lines []string
	data  fields
	// pictures are paths.
	pictures []string
	failed   bool
	// mask hides the secrets of the run that the last step was in.
	mask func(string) string
}

type fields = map[string]any

func say(format string, args ...any) reply { return reply{}.and(format, args...) }

// and adds a paragraph.
func (r reply) and(format string, args ...any) reply {
	if text := strings.TrimRight(fmt.Sprintf(format, args...), "\n"); text != "" {
		r.lines = append(slices.Clip(r.lines), text)
	}
	return r
}

func (r reply) with(key string, v any) reply {
	data := fields{}
	maps.Copy(data, r.data)
	data[key] = v
	r.data = data
	return r
}

// warn adds a notice that a client which reads only the data must see too.
func (r reply) warn(format string, args ...any) reply {
	text := fmt.Sprintf(format, args...)
	earlier, _ := r.data["warnings"].([]string)
	return r.and("warning: %s", text).with("warnings", append(slices.Clip(earlier), text))
}

// failedWith puts an error, if there is one, ahead of all that the reply says.
func (r reply) failedWith(err error) reply {
	if err == nil {
		return r
	}
	if mistakes, ok := errors.AsType[*live.Mistakes](err); ok {
		text := fmt.Sprintf("%s: %v\n\n%snext: Mend that, and try again.", checkFailed, mistakes, diagnosticsText(mistakes.Diagnostics))
		return r.failing(text, fields{"code": checkFailed, "message": mistakes.Error(), "diagnostics": mistakes.Diagnostics})
	}
	if errors.Is(err, context.Canceled) && fault.CodeOf(err) == "" {
		err = fault.New(fault.Cancelled, "the call was cancelled")
	}
	return r.failedAt(live.FailureOf(err, r.mask))
}

// failedAt is failedWith for the record of a failure, which may have a place in a file.
func (r reply) failedAt(failure *report.Failure) reply {
	var data any = failure
	if failure.Line == 0 {
		data = fields{
			"code": failure.Code, "message": failure.Message, "found": failure.Found,
			"next": failure.Next, "mayHaveActed": failure.MayHaveActed,
		}
	}
	return r.failing(failure.Describe(diag.Style{}), data)
}

func (r reply) failing(text string, data any) reply {
	r.lines, r.failed = slices.Insert(slices.Clone(r.lines), 0, strings.TrimRight(text, "\n")), true
	return r.with("error", data)
}

func diagnosticsText(found []diag.Diagnostic) string {
	var text strings.Builder
	_ = diag.WriteText(&text, found, diag.Style{}) // A Builder does not fail.
	return text.String()
}

// withRecord adds what a step left behind: its logs, its files and its warnings.
func (r reply) withRecord(result *interp.Result) reply {
	r.mask = result.Mask
	logs, _ := r.data["logs"].([]string)
	files, _ := r.data["files"].([]string)
	for _, step := range result.Steps {
		for _, line := range step.Logs {
			logs = append(logs, line)
			r = r.and("log: %s", line).with("logs", logs)
		}
		for _, file := range step.Files {
			files, r.pictures = append(files, file.Path), append(r.pictures, file.Path)
			r = r.and("%s: %s", file.Label, file.Path).with("files", files)
		}
	}
	for _, warning := range result.Warnings {
		r = r.warn("%s", warning.Message)
	}
	return r
}

func (r reply) result() *sdk.CallToolResult {
	result := &sdk.CallToolResult{IsError: r.failed, Content: []sdk.Content{&sdk.TextContent{Text: strings.Join(r.lines, "\n")}}}
	if r.data != nil {
		result.StructuredContent = r.data
	}
	for _, path := range r.pictures {
		if picture := readPicture(path); picture != nil {
			result.Content = append(result.Content, picture)
		}
	}
	return result
}
