package wire

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
)

// Pipe is the transport of --remote-debugging-pipe: each message ends in a NUL.
func Pipe(fromBrowser io.ReadCloser, toBrowser io.WriteCloser) engine.Transport {
	// Reading stops first: a browser whose input ends shuts down, and answers what was pending as it goes.
	closeBoth := sync.OnceValue(func() error { return errors.Join(fromBrowser.Close(), toBrowser.Close()) })
	return &pipe{bufio.NewReaderSize(fromBrowser, 64<<10), toBrowser, closeBoth}
}

type pipe struct {
	reader *bufio.Reader
	to     io.Writer
	close  func() error
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

// Write wakes the browser once for all the messages.
func (p *pipe) Write(messages ...[]byte) error {
	if len(messages) == 0 {
		return nil
	}
	_, err := p.to.Write(append(bytes.Join(messages, []byte{0}), 0))
	return err
}

func (p *pipe) Close() error { return p.close() }

// Dial opens a WebSocket transport. An http(s) address is asked for its WebSocket address first.
func Dial(ctx context.Context, address string, header http.Header) (engine.Transport, error) {
	endpoint, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("the address is not a URL")
	}
	switch endpoint.Scheme {
	case "ws", "wss":
	case "http", "https":
		address, err = discover(ctx, *endpoint, header)
		if err != nil {
			return nil, err
		}
	default:
		return nil, errors.New("the address must start with ws://, wss://, http:// or https://")
	}
	return link.Dial(ctx, address, header)
}

func discover(ctx context.Context, endpoint url.URL, header http.Header) (string, error) {
	endpoint.Path = strings.TrimSuffix(strings.TrimSuffix(endpoint.Path, "/"), "/json/version") + "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint.String(), nil)
	if err != nil {
		return "", err
	}
	if header != nil {
		request.Header = header
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", link.WithoutURL(err)
	}
	defer response.Body.Close()
	var version struct {
		Address string `json:"webSocketDebuggerUrl"`
	}
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) != nil || version.Address == "" {
		return "", fmt.Errorf("/json/version answered %s and named no DevTools address", response.Status)
	}
	return version.Address, nil
}
