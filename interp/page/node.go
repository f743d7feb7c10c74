package page

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

// Node is a link to a Node process that was started with --inspect.
type Node struct {
	Notes
	// URL and Title are those of its main script.
	URL, Title string
	debugger   *Debugger
	console    Console
}

// ConnectNode attaches to the process that listens at host:port, and lets it start if it was waiting for that.
func ConnectNode(ctx context.Context, address string) (*Node, error) {
	target, err := findNode(ctx, address)
	var transport Transport
	if err == nil {
		transport, err = cdp.Dial(ctx, "ws://"+address+"/"+url.PathEscape(target.ID), nil)
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return nil, known
	} else if err != nil {
		return nil, fault.New(fault.NoBrowser, "no Node process answers at %s: %w", address, err).WithNext("Start it with `node --inspect`, and give the port that it prints.")
	}
	conn := cdp.NewConn(transport)
	link, n := conn.Root(), &Node{URL: target.URL, Title: target.Title}
	n.debugger = &Debugger{conn: conn, console: &n.console}
	n.console.watch(link)
	n.console.setLogpoints(n.debugger.admitLog)
	link.Send(proto.RuntimeEnable{})
	n.debugger.attach(link)
	if err := n.debugger.await(ctx, link.Send(proto.RuntimeRunIfWaitingForDebugger{}), nil); err != nil {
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
		return nodeTarget{}, fault.New(fault.BadArgs, "%s is a browser's port, not a Node process's", address).WithNext("Run with --connect, and take a tab with `adoptTab`.")
	}
	return targets[0], nil
}

// Log returns what the process has logged.
func (n *Node) Log() *Console { return &n.console }

// Messages returns all that the process has logged by now. A message can be slower than a reply that the
// process sent after it, by another route, but not than the answer to a call. One that has exited keeps its log.
func (n *Node) Messages(ctx context.Context) ([]Message, error) {
	if err := n.debugger.await(ctx, n.debugger.main().Send(proto.RuntimeGetIsolateID{}), nil); err != nil && ctx.Err() != nil {
		return nil, err
	}
	return n.console.Messages(), nil
}

// Close ends the link, which removes the breakpoints and lets the process go on.
func (n *Node) Close() { n.debugger.conn.Close() }

// Debugger returns the process's debugger.
func (n *Node) Debugger(context.Context) (*Debugger, error) { return n.debugger, nil }

// StartedDebugger returns the process's debugger.
func (n *Node) StartedDebugger() *Debugger { return n.debugger }
