// Package webdriver gets a browser from a Selenium Grid, a chromedriver or a geckodriver. WebDriver only
// obtains the browser, keeps it and gives it back; the DevTools protocol or WebDriver BiDi drives it.
package webdriver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"seq/interp/fault"
)

const (
	// A Grid ends a session that sends no WebDriver command for a while: five minutes by default, a minute and a half on some services.
	keepAliveEvery = 30 * time.Second
	commandTime    = 15 * time.Second
	// abandonTime is how long a session that is no longer wanted is still waited for, in order to be given back.
	abandonTime = 5 * time.Second
)

// Session is one browser on loan.
type Session struct {
	// CDP is the address of a Chromium's debugging endpoint, and BiDi that of a Firefox's session.
	CDP, BiDi string
	Version   string

	endpoint *url.URL
	header   http.Header
	// keys are the credentials among the capabilities.
	keys  []string
	id    string
	stop  context.CancelFunc
	close func() error
}

// Open asks for a browser.
func Open(ctx context.Context, address string, wanted Wanted, header http.Header) (*Session, error) {
	return open(ctx, address, wanted, header, keepAliveEvery)
}

func open(ctx context.Context, address string, wanted Wanted, header http.Header, every time.Duration) (*Session, error) {
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, fault.New(fault.NoBrowser, "the WebDriver address must be an http or https URL")
	}
	s := &Session{endpoint: endpoint, header: header, keys: credentialsIn(wanted.Capabilities)}
	if err := s.begin(ctx, wanted.request(endpoint), wanted.Firefox); err != nil {
		// The rest of the address may hold a key.
		return nil, fault.New(fault.NoBrowser, "%s://%s gave no browser: %s", endpoint.Scheme, endpoint.Host, s.redact(err.Error())).
			WithNext("See that the Grid or driver is up, and that --engine and --capabilities ask for a browser that it has.")
	}
	var life context.Context
	life, s.stop = context.WithCancel(context.Background())
	s.close = sync.OnceValue(s.release)
	go s.keepAlive(life, every)
	return s, nil
}

func (s *Session) begin(ctx context.Context, body any, firefox bool) error {
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(abandonTime, cancel) })()
	var granted struct {
		SessionID    string                     `json:"sessionId"`
		Capabilities map[string]json.RawMessage `json:"capabilities"`
	}
	if err := s.send(detached, http.MethodPost, body, &granted, "session"); err != nil {
		return err
	}
	s.id = granted.SessionID
	if s.id == "" {
		return errors.New("its answer names no session")
	}
	if err := s.findAddress(granted.Capabilities, firefox); err != nil {
		return errors.Join(err, s.release())
	}
	if ctx.Err() != nil {
		return errors.Join(ctx.Err(), s.release())
	}
	return nil
}

