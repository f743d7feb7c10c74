package record

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/syntax"
)

// writer spells steps as the lines of a sequence.
type writer struct {
	opts  Options
	start string
	// dir is the folder of the file, from which uploads are named.
	dir     string
	secrets secrets
	// viewport is the tab and the size that were set last.
	viewport string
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

func (w *writer) lines(s step) []string {
	var lines []string
	// A point means the same on a replay only in a viewport of the same size.
	if len(s.Viewport) == 2 && !s.InFrame && w.opts.usesCoordinates(s.Event) {
		size := fmt.Sprintf("viewport %d, %d", s.Viewport[0], s.Viewport[1])
		if w.viewport != s.Tab+size {
			lines, w.viewport = append(lines, size), s.Tab+size
		}
	}
	if s.RevealedBy != nil {
		lines = append(lines, "hover "+s.RevealedBy.String())
	}
	return append(lines, w.line(s))
}

func (w *writer) line(s step) string {
	switch s.Kind {
	case kindClick, kindRightClick, kindDrag, kindMove, kindScroll:
		return w.pointerLine(s)
	case kindInput:
		return w.typingLine(s)
	case kindText:
		return "type text: " + syntax.Quote(s.Value)
	case kindKey:
		return "press " + syntax.Quote(s.Key)
	case kindSelect:
		return fmt.Sprintf("select %s, %s", s.Target, oneOrList(s.Values))
	case kindUpload:
		return fmt.Sprintf("upload %s, %s", s.Target, oneOrList(w.uploadPaths(s.Values)))
	case kindCheck:
		if s.Checked {
			return "check " + s.Target.String()
		}
		return "uncheck " + s.Target.String()
	case kindExpect:
		return expectLine(s.Event)
	}
	return w.browserLine(s.Event)
}

func (w *writer) pointerLine(s step) string {
	point := fmt.Sprintf("x: %g, y: %g", math.Round(s.X), math.Round(s.Y))
	switch {
	case s.Kind == kindMove:
		return "input.mousemove " + point
	case s.Kind == kindScroll && s.DeltaX != 0:
		return fmt.Sprintf("scroll deltaX: %g, deltaY: %g, %s", s.DeltaX, s.DeltaY, point)
	case s.Kind == kindScroll:
		return fmt.Sprintf("scroll deltaY: %g, %s", s.DeltaY, point)
	case s.Kind == kindDrag && w.opts.usesCoordinates(s.Event):
		return fmt.Sprintf("drag from: {%s}, to: {x: %g, y: %g}", point, s.ToX, s.ToY)
	case s.Kind == kindDrag:
		return fmt.Sprintf("drag %s, %s", s.Target, s.To)
	}
	verb, where := string(s.Kind), s.Target.String()
	if s.Count == 2 {
		verb = "doubleClick"
	}
	if w.opts.usesCoordinates(s.Event) {
		where = point
	} else if len(s.At) == 2 {
		where += fmt.Sprintf(", at: {x: %d, y: %d}", s.At[0], s.At[1])
	}
	if s.Count > 2 {
		where += fmt.Sprintf(", clickCount: %d", s.Count)
	}
	if len(s.Modifiers) > 0 {
		where += ", modifiers: " + list(s.Modifiers)
	}
	return verb + " " + where
}

func (w *writer) typingLine(s step) string {
	if s.Empty {
		return "clear " + s.Target.String()
	}
	verb, text := "fill", syntax.Quote(s.Value)
	if s.Keyed {
		verb = "type"
	}
	if s.Secret {
		text = w.secrets.nameFor(s.Name, s.password)
	}
	if s.unverified {
		text += ", verify: false"
	}
	return fmt.Sprintf("%s %s, %s", verb, s.Target, text)
}

func expectLine(e Event) string {
	switch e.State {
	case "text", "value":
		return fmt.Sprintf("expect %s of %s == %s", e.State, e.Target, syntax.Quote(e.Value))
	case "unchecked":
		return fmt.Sprintf("expect %s is not checked", e.Target)
	}
	return fmt.Sprintf("expect %s is %s", e.Target, e.State)
}

func (w *writer) browserLine(e Event) string {
	switch e.Kind {
	case kindGoto:
		return "goto " + syntax.Quote(relativeTo(cmp.Or(w.opts.BaseURL, w.start), e.Value))
	case kindArrive:
		address, _ := url.Parse(e.Value) // isStablePath has parsed it.
		return "expect path == " + syntax.Quote(address.EscapedPath())
	case kindOpenTab:
		return "openTab " + syntax.Quote(e.Tab)
	case kindPopup:
		return "adoptTab " + syntax.Quote(e.Tab)
	case kindDialog:
		switch {
		case !e.Checked:
			return "dismissDialog"
		case e.Secret:
			return "acceptDialog " + w.secrets.nameFor(e.Name, e.password)
		case e.State == "prompt":
			return "acceptDialog " + syntax.Quote(e.Value)
		}
		return "acceptDialog"
	}
	return string(e.Kind)
}

// relativeTo drops the origin from an address on the same site as the base.
func relativeTo(base, address string) string {
	site, err := url.Parse(base)
	if err != nil || site.Host == "" {
		return address
	}
	rest, ok := strings.CutPrefix(address, site.Scheme+"://"+site.Host)
	switch {
	case ok && rest == "":
		return "/"
	case ok && strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "//"):
		return rest
	}
	return address
}

func (w *writer) uploadPaths(paths []string) []string {
	named := slices.Clone(paths)
	for i, path := range paths {
		if relative, err := filepath.Rel(w.dir, path); err == nil && filepath.IsLocal(relative) {
			named[i] = filepath.ToSlash(relative)
		}
	}
	return named
}

func oneOrList(texts []string) string {
	if len(texts) == 1 {
		return syntax.Quote(texts[0])
	}
	return list(texts)
}

func list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = syntax.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
