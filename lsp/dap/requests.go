package dap

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/google/go-dap"

	"seq/interp/live"
	"seq/interp/live/prompt"
	"seq/interp/report"
	"seq/lang/diag"
	"seq/lang/workspace"
)

// failuresFilter is the one kind of exception that an editor can ask to stop at.
const failuresFilter = "failures"

// handle returns the body of a request's response.
func (a *adapter) handle(request dap.RequestMessage) (any, error) {
	switch r := request.(type) {
	case *dap.InitializeRequest:
		return a.initialize(r.Arguments), nil
	case *dap.LaunchRequest:
		return nil, a.prepare(r.Arguments)
	case *dap.ConfigurationDoneRequest:
		a.configured = true
		return nil, nil
	case *dap.SetBreakpointsRequest:
		return a.setBreakpoints(r.Arguments), nil
	case *dap.SetExceptionBreakpointsRequest:
		a.mu.Lock()
		defer a.mu.Unlock()
		a.catches = slices.Contains(r.Arguments.Filters, failuresFilter)
		return nil, nil
	case *dap.ThreadsRequest:
		return dap.ThreadsResponseBody{Threads: []dap.Thread{{Id: threadID, Name: "seq"}}}, nil
	case *dap.PauseRequest:
		if run, pause, _ := a.current(); run != nil && pause == nil {
			run.Interrupt()
		}
		return nil, nil
	case *dap.TerminateRequest, *dap.DisconnectRequest:
		return nil, nil
	}
	run, pause, err := a.current()
	if err != nil {
		return nil, fmt.Errorf("cannot answer `%s`: %w", request.GetRequest().Command, err)
	}
	a.handles.belongTo(pause)
	body, err := a.handlePaused(request, run, pause)
	if err != nil {
		return nil, errors.New(strings.TrimSpace(a.console.Explain(pause, err)))
	}
	return body, nil
}

func (a *adapter) handlePaused(request dap.RequestMessage, run *live.Run, pause *live.Pause) (any, error) {
	switch r := request.(type) {
	case *dap.ContinueRequest:
		return dap.ContinueResponseBody{AllThreadsContinued: true}, pause.Continue()
	case *dap.NextRequest:
		return nil, pause.Resume(pause.Over())
	case *dap.StepInRequest:
		return nil, pause.Resume(live.Into)
	case *dap.StepOutRequest:
		return nil, pause.Resume(pause.Out())
	case *dap.StackTraceRequest:
		return a.stackTrace(pause, r.Arguments), nil
	case *dap.ScopesRequest:
		return scopes(), nil
	case *dap.VariablesRequest:
		return a.variables(r.Arguments.VariablesReference)
	case *dap.SetVariableRequest:
		return a.setVariable(pause, r.Arguments)
	case *dap.EvaluateRequest:
		return a.evaluate(run, pause, r.Arguments)
	case *dap.CompletionsRequest:
		return a.completions(pause, r.Arguments), nil
	case *dap.ExceptionInfoRequest:
		if pause.Failure == nil {
			return nil, errors.New("no step has failed here")
		}
		described := report.FailureOf(pause.Failure, pause.Mask).Describe(diag.Style{})
		return dap.ExceptionInfoResponseBody{ExceptionId: string(pause.Failure.Fault.Code), Description: described, BreakMode: "always"}, nil
	}
	return nil, fmt.Errorf("seq has no `%s`", request.GetRequest().Command)
}

func (a *adapter) initialize(args dap.InitializeRequestArguments) dap.Capabilities {
	if !args.LinesStartAt1 {
		a.firstLine = 0
	}
	if !args.ColumnsStartAt1 {
		a.firstColumn = 0
	}
	return dap.Capabilities{
		SupportsConfigurationDoneRequest: true, SupportsConditionalBreakpoints: true, SupportsEvaluateForHovers: true,
		SupportsSetVariable: true, SupportsCompletionsRequest: true, SupportsExceptionInfoRequest: true, SupportsTerminateRequest: true,
		CompletionTriggerCharacters: []string{".", ":"},
		ExceptionBreakpointFilters:  []dap.ExceptionBreakpointsFilter{{Filter: failuresFilter, Label: "Failed steps", Default: true}},
	}
}

