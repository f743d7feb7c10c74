package record

import (
	"strings"

	"seq/lang/ir"
)

// writer spells steps as the lines of a sequence.
type writer struct {
	opts  Options
	start string
	// dir is the folder of the file, from which uploads are named.
	dir     string
	secrets secrets
	// viewport is the one that was set last.
	viewport viewport
}

type viewport struct {
	tab           string
	width, height int
}

// body returns the lines of the steps, with those of a popup inside its `on` block.
func (w *writer) body(f *folder) []string {
	lines := commentLines(f.opening)
	tab := ""
	for _, s := range f.steps {
		if in := s.block(); in != tab {
			if tab != "" {
				lines = append(lines, "}")
			}
			tab = in
			if tab != "" {
				lines = append(lines, "on "+tab+" {")
			}
		}
		lines = append(lines, commentLines(s.comments)...)
		lines = append(lines, w.lines(s)...)
	}
	if tab != "" {
		lines = append(lines, "}")
	}
	return lines
}

// block names the tab whose `on` block the step stands in.
func (s step) block() string {
	if s.Kind == kindPopup || s.Kind == kindOpenTab {
		return ""
	}
	return s.Tab
}

func commentLines(comments []string) []string {
	var lines []string
	for _, comment := range comments {
		// A person's words must not turn into a directive.
		lines = append(lines, "# "+strings.Replace(strings.Join(strings.Fields(comment), " "), "seq:", "seq :", 1))
	}
	return lines
}

// lines returns the step, after those that its replay needs first.
func (w *writer) lines(s step) (lines []string) {
	if s.Kind == kindMissed {
		return commentLines([]string{"Not recorded: " + s.Value + "."})
	}
	add := func(step ir.Step) { lines = append(lines, ir.PrintLine(step)) }
	// A point means the same on a replay only in a viewport of the same size.
	if len(s.Viewport) == 2 && !s.InFrame && w.opts.usesCoordinates(s.Event) {
		size := viewport{s.Tab, s.Viewport[0], s.Viewport[1]}
		if w.viewport != size {
			add(call("viewport", positional(number(size.width)), positional(number(size.height))))
		}
		w.viewport = size
	}
	if s.RevealedBy != nil {
		add(call("hover", target(s.RevealedBy)))
	}
	add(w.step(s))
	return lines
}
