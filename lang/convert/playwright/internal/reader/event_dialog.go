package reader

import (
	"fmt"
	"slices"
	"strings"

	"seq/lang/ir"
)

// A handler that answers a dialog by its type or its text becomes one `answerDialogs` for each of its branches. The first
// that fits a dialog answers it.

func (d *dialog) gives(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	return ok && slices.Contains(*d.answers, call)
}

// answersByText gives those for the steps of a handler. Each is kept to the dialogs that the step `among` is.
func (r *eventReader) answersByText(d *dialog, steps []ir.Step, among *ir.Call) []ir.Step {
	for i, step := range steps {
		if d.gives(step) {
			given, answer := step.(*ir.Call), r.step("answerDialogs")
			setArg(answer, "answer", text(strings.TrimSuffix(given.Name.Text, "Dialog")))
			if reply := given.Args.Get("text"); reply != nil {
				setArg(answer, "text", text(r.knownText(reply, "the answer")))
			}
			answer.Args = append(answer.Args, among.Args...)
			return []ir.Step{answer}
		}
		if !slices.ContainsFunc(slices.Collect(ir.AllSteps(steps[i:i+1])), d.gives) {
			continue
		}
		if branch, ok := step.(*ir.If); ok {
			yes := func(among *ir.Call) []ir.Step {
				return r.answersByText(d, slices.Concat(branch.Then, steps[i+1:]), among)
			}
			no := func(among *ir.Call) []ir.Step {
				return r.answersByText(d, slices.Concat(branch.Else, steps[i+1:]), among)
			}
			return r.answersFor(d, branch.Condition, among, yes, no)
		}
		break
	}
	cannot("some dialogs get no answer")
	return nil
}

// answersFor gives the answers for the dialogs that pass a test, and then those for the rest.
func (r *eventReader) answersFor(d *dialog, test ir.Expr, among *ir.Call, yes, no func(*ir.Call) []ir.Step) []ir.Step {
	if negation, ok := test.(*ir.Unary); ok {
		return r.answersFor(d, negation.X, among, no, yes)
	}
	var op string
	var subject, wanted ir.Expr
	switch test := test.(type) {
	case *ir.Binary:
		op, subject, wanted = test.Op.Text, test.Left, test.Right
	case *ir.Apply:
		if len(test.Args) == 2 {
			op, subject, wanted = test.Name.Text, test.Args[0].Value, test.Args[1].Value
		}
	}
	second := func(among *ir.Call) []ir.Step { return r.answersFor(d, wanted, among, yes, no) }
	switch op {
	case "!=":
		return r.answersFor(d, negate(test), among, no, yes)
	case "and":
		return r.answersFor(d, subject, among, second, no)
	case "or":
		return r.answersFor(d, subject, among, yes, second)
	}
	asked, ok := r.origin(subject).(*ir.Field)
	if !ok || asked.X != d.result || among.Args.Get(asked.Name.Text) != nil {
		cannot("seq chooses an answer by one test of a dialog's type, and one of its text")
	}
	narrower := &ir.Call{Args: append(slices.Clip(among.Args), named(asked.Name.Text, r.dialogPattern(asked.Name.Text, op, wanted)))}
	return append(yes(narrower), no(among)...)
}

func (r *eventReader) dialogPattern(part, op string, wanted ir.Expr) ir.Expr {
	forms := map[string]string{"==": "^%s$", "startsWith": "^%s", "endsWith": "%s$"}
	switch regex, isRegex := r.knownValue(wanted).(*ir.Regex); {
	case part == "type" && op == "==", part == "message" && op == "contains":
		return text(r.knownText(wanted, "the "+part))
	case part == "message" && op == "matches" && isRegex:
		return regex
	case part == "message" && forms[op] != "":
		return &ir.Regex{Pattern: fmt.Sprintf(forms[op], quoteRegex(r.knownText(wanted, "the text")))}
	}
	return cannot("seq cannot choose an answer by this test")
}

// answerDialogs writes the answer that a handler gives, and reports whether nothing of the handler is left to replay.
func (r *eventReader) answerDialogs(l *listener, once bool) (done bool) {
	start, answers := r.mark(), []*ir.Call{}
	asked := &dialog{result: &ir.Var{}, answers: &answers, showsAnswers: true}
	steps := r.branch(func() {
		r.callback(l.function, host{path: "dialog", of: asked})
	})
	var chosen []ir.Step
	r.try(func() { chosen = r.answersByText(asked, steps, r.step("answerDialogs")) })
	isBlockOrAnswer := func(step ir.Step) bool { return len(ir.Blocks(step)) > 0 || asked.gives(step) }
	steps = slices.DeleteFunc(slices.Collect(ir.AllSteps(steps)), isBlockOrAnswer)
	onlyAnswers := len(l.watched) == 0 && !r.asserts(steps)
	r.undo(start)
	standing := r.standingAnswer(answers)
	if standing == nil && !once && chosen != nil {
		r.emitOn(l.page, chosen...)
		return onlyAnswers
	}
	if standing == nil || once && !onlyAnswers {
		r.noteSet(nil) // The handler may read the variables around it.
		r.holdDialog(l.page)
		change(r, &r.test.handlers, append(slices.Clip(r.test.handlers), &dialogHandler{l.page, l.function, l.declared}))
		return true
	}
	if once {
		setArg(standing, "times", number(1))
	}
	r.emitOn(l.page, standing)
	return onlyAnswers
}

// standingAnswer gives the one answer that stands for those of all a handler's branches, or nil.
func (r *eventReader) standingAnswer(answers []*ir.Call) *ir.Call {
	var reply ir.Expr
	for _, answer := range answers {
		given, known := answer.Args.Get("text"), true
		ir.EachVar(given, func(v *ir.Var) { known = known && v.Name != "" })
		if answer.Name != answers[0].Name || !known || given != nil && reply != nil {
			return nil
		}
		if given != nil {
			reply = given
		}
	}
	if len(answers) == 0 {
		return nil
	}
	return r.step("answerDialogs", "answer", text(strings.TrimSuffix(answers[0].Name.Text, "Dialog")), "text", reply)
}