func (a *adapter) prepare(arguments json.RawMessage) (err error) {
	if a.program != nil {
		return errors.New("this session has launched already")
	}
	a.launch = Launch{} // Nothing of a refused launch may reach the next.
	if err := json.Unmarshal(arguments, &a.launch); err != nil {
		return fmt.Errorf("the launch configuration cannot be read: %w", err)
	}
	if a.launch.Program == "" {
		return errors.New("the launch configuration needs `program`: the path of a .seq file")
	}
	a.program, err = a.Prepare(a.launch, output{a})
	if err == nil {
		a.console.Loader, a.console.Unseen = a.program.Loader, !a.program.Headed
	}
	return err
}

func (a *adapter) setBreakpoints(args dap.SetBreakpointsArguments) dap.SetBreakpointsResponseBody {
	body := dap.SetBreakpointsResponseBody{Breakpoints: []dap.Breakpoint{}}
	if args.Source.Path == "" {
		return body
	}
	a.breakpoints.Remove(args.Source.Path, 0)
	file := workspace.NewLoader(a.Tools).Open(args.Source.Path)
	for _, wanted := range args.Breakpoints {
		point, err := live.BreakpointAt(file.IR, wanted.Line+1-a.firstLine, wanted.Condition)
		if err != nil {
			body.Breakpoints = append(body.Breakpoints, dap.Breakpoint{Line: wanted.Line, Message: err.Error()})
			continue
		}
		a.breakpoints.Add(point)
		body.Breakpoints = append(body.Breakpoints, dap.Breakpoint{Verified: true, Line: point.Line - 1 + a.firstLine})
	}
	return body
}

func (a *adapter) stackTrace(pause *live.Pause, args dap.StackTraceArguments) dap.StackTraceResponseBody {
	frames := []dap.StackFrame{}
	for i, place := range pause.Stack() {
		source, line := place.Source(), place.Position().Line
		path, _ := filepath.Abs(source.Path) // The path has been read already.
		frames = append(frames, dap.StackFrame{
			Id: i + 1, Name: place.Sequence.Name.Text, Source: &dap.Source{Name: filepath.Base(path), Path: path},
			Line: line - 1 + a.firstLine, Column: units(source.Text[source.LineSpan(line).Start:place.Span.Start]) + a.firstColumn,
		})
	}
	total := len(frames)
	frames = frames[min(max(args.StartFrame, 0), total):]
	if args.Levels > 0 {
		frames = frames[:min(args.Levels, len(frames))]
	}
	return dap.StackTraceResponseBody{StackFrames: frames, TotalFrames: total}
}

// units measures a text as editors do, in UTF-16.
func units(text string) int { return len(utf16.Encode([]rune(text))) }

func (a *adapter) evaluate(run *live.Run, pause *live.Pause, args dap.EvaluateArguments) (any, error) {
	var reply live.Reply
	var err error
	switch {
	case args.Context != "repl":
		reply, err = pause.Evaluate(a.life, args.Expression)
	case prompt.IsCommand(args.Expression):
		err = a.console.Execute(a.life, run, pause, args.Expression)
		if run.State().Pause != pause {
			a.event("continued", dap.ContinuedEventBody{ThreadId: threadID, AllThreadsContinued: true})
		}
		if a.console.Quit {
			a.end()
		}
	default:
		reply, err = a.console.Enter(a.life, pause, args.Expression)
	}
	if !reply.IsValue {
		return dap.EvaluateResponseBody{}, err
	}
	shown := a.variable("", reply.Value)
	return dap.EvaluateResponseBody{Result: prompt.Value(reply), Type: shown.Type, VariablesReference: shown.VariablesReference}, err
}

func (a *adapter) completions(pause *live.Pause, args dap.CompletionsArguments) dap.CompletionsResponseBody {
	lines := strings.Split(args.Text, "\n")
	line := lines[min(max(args.Line-a.firstLine, 0), len(lines)-1)]
	encoded := utf16.Encode([]rune(line))
	offset := min(len(string(utf16.Decode(encoded[:min(max(args.Column-a.firstColumn, 0), len(encoded))]))), len(line))
	start, texts := prompt.Complete(a.Complete, pause, line, offset)
	body := dap.CompletionsResponseBody{Targets: []dap.CompletionItem{}}
	for _, text := range texts {
		item := dap.CompletionItem{Label: text, Start: a.firstColumn + units(line[:start]), Length: units(line[start:offset])}
		body.Targets = append(body.Targets, item)
	}
	return body
}
