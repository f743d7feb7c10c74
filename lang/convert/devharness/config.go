package devharness

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"seq/lang/diag"
)

// Config is what a project's config.json means for a run, in the terms of seq.toml.
type Config struct {
	// Each of these rules of [clickValidation] is "error", "warn" or "off", or empty for seq's default.
	ConsoleErrors, FailedLoads, Navigation, NoDOMChange, FailedPosts string

	Window             time.Duration
	Depth, RegexLength int
}

// ConfigPath is where the settings of a folder of sequences are.
func ConfigPath(sequences string) string { return filepath.Join(filepath.Dir(sequences), configName) }

// ReadConfig reads config.json, or with nil says what holds without one. A mistake gets the given code.
func ReadConfig(src *diag.Source, code diag.Code) (Config, []diag.Diagnostic) {
	// devharness counts Chrome's line for a failed load as a console error.
	usual := Config{FailedLoads: "error"}
	if src == nil {
		return usual, nil
	}
	var saved struct {
		Replay          struct{ MaxConditionalDepth, MaxRegexLength int }
		ClickValidation struct {
			Enabled, ValidateNavigation, FailOnConsoleErrors           bool
			RequireDomChanges, ValidateNetworkPayload                  bool
			DomChangesFailMode, ConsoleErrorsFailMode, NetworkFailMode string
			PostClickDelayMs                                           float64
		}
	}
	click := &saved.ClickValidation
	click.Enabled, click.ValidateNavigation, click.FailOnConsoleErrors = true, true, true
	if err := json.Unmarshal([]byte(src.Text), &saved); err != nil {
		message := "devharness's settings cannot be read: " + err.Error()
		return usual, []diag.Diagnostic{{Source: src, Span: jsonErrorSpan(err), Severity: diag.Error, Code: code, Message: message}}
	}
	rule := func(on bool, mode string) string {
		switch {
		case !on || !click.Enabled:
			return "off"
		case mode == "error":
			return "error"
		}
		return "warn"
	}
	console := rule(click.FailOnConsoleErrors, cmp.Or(click.ConsoleErrorsFailMode, "error"))
	return Config{
		ConsoleErrors: console, FailedLoads: console,
		Navigation:  rule(click.ValidateNavigation, "error"),
		NoDOMChange: rule(click.RequireDomChanges, click.DomChangesFailMode),
		FailedPosts: rule(click.ValidateNetworkPayload, click.NetworkFailMode),
		Window:      time.Duration(click.PostClickDelayMs * float64(time.Millisecond)),
		Depth:       saved.Replay.MaxConditionalDepth, RegexLength: saved.Replay.MaxRegexLength,
	}, nil
}

func jsonErrorSpan(err error) diag.Span {
	var offset int64
	if cause, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = cause.Offset
	} else if cause, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = cause.Offset
	}
	return diag.Span{Start: max(int(offset)-1, 0), End: int(offset)}
}

// TOML spells the settings as tables to add to a seq.toml, but for those that its own text has already.
func (c Config) TOML(own string) string {
	var text strings.Builder
	table := func(name string, pairs ...any) {
		heading := "\n[" + name + "]\n"
		for i := 0; i < len(pairs) && !strings.Contains(own, name); i += 2 {
			if value := pairs[i+1]; value != "" && value != 0 {
				fmt.Fprintf(&text, "%s%s = %#v\n", heading, pairs[i], value)
				heading = ""
			}
		}
	}
	table("clickValidation", "consoleErrors", c.ConsoleErrors, "failedLoads", c.FailedLoads, "navigation", c.Navigation,
		"noDomChange", c.NoDOMChange, "failedPosts", c.FailedPosts, "windowMs", int(c.Window.Milliseconds()))
	table("limits", "depth", c.Depth, "regexLength", c.RegexLength)
	return text.String()
}

// CodeFolder is where a project's tests of a format go, "playwright" or "puppeteer": as its config.json says, else the default.
func CodeFolder(sequences, format string) string {
	var config struct{ Replay map[string]any }
	if data, err := os.ReadFile(ConfigPath(sequences)); err == nil {
		_ = json.Unmarshal(data, &config) // ReadConfig reports a file that cannot be read.
	}
	folder, _ := config.Replay[format+"ExportPath"].(string)
	folder = cmp.Or(folder, map[string]string{"playwright": "tests/e2e", "puppeteer": "tests/puppeteer"}[format])
	if filepath.IsAbs(folder) {
		return folder
	}
	return filepath.Join(filepath.Dir(filepath.Dir(sequences)), folder)
}
