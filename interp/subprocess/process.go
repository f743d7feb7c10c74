// Package subprocess runs what a sequence starts outside the page: the programs of `exec`, and the Node process of node`…`.
package subprocess

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"seq/interp/fault"
	"seq/interp/internal/child"
)

// maxOutput bounds, in bytes, what a step may print to one stream.
const maxOutput = 16 << 20

// grace is how long a process has to end before it is killed, and its output to arrive once it has ended.
const grace = time.Second

// process is a command that was started, with all that it starts.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
	stop   func()
}

// start starts a command whose standard output and error go to the two outputs, which may be the same.
func start(cmd *exec.Cmd, stdout, stderr *output) (*process, error) {
	p := &process{cmd: cmd, exited: make(chan struct{})}
	// With pipes of our own, the command is over when it exits, though a child in the background still holds them.
	pipes := map[*output]*os.File{stdout: nil, stderr: nil}
	for to := range pipes {
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer func() { _ = writer.Close() }()
		pipes[to] = writer
		go to.collect(reader)
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = pipes[stdout], pipes[stderr], grace
	var err error
	p.stop, err = child.StartTree(cmd, func() { await(p.exited) })
	if err != nil {
		return nil, err
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // ProcessState says how it ended.
	}()
	return p, nil
}

// interrupt sends what Ctrl+C does, and waits for the command to end. Windows cannot send that, but there all children end with the job.
func (p *process) interrupt(timeout time.Duration) {
	if timeout == 0 || p.cmd.Process.Signal(os.Interrupt) != nil {
		return
	}
	select {
	case <-p.exited:
	case <-time.After(timeout):
	}
}

// await waits until the channels are closed, or for the grace.
func await(channels ...<-chan struct{}) {
	late := time.After(grace)
	for _, done := range channels {
		select {
		case <-done:
		case <-late:
			return
		}
	}
}

// output keeps what a process prints, up to maxOutput.
type output struct {
	// grown is signalled at each write, full is closed once something was dropped, and ended when the last writer has gone.
	grown, full, ended chan struct{}

	mu      sync.Mutex
	data    []byte
	dropped bool
}

func newOutput() *output {
	return &output{grown: make(chan struct{}, 1), full: make(chan struct{}), ended: make(chan struct{})}
}

func (o *output) collect(from io.ReadCloser) {
	defer close(o.ended)
	_, _ = io.Copy(o, from) // A pipe that breaks has ended too.
	_ = from.Close()
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.dropped:
	case len(o.data)+len(data) > maxOutput:
		o.dropped = true
		close(o.full)
	default:
		o.data = append(o.data, data...)
	}
	select {
	case o.grown <- struct{}{}:
	default:
	}
	return len(data), nil
}

// take returns what has come since the last call.
func (o *output) take() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := string(o.data)
	o.data = nil
	return text
}

func (o *output) isFull() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.dropped
}

func tooMuchOutput(name string) *fault.Error {
	return fault.New(fault.Limit, "%s printed over %d MiB", name, maxOutput>>20).WithNext("Have it print less, or write to a file.")
}
