package bidi

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"seq/interp/fault"
)

// Find returns the executable that SEQ_FIREFOX names, else the first Firefox on PATH or in its usual place.
func Find() (string, error) {
	candidates, install := usualPlaces(runtime.GOOS)
	if named := os.Getenv("SEQ_FIREFOX"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fault.New(fault.NoBrowser, "SEQ_FIREFOX names %q, which is not a program that can be run", named).
				WithNext("Set SEQ_FIREFOX to the executable of Firefox, or unset it. Install one with `%s`.", install)
		}
		return path, nil
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault.New(fault.NoBrowser, "no Firefox was found; looked for %s", strings.Join(candidates, ", ")).
		WithNext("Install one with `%s`, or set SEQ_FIREFOX to its executable.", install)
}

func usualPlaces(system string) (candidates []string, install string) {
	candidates = []string{"firefox", "firefox-esr"}
	switch system {
	case "darwin":
		const app = "Applications/Firefox.app/Contents/MacOS/firefox"
		return append(candidates, "/"+app, filepath.Join(os.Getenv("HOME"), app)), "brew install --cask firefox"
	case "windows":
		for _, variable := range []string{"PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"} {
			if folder := os.Getenv(variable); folder != "" {
				candidates = append(candidates, folder+`\Mozilla Firefox\firefox.exe`)
			}
		}
		return candidates, "winget install Mozilla.Firefox"
	}
	return append(candidates, "/snap/bin/firefox", "/opt/firefox/firefox"), "apt-get install firefox-esr"
}
