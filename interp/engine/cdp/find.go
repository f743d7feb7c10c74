package cdp

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"seq/interp/fault"
)

// Find returns the executable that Launch tries first.
func Find(headed bool) (string, error) {
	found, err := findAll(headed)
	if err != nil {
		return "", err
	}
	return found[0], nil
}

// findAll returns the executable that SEQ_BROWSER names, else every Chromium on PATH or in its usual place.
// The headless shell starts fastest, so it comes first unless a window is wanted.
func findAll(headed bool) ([]string, error) {
	if named := os.Getenv("SEQ_BROWSER"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return nil, fault.New(fault.NoBrowser, "SEQ_BROWSER names %q, which is not a program that can be run", named).
				WithNext("Set SEQ_BROWSER to the executable of Chromium, Chrome or Edge, or unset it. %s", installAdvice(runtime.GOOS))
		}
		return []string{path}, nil
	}
	var found []string
	seen := map[string]bool{}
	names, places := programNames(headed), usualPlaces(runtime.GOOS, os.Getenv)
	for _, candidate := range slices.Concat(names, places) {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		if file, err := filepath.EvalSymlinks(path); err == nil && !seen[file] {
			seen[file] = true
			found = append(found, path)
		}
	}
	if found != nil {
		return found, nil
	}
	return nil, fault.New(fault.NoBrowser, "no browser was found; looked on PATH for %s, and at %s",
		strings.Join(names, ", "), strings.Join(places, ", ")).
		WithNext("%s Or set SEQ_BROWSER to the executable of Chromium, Chrome or Edge.", installAdvice(runtime.GOOS))
}

func programNames(headed bool) []string {
	full := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"}
	if headed {
		return full
	}
	return append([]string{"chromium-headless-shell", "chrome-headless-shell"}, full...)
}

func usualPlaces(system string, getenv func(string) string) []string {
	var places []string
	switch system {
	case "darwin":
		for _, folder := range []string{"/Applications", filepath.Join(getenv("HOME"), "Applications")} {
			for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
				places = append(places, filepath.Join(folder, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, program := range []string{
			`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
		} {
			for _, variable := range []string{"LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"} {
				if folder := getenv(variable); folder != "" {
					places = append(places, folder+`\`+program)
				}
			}
		}
	default:
		places = []string{"/usr/bin/chromium", "/snap/bin/chromium", "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge"}
	}
	return places
}

func installAdvice(system string) string {
	switch system {
	case "darwin":
		return "Install one with `brew install --cask google-chrome`."
	case "windows":
		return "Install one with `winget install Google.Chrome`."
	}
	return "Install one with your package manager, such as `apt-get install chromium-headless-shell` or `apt-get install chromium`."
}
