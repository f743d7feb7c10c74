package debugger

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/fault"
)

// Node is a link to a Node process that was started with --inspect.
type Node struct {
	// URL and Title are those of its main script.
	URL, Title string
	Debugger   *Debugger
}

// ConnectNode attaches to the process that listens at host:port, and lets it start if it was waiting for that.
func ConnectNode(ctx context.Context, address string, log func(engine.ConsoleMessage)) (*Node, error) {
	target, err := findNode(ctx, address)
	var transport engine.Transport
	if err == nil {
		transport, err = wire.Dial(ctx, "ws://"+address+"/"+url.PathEscape(target.ID), nil)
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return nil, known
	} else if err != nil {
		return nil, fault.New(fault.NoBrowser, "no Node process answers at %s: %w", address, err).
			WithNext("Start it with `node --inspect`, and give the port that it prints.")
	}
	conn := wire.NewConn(transport)
	link, n := conn.Root(), &Node{URL: target.URL, Title: target.Title}
	n.Debugger = New(nil, conn, link, log)
	wire.OnConsole(link, func(message wire.Message) {
		if n.Debugger.Admit(&message) {
			log(message.ConsoleMessage)
		}
	})
	link.Send(proto.RuntimeEnable{})
	n.Debugger.Attach(link)
	if err := n.Debugger.await(ctx, link.Send(proto.RuntimeRunIfWaitingForDebugger{}), nil); err != nil {
		conn.Close()
		return nil, err
	}
	return n, nil
}

type nodeTarget struct{ ID, Type, Title, URL string }

func findNode(ctx context.Context, address string) (nodeTarget, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/json/list", nil)
	if err != nil {
		return nodeTarget{}, err
	}
	request.Close = true
	// A debugger never redirects, and only the address that was given has been allowed.
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nodeTarget{}, err
	}
	defer response.Body.Close()
	var targets []nodeTarget
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&targets) != nil || len(targets) == 0 {
		return nodeTarget{}, errors.New("what listens there is not a debugger")
	}
	if targets[0].Type != "node" {
		return nodeTarget{}, fault.New(fault.BadArgs, "%s is a browser's port, not a Node process's", address).
			WithNext("Run with --connect, and take a tab with `adoptTab`.")
	}
	return targets[0], nil
}

// Flush waits until all that the process has logged by now has come. A message can be slower than a reply that the
// process sent after it, by another route, but not than the answer to a call. One that has exited has no more to send.
func (n *Node) Flush(ctx context.Context) error {
	err := n.Debugger.await(ctx, n.Debugger.main.Send(proto.RuntimeGetIsolateID{}), nil)
	if ctx.Err() == nil {
		return nil
	}
	return err
}

// Close ends the link, which removes the breakpoints and lets the process go on.
func (n *Node) Close() {
	// Node is given a moment to answer all that it was sent, so that the link does not end under a message.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = n.Debugger.conn.Root().Call(ctx, proto.DebuggerDisable{}, nil) // The link ends either way.
	n.Debugger.conn.Close()
}
