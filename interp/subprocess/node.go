package subprocess

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"seq/interp/fault"
	"seq/interp/value"
)

var (
	//go:embed node/host.cjs
	hostSource string
	//go:embed node/hooks.mjs
	hooksSource string
)

// Node is a Node process that evaluates code, one piece at a time.
//
// Its standard streams belong to the user's code and to that code's children, and Windows can hand over no other pipe. So
// it connects to us on loopback, twice: host.cjs takes the code, and hooks.mjs asks for the project's modules, which
// modules.go resolves and compiles. A connection starts with a token that came by standard input. Messages are lines of JSON.
type Node struct {
	process  *process
	listener net.Listener
	token    string
	output   *output
	// calls goes to the host, and replies comes from it.
	calls   chan []byte
	replies chan []byte
	closed  chan struct{}
}

// FindNode returns the path of Node, or says that there is none.
func FindNode() (string, error) {
	path, err := exec.LookPath("node")
	if err != nil {
		return "", fault.New(fault.ExecFailed, "node`…` needs Node, and there is no `node` on PATH").WithNext("Install Node 20.6 or later.")
	}
	return path, nil
}

// StartNode starts a process, which the caller must Close.
func StartNode(folder string) (*Node, error) {
	path, err := FindNode()
	if err != nil {
		return nil, err
	}
	n := &Node{
		token: rand.Text(), output: newOutput(),
		calls: make(chan []byte, 1), replies: make(chan []byte, 1), closed: make(chan struct{}),
	}
	n.listener, err = net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fault.New(fault.ExecFailed, "cannot start Node: %w", err)
	}
	setup := value.NewObject().Set("port", float64(n.listener.Addr().(*net.TCPAddr).Port)).Set("token", n.token).Set("hooks", hooksSource)
	cmd := exec.Command(path, "-")
	cmd.Dir = folder
	cmd.Stdin = strings.NewReader(fmt.Sprintf("(() => {%s\n%s\nserve(%s);})()", value.Describer, hostSource, value.JSON(setup)))
	n.process, err = start(cmd, n.output, n.output)
	if err != nil {
		_ = n.listener.Close()
		return nil, fault.New(fault.ExecFailed, "cannot start Node: %w", err)
	}
	go n.accept()
	return n, nil
}

func (n *Node) accept() {
	for {
		conn, err := n.listener.Accept()
		if err != nil {
			return
		}
		go n.serve(conn)
	}
}

func (n *Node) serve(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	go func() {
		<-n.closed
		_ = conn.Close()
	}()
	token := make([]byte, len(n.token))
	if _, err := io.ReadFull(conn, token); err != nil || subtle.ConstantTimeCompare(token, []byte(n.token)) != 1 {
		return
	}
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, 2*value.MaxText)
	if lines.Scan() && lines.Text() == "hooks" {
		serveModules(lines, conn)
		return
	}
	for {
		select {
		case call := <-n.calls:
			if _, err := conn.Write(call); err != nil || !lines.Scan() {
				return
			}
			n.replies <- bytes.Clone(lines.Bytes())
		case <-n.closed:
			return
		}
	}
}

// Code is JavaScript to evaluate, and where it was written.
type Code struct {
	value.Script
	// File is an absolute path. Imports count from its folder.
	File string
	// Folder is the working folder, if that is not the file's.
	Folder string
	Line   int
}

// Evaluated is the value of some code, and what the process has printed since the code before it.
type Evaluated struct {
	Value  value.Value
	Output string
}

// Eval evaluates code. If ctx ends first, so does the process, and the error is ctx's.
func (n *Node) Eval(ctx context.Context, code Code) (Evaluated, error) {
	n.calls <- append(value.JSON(code.message()), '\n')
	var failure error
	select {
	case reply := <-n.replies:
		output := n.outputOfCall(ctx)
		if !n.output.isFull() {
			v, err := valueOf(reply, code.Exact)
			return Evaluated{Value: v, Output: output}, err
		}
	case <-n.output.full:
	case <-n.process.exited:
		failure = fault.New(fault.ExecFailed, "Node ended with %v", n.process.cmd.ProcessState).
			WithNext("The code, and the modules that it imports, must not end the process.")
	case <-ctx.Done():
		failure = ctx.Err()
	}
	n.process.stop()
	n.Close()
	if n.output.isFull() {
		return Evaluated{}, tooMuchOutput("Node")
	}
	await(n.output.ended)
	return Evaluated{Output: strings.ReplaceAll(n.output.take(), n.token, "")}, failure
}

func (c Code) message() *value.Object {
	holes := value.NewObject()
	for i, arg := range c.Args {
		hole := value.NewObject().Set("value", arg)
		if regex, ok := arg.(value.Regex); ok {
			hole = value.NewObject().Set("pattern", regex.Pattern).Set("flags", regex.Flags)
		}
		holes.Set(value.HoleName(i), hole)
	}
	return value.NewObject().Set("code", c.Code).Set("holes", holes).Set("file", c.File).Set("line", float64(c.Line)).
		Set("folder", cmp.Or(c.Folder, filepath.Dir(c.File))).Set("dropValue", c.DropValue).Set("maxBytes", float64(value.MaxText)).
		Set("exact", c.Exact)
}

// outputOfCall waits for the token, which the host prints after each call so that all before it is known to have come.
func (n *Node) outputOfCall(ctx context.Context) string {
	late := time.After(grace)
	text := n.output.take()
	for !strings.Contains(text, n.token) {
		select {
		case <-n.output.grown:
			text += n.output.take()
		case <-late: // The code has closed its output.
			return text
		case <-ctx.Done():
			return text
		}
	}
	return strings.ReplaceAll(text, n.token, "")
}

func valueOf(line []byte, exact bool) (value.Value, error) {
	var reply struct {
		Value    json.RawMessage
		Error    string
		Stack    []string
		TooLarge bool
	}
	if err := json.Unmarshal(line, &reply); err != nil {
		return nil, fault.New(fault.EvalError, "Node's answer cannot be read: %w", err)
	}
	if reply.TooLarge {
		return nil, fault.New(fault.Limit, "the value from Node is over %d MiB", value.MaxText>>20)
	}
	if reply.Value == nil {
		return nil, fault.New(fault.EvalError, "%s", reply.Error).WithFound(reply.Stack...)
	}
	parse := value.Parse
	if exact {
		parse = value.ParseDescribed
	}
	v, err := parse(reply.Value)
	if err != nil {
		return nil, fault.New(fault.EvalError, "Node's answer cannot be read: %w", err)
	}
	return value.Bounded(v)
}

// Closed reports whether the process is gone, so that it takes no more code.
func (n *Node) Closed() bool {
	select {
	case <-n.closed:
		return true
	default:
		return false
	}
}

// Close ends the process, after its exit handlers, and all that it started.
func (n *Node) Close() {
	if n.Closed() {
		return
	}
	close(n.closed)
	_ = n.listener.Close()
	await(n.process.exited)
	n.process.stop()
}
