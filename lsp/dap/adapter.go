// Package dap is the debug adapter: it lets an editor drive a live run over the Debug Adapter Protocol.
package dap

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/google/go-dap"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/live/prompt"
	"seq/interp/report"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// Launch is the arguments of a launch request.
type Launch struct {
	// Program is a file or a folder, and Name, if set, one of its sequences.
	// The key `name` is not ours: editors send the title of the launch configuration in it.
	Program string `json:"program"`
	Name    string `json:"sequence"`
	// IDs chooses within Program as --id does. Events asks for the events of --events, each as the event `seq`.
	IDs         []string       `json:"ids"`
	Events      bool           `json:"events"`
	Env         string         `json:"env"`
	Project     string         `json:"project"`
	BaseURL     string         `json:"baseUrl"`
	Headed      bool           `json:"headed"`
	StopOnEntry bool           `json:"stopOnEntry"`
	NoDebug     bool           `json:"noDebug"`
	Vars        map[string]any `json:"vars"`
}

// Player takes the place of interp.Run.
type Player = func(context.Context, *ir.Sequence, interp.Options) *interp.Result

// Program is what a launch is to run.
type Program struct {
	Loader *workspace.Loader
	// Headed is set if the browser has a window.
	Headed bool
	// Run plays each sequence in turn until ctx ends, releases all that it took, and returns the exit status.
	Run func(ctx context.Context, play Player, send func(report.Event)) int
}

// Options is what an adapter is handed.
type Options struct {
	Tools *schema.Registry
	// Prepare checks what a launch names. What it and the program have to say goes to out.
	Prepare  func(launch Launch, out io.Writer) (*Program, error)
	Complete live.Completer
}

// threadID is that of the one thread there is.
const threadID = 1

type adapter struct {
	Options
	// life ends when the editor asks for the end, or goes away.
	life context.Context
	end  context.CancelFunc

	writing sync.Mutex
	out     io.Writer
	sent    int

	// These belong to the goroutine that answers requests.
	launch                 Launch
	program                *Program
	configured, begun      bool
	firstLine, firstColumn int
	console                prompt.Console
	handles                handles
	// answered is held from a request until its response is out, which the events that it causes must follow.
	answered sync.Mutex

	breakpoints live.Breakpoints
	playing     sync.WaitGroup

	mu      sync.Mutex
	run     *live.Run
	catches bool
}

// Serve is the adapter of one debug session. It returns once the editor has disconnected, the teardown has run and the browsers are closed.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	a := &adapter{Options: options, out: out, catches: true, firstLine: 1, firstColumn: 1}
	a.life, a.end = context.WithCancel(ctx)
	a.console = prompt.Console{Out: output{a}, Tools: options.Tools, Breakpoints: &a.breakpoints}
	defer a.playing.Wait()
	defer a.end()
	requests, failure := make(chan dap.Message, 64), make(chan error, 1)
	go func() {
		defer close(requests)
		failure <- a.read(bufio.NewReader(in), requests)
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case message, open := <-requests:
			if !open {
				return <-failure
			}
			if _, last := message.(*dap.DisconnectRequest); last {
				a.playing.Wait()
				a.answer(message)
				return nil
			}
			a.answer(message)
		}
	}
}

// read passes requests on in order. One that ends the session acts at once, since the one before it may be waiting on a page.
func (a *adapter) read(in *bufio.Reader, requests chan<- dap.Message) error {
	defer a.end()
	for {
		data, err := dap.ReadBaseMessage(in)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("cannot read the editor's message: %w", err)
		}
		message, err := dap.DecodeProtocolMessage(data)
		if err != nil {
			var request dap.Request
			_ = json.Unmarshal(data, &request) // What can be made out is enough to answer it.
			a.respond(&request, nil, err)
			continue
		}
		switch request := message.(type) {
		case *dap.InitializeRequest:
			// Both default to true, which the library's plain booleans cannot say.
			request.Arguments.LinesStartAt1, request.Arguments.ColumnsStartAt1 = true, true
			_ = json.Unmarshal(data, request) // It has just been decoded.
		case *dap.DisconnectRequest, *dap.TerminateRequest:
			a.end()
		}
		requests <- message
	}
}

