package interp

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"seq/interp/fault"
	"seq/interp/subprocess"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// nodeProcess is a run's Node process, and the place of the code that it last evaluated.
type nodeProcess struct {
	*subprocess.Node
	last Place
}

func isNode(e ir.Expr) bool {
	_, ok := e.(*ir.NodeJS)
	return ok
}

// findNode fails a run that would come to a node`…` and has no Node, before it has done anything.
func (s *Session) findNode() error {
	if s.settings.Policy.CheckExec("node") != nil {
		return nil // The step says that it is refused.
	}
	for _, sequence := range ir.Reachable(s.options.Resolver, s.result.Sequence) {
		s.link(sequence)
		for _, e := range sequence.Exprs() {
			if s.holds(e, isNode) {
				_, err := subprocess.FindNode()
				return s.failureAtPlace(Place{Sequence: sequence, Span: e.Where()}, err)
			}
		}
	}
	return nil
}

// holds is ir.Contains for an expression that may use definitions.
func (s *Session) holds(e ir.Expr, test func(ir.Expr) bool) bool {
	for _, definition := range s.links.Reached(e) {
		if ir.Contains(definition.Value, test) {
			return true
		}
	}
	return ir.Contains(e, test)
}

// looksOutside reports whether e asks Node or a file, and so is worth waiting for.
func (s *Session) looksOutside(e ir.Expr) bool {
	return s.holds(e, func(e ir.Expr) bool {
		call, isCall := e.(*ir.Apply)
		return isNode(e) || isCall && call.Name.Text == "readFile"
	})
}

func (sc *Scope) runNode(ctx context.Context, step *ir.RunNode, timeout time.Duration) error {
	_, err := sc.withLook(ctx, timeout, false, func(l *look) (value.Value, error) {
		return l.node(step.Code, subprocess.Code{Script: value.Script{DropValue: true}})
	})
	return err
}

// node evaluates a literal. The given code says only what is wanted of its value.
func (l *look) node(literal *ir.NodeJS, code subprocess.Code) (value.Value, error) {
	s := l.session
	if err := s.settings.Policy.CheckExec("node"); err != nil {
		return nil, err
	}
	// The code may look for what the last click did on the server.
	if err := l.settle(l.ctx); err != nil {
		return nil, err
	}
	code.File, code.Folder = fileio.Absolute(l.file()), s.settings.NodeFolder
	code.Line = l.frame.sequence.File.Source.Line(literal.Where().Start)
	code.Exact = l.likeJavaScript()
	err := l.fillNodeScript(&code.Script, literal)
	if err == nil {
		err = s.startNode(pathFrom(code.File, "."))
	}
	if err != nil {
		return nil, err
	}
	s.node.last = l.place(literal.Where())
	var evaluated subprocess.Evaluated
	err = l.within(l.ctx, cmp.Or(l.ownTimeout, s.settings.Timeouts.Step), func(ctx context.Context) (err error) {
		evaluated, err = s.node.Eval(ctx, code)
		if errors.Is(err, context.DeadlineExceeded) {
			err = fault.New(fault.StepTimeout, "the code did not end in time, and Node was stopped").
				WithNext("If it is only slow, raise `timeout:` on the step.")
		}
		return err
	})
	return evaluated.Value, l.withOutput(evaluated.Output, err)
}

func (l *look) fillNodeScript(script *value.Script, literal *ir.NodeJS) error {
	for _, part := range literal.Parts {
		if part.Hole == nil {
			script.Code += part.Text
			continue
		}
		v, err := l.eval(part.Hole)
		if err != nil {
			return err
		}
		if value.KindOf(v)&(schema.KindLocator|schema.KindStored) != 0 {
			return fault.New(fault.BadArgs, "Node has no page, and cannot take %s", value.Describe(v)).
				WithNext("Hand it what you read there, as with `text of` or `value of`.")
		}
		addHole(script, v)
	}
	return nil
}

// startNode starts the run's process, or another if that one was stopped, so that a teardown can still clean up.
func (s *Session) startNode(folder string) error {
	if s.node.Node != nil && !s.node.Closed() {
		return nil
	}
	node, err := subprocess.StartNode(folder)
	if err != nil {
		return err
	}
	s.node.Node = node
	s.endings = append(s.endings, func(context.Context) { node.Close() })
	return nil
}

// withOutput logs what Node printed and, if Node is gone, adds its last words to the failure.
func (sc *Scope) withOutput(output string, err error) error {
	const most = 100_000
	output = sc.Mask(strings.TrimRight(strings.ToValidUTF8(output, "\ufffd"), "\r\n"))
	if output != "" && sc.step != nil {
		sc.step.Logs = append(sc.step.Logs, diag.Clip(output, most))
	}
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Code == fault.ExecFailed {
		failure.Found = subprocess.LastLines(output)
	}
	return err
}

// checkNode fails a run in which work that the last node`…` left running has thrown, or has ended the process.
func (s *Session) checkNode(ctx context.Context) error {
	if s.node.Node == nil || s.node.Closed() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, closingTime)
	defer cancel()
	file := fileio.Absolute(s.node.last.Sequence.File.Source.Path)
	evaluated, err := s.node.Eval(ctx, subprocess.Code{File: file, Line: 1, Script: value.Script{DropValue: true}})
	if fault.CodeOf(err) == "" {
		return nil // A process that is still busy is ended with the run.
	}
	return s.failureAtPlace(s.node.last, s.top.withOutput(evaluated.Output, err))
}
