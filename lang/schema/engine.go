package schema

// The engines that a run can use.
const (
	Chromium = "chromium"
	Firefox  = "firefox"
)
