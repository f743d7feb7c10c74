package reader

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/steptable"
	"seq/lang/ir"
	"seq/lang/schema"
)

// eventReader reads waits for events, and listeners.
type eventReader struct{ *evaluator }

// dialogHandler is a listener for dialogs. In seq an answer follows the step that opens the dialog,
// so the handler is read after the next action that may.
type dialogHandler struct {
	page     *page
	function value
	// declared is the statement that registered it.
	declared *test
}

// dialog is the argument of a handler.
type dialog struct {
	answer *ir.Call
	result ir.Expr
	// answers collects what a listener's branches answer, when answer is nil.
	answers *[]*ir.Call
	// showsAnswers has them written as steps too, to see which branch gives which.
	showsAnswers bool
	branches     int
}

// chooser is a file chooser, and the click that opened it.
type chooser struct{ click *ir.Call }

// opensDialogs lists the steps after which a handler is due.
var opensDialogs = []string{"click", "doubleClick", "rightClick", "tap", "press", "select", "check", "uncheck", "mouseUp"}

// pageEvent reads the methods that wait for, or listen to, what a page does.
func (r *eventReader) pageEvent(p *page, name string, args []value) (value, bool) {
	switch name {
	case "waitForResponse", "waitForRequest":
		return r.network.waitForExchange(p, name == "waitForRequest", args), true
	case "waitForEvent":
		return r.waitForEvent(p, r.knownText(arg(args, 0), "the event"), afterFirst(args)), true
	case "on", "once":
		r.listen(p, r.knownText(arg(args, 0), "the event"), arg(args, 1), name == "once")
		return undefined{}, true
	}
	return nil, false
}

func (r *eventReader) afterAction(p *page, step *ir.Call) {
	name := steptable.Name(step.Verb)
	if step.Verb.Action.Effect != schema.Looks {
		change(r, &r.test.actions, r.test.actions+1)
	}
	if name == "click" {
		change(r, &r.test.lastClick, step)
	}
	due := slices.IndexFunc(r.test.handlers, func(h *dialogHandler) bool { return h.page == p })
	script, isScript := step.Args.Get("expression").(*ir.JS)
	if mayOpen := slices.Contains(opensDialogs, name) || isScript && opensDialog(script); due < 0 || !mayOpen {
		return
	}
	handler := r.test.handlers[due]
	change(r, &r.test.handlers, slices.Delete(slices.Clone(r.test.handlers), due, due+1))
	r.suite.guarded(handler.declared, func() { r.callback(handler.function, r.newDialog(p)) })
}

func opensDialog(script *ir.JS) bool {
	return slices.ContainsFunc(script.Parts, func(part ir.Part) bool {
		return strings.Contains(part.Text, "alert(") || strings.Contains(part.Text, "confirm(") || strings.Contains(part.Text, "prompt(")
	})
}

// unanswered deals with a handler that no action followed. If it checks something, that must not go missing.
func (r *eventReader) unanswered(handler *dialogHandler) {
	start := r.mark()
	steps := r.block(func() { r.suite.guarded(handler.declared, func() { r.callback(handler.function, r.newDialog(nil)) }) })
	checks := r.asserts(steps)
	r.undo(start)
	if checks {
		r.suite.guarded(handler.declared, func() { cannot("import cannot tell which step opens this dialog") })
	}
}

// holdDialog keeps the next dialog open for the step that answers it. Any other is dismissed, as Playwright does.
func (r *eventReader) holdDialog(p *page) {
	r.emitOn(p, r.step("answerDialogs", "answer", text("hold"), "times", number(1)))
}

func (r *eventReader) newDialog(p *page) value {
	answer := r.step("dismissDialog")
	r.emitOn(p, answer)
	result := r.capture("dialog", fact{kind: schema.KindObject}, &answer.SaveAs)
	return host{path: "dialog", of: &dialog{answer: answer, result: result, branches: r.branches}}
}

