package cdp

import (
	"cmp"
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"seq/interp/fault"
)

// Running is a browser on this machine that has remote debugging on.
type Running struct {
	Address string `json:"address"`
	// Profile is its user data folder, if that is known.
	Profile string `json:"profile,omitempty"`
}

func (r Running) String() string { return strings.TrimSpace(r.Address + "  " + r.Profile) }

// Discover finds running browsers by what they announce: the port file in a usual profile, or their command line. It guesses at no port.
func Discover(ctx context.Context) []Running {
	return discover(usualProfiles(), commandLines(ctx))
}

// TheOneRunning returns the address of the only browser that Discover finds.
func TheOneRunning(ctx context.Context) (string, error) { return theOne(Discover(ctx)) }

func theOne(found []Running) (string, error) {
	if len(found) == 1 {
		return found[0].Address, nil
	}
	if len(found) == 0 {
		return "", fault.New(fault.NoBrowser, "no running Chrome or Edge has remote debugging on").
			WithNext("Turn it on at chrome://inspect/#remote-debugging, or start one with --remote-debugging-port=9222 and --user-data-dir=FOLDER.")
	}
	failure := fault.New(fault.NoBrowser, "%d running browsers have remote debugging on", len(found)).
		WithNext("Choose one: --connect ADDRESS (over MCP, `browser_select_client`).")
	for _, running := range found {
		failure.Found = append(failure.Found, running.String())
	}
	return "", failure
}

var (
	portSwitch    = regexp.MustCompile(`--remote-debugging-port=(\d+)`)
	profileSwitch = regexp.MustCompile(`--user-data-dir=(?:"([^"]+)"|(.+?)(?:\x00|"| --| about:| https?:|$))`)
)

func discover(profiles, commands []string) (found []Running) {
	var ports []string
	add := func(port, address, profile string) {
		if !slices.Contains(ports, port) && listening(port) {
			ports, found = append(ports, port), append(found, Running{address, profile})
		}
	}
	for _, command := range commands {
		port := portSwitch.FindStringSubmatch(command)
		if port == nil || strings.Contains(command, "--type=") {
			continue
		}
		var profile string
		if named := profileSwitch.FindStringSubmatch(command); named != nil {
			profile = strings.TrimSpace(cmp.Or(named[1], named[2]))
		}
		if port[1] != "0" {
			add(port[1], "http://127.0.0.1:"+port[1], profile)
		} else if profile != "" {
			profiles = append(profiles, profile)
		}
	}
	for _, profile := range profiles {
		// The file outlives its browser, so only a port that listens counts.
		text, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		if lines := strings.Fields(string(text)); len(lines) == 2 {
			add(lines[0], "ws://127.0.0.1:"+lines[0]+lines[1], profile)
		}
	}
	return found
}

func listening(port string) bool {
	conn, err := net.DialTimeout("tcp", net.JoinHostPort("127.0.0.1", port), time.Second)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

func usualProfiles() (folders []string) {
	root, err := os.UserConfigDir()
	patterns := []string{"google-chrome*", "chromium", "microsoft-edge*"}
	switch runtime.GOOS {
	case "darwin":
		patterns = []string{"Google/Chrome*", "Chromium", "Microsoft Edge*"}
	case "windows":
		root, err = os.UserCacheDir()
		patterns = []string{`Google\Chrome*\User Data`, `Chromium\User Data`, `Microsoft\Edge*\User Data`}
	}
	for _, pattern := range patterns {
		if matches, _ := filepath.Glob(filepath.Join(root, pattern)); err == nil {
			folders = append(folders, matches...)
		}
	}
	return folders
}

// commandLines lists those of the machine's processes. What cannot be listed is not found.
func commandLines(ctx context.Context) (lines []string) {
	if runtime.GOOS == "linux" {
		paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, path := range paths {
			if line, err := os.ReadFile(path); err == nil {
				lines = append(lines, string(line))
			}
		}
		return lines
	}
	list := exec.CommandContext(ctx, "ps", "-xww", "-o", "args=")
	if runtime.GOOS == "windows" {
		list = exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", "(Get-CimInstance Win32_Process).CommandLine")
	}
	out, _ := list.Output()
	return strings.Split(string(out), "\n")
}