func (a *adapter) answer(message dap.Message) {
	request, ok := message.(dap.RequestMessage)
	if !ok {
		return
	}
	a.answered.Lock()
	defer a.answered.Unlock()
	body, err := a.handle(request)
	a.respond(request.GetRequest(), body, err)
	if _, isFirst := request.(*dap.InitializeRequest); isFirst {
		a.event("initialized", nil)
	}
	if a.configured && a.program != nil && !a.begun {
		a.begun = true
		a.playing.Go(a.playAll)
	}
}

func (a *adapter) respond(request *dap.Request, body any, err error) {
	message := map[string]any{"type": "response", "request_seq": request.Seq, "command": request.Command, "success": err == nil}
	if err != nil {
		// The editor fills in braces in an error's format, so the text goes as a variable.
		message["message"] = err.Error()
		shown := &dap.ErrorMessage{Id: 1, Format: "{text}", Variables: map[string]string{"text": err.Error()}}
		// Other answers have a place of their own, such as the console or a hover.
		shown.ShowUser = request.Command == "launch"
		body = dap.ErrorResponseBody{Error: shown}
	}
	a.send(message, body)
}

func (a *adapter) event(name string, body any) {
	a.send(map[string]any{"type": "event", "event": name}, body)
}

func (a *adapter) send(message map[string]any, body any) {
	a.writing.Lock()
	defer a.writing.Unlock()
	a.sent++
	message["seq"] = a.sent
	if body != nil {
		message["body"] = body
	}
	data, err := json.Marshal(message)
	if err == nil {
		err = dap.WriteBaseMessage(a.out, data)
	}
	if err != nil {
		a.end()
	}
}

// output is the editor's debug console.
type output struct{ *adapter }

func (o output) Write(p []byte) (int, error) {
	o.event("output", dap.OutputEventBody{Category: "stdout", Output: string(p)})
	return len(p), nil
}

func (a *adapter) playAll() {
	status := a.program.Run(a.life, a.play, func(event report.Event) {
		if event.Kind == "output" {
			_, _ = output{a}.Write([]byte(event.Text)) // It does not fail.
		}
		if a.launch.Events {
			a.event("seq", event)
		}
	})
	a.event("exited", dap.ExitedEventBody{ExitCode: status})
	a.event("terminated", nil)
}

func (a *adapter) play(ctx context.Context, sequence *ir.Sequence, options interp.Options) *interp.Result {
	plan, entering := live.Plan{Loader: a.program.Loader}, a.launch.StopOnEntry
	if !a.launch.NoDebug {
		plan.Breakpoints, plan.Catches = &a.breakpoints, func(interp.Stop, *interp.Failure) bool {
			a.mu.Lock()
			defer a.mu.Unlock()
			return a.catches
		}
		if entering {
			plan.Motion = live.Into
		}
	}
	listener := options.Listener
	options.Listener = func(event interp.Event) {
		if listener != nil {
			listener(event)
		}
		if event.Kind == interp.StepEnded {
			a.console.PrintStep(event.Step)
		}
	}
	run := live.Start(ctx, sequence, options, plan)
	a.mu.Lock()
	a.run = run
	a.mu.Unlock()
	for pause := run.Wait(context.Background()).Pause; pause != nil; pause = run.Wait(context.Background()).Pause {
		a.stopped(pause, entering)
		entering = false
		run.WaitPast(pause)
	}
	return run.Result()
}

func (a *adapter) stopped(pause *live.Pause, entering bool) {
	body := dap.StoppedEventBody{Reason: string(pause.Reason), ThreadId: threadID, AllThreadsStopped: true}
	switch {
	case pause.Failure != nil:
		body.Reason, body.Description, body.Text = "exception", "Paused at a failure", pause.Failure.Error()
	case entering && pause.Reason == live.AtStep:
		body.Reason = "entry"
	}
	a.answered.Lock()
	defer a.answered.Unlock()
	a.event("stopped", body)
}

// current returns the run that is under way, if any, and its pause.
func (a *adapter) current() (*live.Run, *live.Pause, error) {
	a.mu.Lock()
	run := a.run
	a.mu.Unlock()
	if run != nil {
		if pause := run.State().Pause; pause != nil {
			return run, pause, nil
		}
	}
	return run, nil, errors.New("the run is not paused")
}