func (r *eventReader) dialogCall(d *dialog, name string, args []value) value {
	switch name {
	case "message", "type":
		return r.note(field(d.result, name), fact{kind: schema.KindString})
	case "accept", "dismiss":
		answer := r.step(name + "Dialog")
		if len(args) > 0 {
			setArg(answer, "text", r.data(args[0]))
		}
		if d.answer == nil {
			*d.answers = append(*d.answers, answer)
			if d.showsAnswers {
				r.emit(answer)
			}
			return undefined{}
		}
		if r.branches > d.branches {
			cannot("seq answers a dialog before it can read what that asks")
		}
		d.answer.Name, d.answer.Verb, d.answer.Args = answer.Name, answer.Verb, answer.Args
		return undefined{}
	}
	return cannot("seq has nothing like dialog.%s", name)
}

func (r *eventReader) waitForEvent(p *page, event string, args []value) value {
	switch event {
	case "response", "request":
		return r.network.waitForExchange(p, event == "request", args)
	case "load", "domcontentloaded":
		return r.pages.waitForChange(p, "String(performance.timeOrigin)", r.pages.waitTimeout(p, r.options(arg(args, 0))))
	}
	if _, filtered := arg(args, 0).(*function); filtered {
		cannot("seq cannot choose among %s events by a function", event)
	}
	timeout := r.pages.waitTimeout(p, r.options(arg(args, 0)))
	if event == "pageerror" || event == "console" {
		return r.waitForLogged(p, event, timeout)
	}
	if event == "dialog" {
		r.holdDialog(p)
	}
	if event == "filechooser" {
		change(r, &r.test.awaitsChooser, true)
	}
	return r.later(func() value {
		switch event {
		case "popup", "page":
			popup := r.pages.newPage("popup", p.context)
			popup.visited = true
			r.emitOn(p, r.step("adoptTab", "reference", popup.name, "timeout", timeout))
			return popup
		case "download":
			file := r.pages.perform(p, r.step("download", "timeout", timeout))
			r.fact(file).class, r.fact(file).hint = "download", "file"
			return file
		case "dialog":
			return r.newDialog(p)
		case "close":
			if p.name != nil {
				r.waitForClose(p, timeout)
				return undefined{}
			}
		case "filechooser":
			if r.test.lastClick != nil {
				return host{path: "chooser", of: &chooser{r.test.lastClick}}
			}
		}
		return cannot("seq cannot wait for the event %q", event)
	})
}

func (r *eventReader) waitForClose(p *page, timeout ir.Expr) {
	list := r.step("tab.list")
	tabs := r.capture("tabs", fact{kind: schema.KindList}, &list.SaveAs)
	listed := binary(apply(nil, "string", tabs), "contains", r.join(text(`"reference":"`), p.name, text(`"`)))
	r.waitUntilOn(nil, negate(listed), timeout, list)
}

// chooseFiles turns the click that opened a chooser into an upload.
func (r *eventReader) chooseFiles(c *chooser, files value) {
	upload := r.step("upload", "selector", c.click.Args.Get("selector"), "files", r.library.inputFile(files))
	upload.StepInfo = c.click.StepInfo
	revise(r, c.click, *upload)
	change(r, &r.test.awaitsChooser, false)
}

func (r *eventReader) downloadMethod(file ir.Expr, name string, args []value) value {
	switch name {
	case "suggestedFilename":
		return r.note(field(file, "name"), fact{kind: schema.KindString})
	case "path":
		return r.note(field(file, "path"), fact{kind: schema.KindString})
	case "failure":
		return literal(nil) // The step has failed if the download did.
	case "saveAs":
		r.noteSet(nil)
		change(r, &r.test.lastDownload, file)
		change(r, &r.test.savedAs, arg(args, 0))
		return undefined{}
	case "delete", "cancel": // It has finished by now.
		return undefined{}
	}
	return cannot("seq has nothing like download.%s", name)
}
