package suite

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"seq/interp/internal/child"
	"seq/lang/workspace"
)

// server is the app under test, started as [server] in seq.toml says.
type server struct {
	declared workspace.Server
	// stop ends the command with all that it started.
	stop   func()
	output child.Tail
	exited chan struct{}
	exit   error
	url    string

	mu    sync.Mutex
	masks []func(string) string
}

const (
	serverTimeout  = time.Minute
	serverPollTime = 25 * time.Millisecond
	// serverGrace is how long a server has to end by itself before it is killed.
	serverGrace = 3 * time.Second
)

// startServer starts a workspace's server and waits until its URL answers. It returns nil if
// there is none to start: none is declared, or one is up already and may be reused.
func startServer(ctx context.Context, config workspace.Config) (*server, error) {
	declared := config.Server
	if declared.Command == "" {
		return nil, nil
	}
	s := &server{output: child.Tail{Size: 8 << 10}, declared: declared, exited: make(chan struct{})}
	s.url = cmp.Or(declared.URL, config.BaseURL)
	if s.url == "" {
		return nil, errors.New("[server] needs a `url` to wait for")
	}
	if answers(ctx, s.url) {
		if declared.Reuse != nil && !*declared.Reuse {
			return nil, fmt.Errorf("something answers at %s already, and [server] has reuse = false; stop it first", s.url)
		}
		return nil, nil
	}
	if err := s.start(declared.Cwd, declared.Env); err != nil {
		return nil, fmt.Errorf("cannot start the server `%s`: %w", s.declared.Command, err)
	}
	if err := s.await(ctx, cmp.Or(declared.Timeout, serverTimeout)); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *server) start(folder string, env map[string]string) (err error) {
	cmd := shellCommand(s.declared.Command)
	// Wait returns once the output closes, which a child that lives on in the background keeps open.
	cmd.Stdout, cmd.Stderr = &s.output, &s.output
	cmd.Dir = folder
	cmd.Env = os.Environ()
	for name, text := range env {
		cmd.Env = append(cmd.Env, name+"="+text)
	}
	s.stop, err = child.StartTree(cmd, func() { awaitExit(s.exited) })
	if err != nil {
		return err
	}
	go func() {
		defer close(s.exited)
		s.exit = cmd.Wait()
	}()
	return nil
}

func (s *server) await(ctx context.Context, timeout time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for !answers(waiting, s.url) {
		if err := s.died(ctx); err != nil {
			return err
		}
		select {
		case <-time.After(serverPollTime):
		case <-waiting.Done():
			return cmp.Or(ctx.Err(), s.withOutput(fmt.Sprintf("did not answer at %s within %v", s.url, timeout)))
		}
	}
	return nil
}

// died says, with its last output, that the server has ended; or is nil. A command that ends
// well and leaves something answering, as one that starts a container does, has not died.
func (s *server) died(ctx context.Context) error {
	select {
	case <-s.exited:
	default:
		return nil
	}
	if s.exit != nil {
		return s.withOutput("ended with " + s.exit.Error())
	}
	if !answers(ctx, s.url) {
		return s.withOutput("ended, and nothing answers at " + s.url)
	}
	return nil
}

func awaitExit(exited <-chan struct{}) {
	select {
	case <-exited:
	case <-time.After(serverGrace):
	}
}

func (s *server) withOutput(what string) error {
	message := fmt.Sprintf("the server `%s` %s", s.declared.Command, what)
	output := strings.TrimSpace(strings.ToValidUTF8(s.output.String(), ""))
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, mask := range s.masks {
		output = mask(output)
	}
	if output != "" {
		message += ". Its last output:\n  " + strings.ReplaceAll(output, "\n", "\n  ")
	}
	return errors.New(message)
}

func (s *server) hide(mask func(string) string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.masks = append(s.masks, mask)
}

// answers reports whether an app is ready at the address: any status below 500 will do.
func answers(ctx context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return false
	}
	// Only readiness is asked, and nothing is sent, so a development certificate is no obstacle.
	probe := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	resp, err := probe.RoundTrip(req)
	if err != nil {
		return false
	}
	_ = resp.Body.Close()
	return resp.StatusCode < http.StatusInternalServerError
}
