package workspace

import (
	"path/filepath"
	"time"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/jsregex"
)

// Config is a workspace's settings. What is not set stays zero, and the runner has the defaults.
type Config struct {
	BaseURL       string
	Jobs, Retries int
	Timeouts      Timeouts
	Viewport      Viewport
	// Vars sets params. Its values are those of JSON, with numbers as float64.
	Vars map[string]any
	// Warnings holds "off", "warning" or "error" for a warning's code.
	Warnings        map[diag.Code]string
	ClickValidation ClickValidation
	Limits          Limits
	Server          Server
	Policy          Policy
	Guards          Guards
	TestIDAttribute string
	// LikePlaywright is set by conventions = "playwright".
	LikePlaywright bool
	// NodeFolder is the working folder of node`…`. It is absolute, or empty for that of each file.
	NodeFolder string
	// Engine is schema.Chromium or schema.Firefox.
	Engine string
	// Origins holds the settings of each site, by its origin as written.
	Origins map[string]*Origin
	// Emulate holds arguments of `emulate`, with values as in Vars.
	Emulate map[string]any
	// Before names the helper that runs once before a suite.
	Before string
	// Reports holds the absolute path of each kind of report that a suite writes.
	Reports map[string]string
	// Projects are in the order of the file. A project's own Config has none.
	Projects []Project
	// Unexpanded holds the values that read the environment, as they are written, by their dotted keys.
	// Unusable says which of them could not be filled in, and why.
	Unexpanded map[string]any
	Unusable   map[string]error
}

// Guards say what becomes of a run that would pass by accident. Each is "fail", "warn" or "off".
type Guards struct{ NearMiss, NothingChecked, ErrorPage, RequestStatus string }

// Origin is what the requests to one site need. Its texts may hold ${NAME}: see Expand.
type Origin struct {
	User, Password          string
	Headers                 map[string]string
	IgnoreCertificateErrors bool
}

// Timeouts are the budgets of a run.
type Timeouts struct{ Target, Step, Run, Teardown, Expect, Wait time.Duration }

// Viewport is the size of a new page, in CSS pixels.
type Viewport struct{ Width, Height int }

// ClickValidation says what fails a click. Each rule is "error", "warn" or "off".
type ClickValidation struct {
	ConsoleErrors, FailedLoads, Navigation, NoDOMChange, FailedPosts string
	// Window is how long after a click its effects count.
	Window time.Duration
	Ignore []*jsregex.Regex
}

// Limits bound the nesting of calls and the length of a regex.
type Limits struct{ Depth, RegexLength int }

// Server is the app that a suite starts and waits for.
type Server struct {
	Command, URL string
	// Cwd is absolute when there is a Command.
	Cwd     string
	Timeout time.Duration
	Reuse   *bool
	Env     map[string]string
}

// Policy says what sequences may not do.
type Policy struct {
	AllowOrigins, DenyOrigins []string
	ReadOnly, NoEval          bool
}

func (w *Workspace) readConfig(environment string) {
	if w.Devharness {
		w.readForeignConfig()
	}
	w.file = &settingsFile{}
	if source := w.readSettings(filepath.Join(w.Root, ConfigName)); source != nil {
		w.file = parseSettings(source, fileSettings(w.loader.registry))
		w.Diagnostics = append(w.Diagnostics, w.file.diagnostics...)
	}
	w.Config = w.ConfigIn(environment)
}

// readSettings returns nil for a file that is not there, and for one that it reports as unreadable.
func (w *Workspace) readSettings(path string) *diag.Source {
	if !fileio.IsFile(path) {
		return nil
	}
	source, _, err := w.loader.readSource(path)
	if err != nil {
		w.Diagnostics = append(w.Diagnostics, unreadable(w.loader.shown(path), err))
		return nil
	}
	return source
}