func (s *Session) findAddress(granted map[string]json.RawMessage, firefox bool) error {
	text := func(name string) (value string) {
		_ = json.Unmarshal(granted[name], &value) // Anything but a text counts as none.
		return value
	}
	s.Version = text("browserVersion")
	switch name := text("browserName"); {
	case firefox && name != "firefox":
		return fmt.Errorf("the session is of %q, not of Firefox", name)
	case firefox && text("webSocketUrl") == "":
		return errors.New("the session has no webSocketUrl, so WebDriver BiDi is off")
	case firefox:
		s.BiDi = s.viaEndpoint(text("webSocketUrl"), "bidi")
	case name == "firefox":
		return errors.New("the session is of Firefox, which takes --engine firefox")
	default:
		s.CDP = s.debuggingAddress(granted)
		if s.CDP == "" {
			return errors.New("the session has neither se:cdp nor a debuggerAddress, so it is no Chromium or its debugging is off")
		}
	}
	return nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func (s *Session) debuggingAddress(granted map[string]json.RawMessage) string {
	var throughGrid string
	if json.Unmarshal(granted["se:cdp"], &throughGrid) == nil && throughGrid != "" {
		return s.viaEndpoint(throughGrid, "cdp")
	}
	for _, vendor := range []string{"goog:chromeOptions", "ms:edgeOptions"} {
		var options struct {
			DebuggerAddress string `json:"debuggerAddress"`
		}
		if json.Unmarshal(granted[vendor], &options) != nil || options.DebuggerAddress == "" {
			continue
		}
		// The driver's "localhost" is its own machine, not ours.
		if host, port, err := net.SplitHostPort(options.DebuggerAddress); err == nil && isLoopback(host) && !isLoopback(s.endpoint.Hostname()) {
			return "http://" + net.JoinHostPort(s.endpoint.Hostname(), port)
		}
		return "http://" + options.DebuggerAddress
	}
	return ""
}

// viaEndpoint mends the address that a Grid gives for its own route. A Grid in a container names
// itself as its network knows it, but it serves that route wherever it serves the session.
func (s *Session) viaEndpoint(address, protocol string) string {
	given, err := url.Parse(address)
	route := "/session/" + s.id + "/se/" + protocol
	if err != nil || !strings.HasSuffix(given.Path, route) {
		return address
	}
	corrected := *s.endpoint
	corrected.Scheme = strings.Replace(corrected.Scheme, "http", "ws", 1)
	// A Grid does not know the prefix that a proxy serves it under. Its sockets are not under its own /wd/hub.
	prefix := strings.TrimSuffix(strings.TrimSuffix(corrected.Path, "/"), "/wd/hub")
	if strings.HasPrefix(given.Path, prefix+"/") {
		prefix = ""
	}
	corrected.Path, corrected.RawPath, corrected.RawQuery = prefix+given.Path, "", cmp.Or(given.RawQuery, corrected.RawQuery)
	return corrected.String()
}

func (s *Session) keepAlive(life context.Context, every time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		select {
		case <-life.Done():
			return
		case <-ticker.C:
			ctx, cancel := context.WithTimeout(life, commandTime)
			// This command touches no page. If the session has ended, the debugging link says so.
			_ = s.send(ctx, http.MethodGet, nil, nil, "session", s.id, "timeouts")
			cancel()
		}
	}
}

// Close gives the browser back.
func (s *Session) Close() error {
	s.stop()
	return s.close()
}

func (s *Session) release() error {
	ctx, cancel := context.WithTimeout(context.Background(), commandTime)
	defer cancel()
	if err := s.send(ctx, http.MethodDelete, nil, nil, "session", s.id); err != nil {
		return fmt.Errorf("the WebDriver session was not released: %s", s.redact(err.Error()))
	}
	return nil
}

func (s *Session) send(ctx context.Context, method string, body, result any, path ...string) error {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, s.endpoint.JoinPath(path...).String(), &payload)
	if err != nil {
		return errors.New("the address cannot be used")
	}
	maps.Copy(req.Header, s.header)
	req.Header.Set("Content-Type", "application/json; charset=utf-8")
	resp, err := http.DefaultClient.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	var answer struct{ Value json.RawMessage }
	err = json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&answer)
	if resp.StatusCode != http.StatusOK {
		var problem struct{ Message string }
		_ = json.Unmarshal(answer.Value, &problem) // The status says enough without it.
		reason, _, _ := strings.Cut(problem.Message, "\n")
		return errors.New(strings.TrimSuffix(resp.Status+": "+reason, ": "))
	}
	if err == nil && result != nil {
		err = json.Unmarshal(answer.Value, result)
	}
	if err != nil {
		return errors.New("its answer is not WebDriver's JSON")
	}
	return nil
}

// redact takes the credentials out of what a service says, since some repeat the request.
func (s *Session) redact(text string) string {
	password, _ := s.endpoint.User.Password()
	hidden := append([]string{password, s.endpoint.RawQuery}, s.keys...)
	for _, values := range s.header {
		for _, v := range values {
			hidden = append(hidden, v, v[strings.LastIndex(v, " ")+1:])
		}
	}
	for _, secret := range hidden {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "••••••")
		}
	}
	return text
}

// credentialsIn finds the keys that hosted services take among the capabilities, at any depth.
func credentialsIn(capability any) (found []string) {
	switch capability := capability.(type) {
	case []any:
		for _, item := range capability {
			found = append(found, credentialsIn(item)...)
		}
	case map[string]any:
		for name, v := range capability {
			named := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
			if text, ok := v.(string); ok && (named("key") || named("token") || named("secret") || named("password")) {
				found = append(found, text)
			}
			found = append(found, credentialsIn(v)...)
		}
	}
	return found
}
