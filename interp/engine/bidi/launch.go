package bidi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
	"seq/interp/fault"
	"seq/interp/internal/child"
	"seq/interp/internal/process"
)

// Launch starts a Firefox. ctx bounds the start only; Close ends the browser.
func Launch(ctx context.Context, options engine.LaunchOptions) (*Browser, error) {
	var err error
	if options.Executable == "" {
		options.Executable, err = Find()
		if err != nil {
			return nil, err
		}
	}
	if options.Profile != "" {
		// A folder of its own keeps it from the files that Chromium has under the same name.
		options.Profile, err = filepath.Abs(filepath.Join(options.Profile, "firefox"))
		if err != nil {
			return nil, fault.New(fault.NoBrowser, "the profile folder cannot be used: %w", err)
		}
	}
	address := &addressWatcher{output: child.Tail{Size: 4 << 10}, found: make(chan string, 1)}
	started, err := process.StartUnpiped(options.Executable, options.Profile, func(cmd *exec.Cmd, profile string) error {
		cmd.Args = slices.Concat(cmd.Args, []string{"--no-remote", "--profile", profile, "--remote-debugging-port", "0"}, options.Args)
		if !options.Headed {
			cmd.Args = append(cmd.Args, "--headless")
		}
		cmd.Env = append(os.Environ(), "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
		cmd.Stderr = io.MultiWriter(cmd.Stderr, address)
		return writePreferences(profile, options)
	})
	if err != nil {
		return nil, startFailure(ctx, options, err, nil)
	}
	b, err := linkTo(ctx, started, address.found, options)
	if err != nil {
		_ = started.Kill() // The failure to start is the one to report.
		return nil, startFailure(ctx, options, err, started.Output())
	}
	return b, nil
}

func linkTo(ctx context.Context, started *process.Process, found <-chan string, options engine.LaunchOptions) (*Browser, error) {
	var address string
	select {
	case address = <-found:
	case <-started.Exited():
		return nil, errors.New("it exited")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	transport, err := link.Dial(ctx, address+"/session", nil)
	if err != nil {
		return nil, err
	}
	if options.Wrap != nil {
		transport = options.Wrap(transport)
	}
	b := newBrowser(transport)
	b.Process = started
	if options.Profile != "" {
		b.Quit = b.quitInOrder
	}
	wanted := params{"unhandledPromptBehavior": PromptBehavior(), "acceptInsecureCerts": options.AcceptsCertificates}
	if options.Proxy != "" {
		wanted["proxy"] = proxyOf(options.Proxy)
	}
	var session struct {
		Capabilities struct{ BrowserVersion string }
	}
	err = b.send("session.new", params{"capabilities": params{"alwaysMatch": wanted}}).Wait(ctx, &session)
	if err == nil {
		err = b.begin(ctx, session.Capabilities.BrowserVersion)
	}
	if err != nil {
		b.Link.Close()
		return nil, err
	}
	return b, nil
}

func startFailure(ctx context.Context, options engine.LaunchOptions, err error, output []string) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return engine.ContextFault(ctx)
	}
	advice := "Run it by hand to see what it lacks."
	if options.Headed {
		advice = "A headed browser needs a display; try without --headed."
	}
	return fault.New(fault.NoBrowser, "%s did not start: %w", options.Executable, err).WithFound(output...).
		WithNext("%s Or set SEQ_FIREFOX to another Firefox.", advice)
}

// addressWatcher finds the address that Firefox prints once it listens.
type addressWatcher struct {
	output child.Tail
	found  chan string
	done   bool
}

func (w *addressWatcher) Write(data []byte) (int, error) {
	if w.done {
		return len(data), nil
	}
	written, err := w.output.Write(data)
	if match := regexp.MustCompile(`WebDriver BiDi listening on (ws://\S+)\s`).FindStringSubmatch(w.output.String()); match != nil {
		w.done = true
		w.found <- match[1]
	}
	return written, err
}

func writePreferences(profile string, options engine.LaunchOptions) error {
	var text strings.Builder
	all := Preferences()
	// A profile would keep what its last session had made of these.
	maps.Copy(all, map[string]any{
		"dom.serviceWorkers.enabled":                  !options.NoServiceWorkers,
		"network.proxy.type":                          5, // The system's.
		"network.stricttransportsecurity.preloadlist": true,
		"security.cert_pinning.enforcement_level":     2,
	})
	for _, name := range slices.Sorted(maps.Keys(all)) {
		value, err := json.Marshal(all[name])
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "user_pref(%q, %s);\n", name, value)
	}
	if err := os.MkdirAll(profile, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(profile, "user.js"), []byte(text.String()), 0o600)
}

// proxyOf spells a server, given as scheme://host:port, as WebDriver does.
func proxyOf(server string) params {
	scheme, host, _ := strings.Cut(server, "://")
	switch scheme {
	case "socks4":
		return params{"proxyType": "manual", "socksProxy": host, "socksVersion": 4}
	case "socks5":
		return params{"proxyType": "manual", "socksProxy": host, "socksVersion": 5}
	}
	return params{"proxyType": "manual", "httpProxy": host, "sslProxy": host}
}

// Connect links to the session that a WebDriver service has made, by its webSocketUrl. The session must have
// Preferences and PromptBehavior. Closing the result leaves it running.
func Connect(ctx context.Context, address, version string, header http.Header) (*Browser, error) {
	transport, err := link.Dial(ctx, address, header)
	if err == nil {
		b := newBrowser(transport)
		err = b.begin(ctx, version)
		if err == nil {
			return b, nil
		}
		b.Link.Close()
	}
	return nil, link.Unanswered(ctx, "Firefox", address, err, "See that the session's webSocketUrl can be reached from this machine.")
}
