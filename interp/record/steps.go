package record

// This file turns what a person did into steps of the IR.

import (
	"cmp"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"seq/interp/locator"
	"seq/lang/ir"
)

func (w *writer) step(s step) ir.Step {
	switch s.Kind {
	case kindClick, kindRightClick:
		return w.click(s.Event)
	case kindDrag, kindMove, kindScroll:
		return w.movement(s.Event)
	case kindInput:
		return w.typing(s)
	case kindText:
		return call("type", named("text", literal(s.Value)))
	case kindKey:
		return call("press", positional(literal(s.Key)))
	case kindSelect:
		return call("select", target(s.Target), oneOrList(s.Values))
	case kindUpload:
		return call("upload", target(s.Target), oneOrList(w.uploadPaths(s.Values)))
	case kindCheck:
		if s.Checked {
			return call("check", target(s.Target))
		}
		return call("uncheck", target(s.Target))
	case kindExpect:
		return expectation(s.Event)
	}
	return w.browserStep(s.Event)
}

func (w *writer) click(e Event) ir.Step {
	verb, args := string(e.Kind), ir.Args{target(e.Target)}
	if e.Count == 2 {
		verb = "doubleClick"
	}
	if w.opts.usesCoordinates(e) {
		args = point(math.Round(e.X), math.Round(e.Y))
	} else if len(e.At) == 2 {
		args = append(args, named("at", &ir.Object{Fields: point(e.At[0], e.At[1])}))
	}
	if e.Count > 2 {
		args = append(args, named("clickCount", number(e.Count)))
	}
	if len(e.Modifiers) > 0 {
		args = append(args, named("modifiers", list(e.Modifiers)))
	}
	return call(verb, args...)
}

func (w *writer) movement(e Event) ir.Step {
	at := point(math.Round(e.X), math.Round(e.Y))
	switch {
	case e.Kind == kindMove:
		return call("input.mousemove", at...)
	case e.Kind == kindScroll:
		args := ir.Args{named("deltaY", number(e.DeltaY))}
		if e.DeltaX != 0 {
			args = slices.Insert(args, 0, named("deltaX", number(e.DeltaX)))
		}
		if e.InFrame {
			return call("scroll", slices.Insert(args, 0, target(e.Target))...)
		}
		return call("scroll", append(args, at...)...)
	case len(e.At) == 2 && len(e.ToAt) == 2:
		return call("drag", target(e.Target), target(e.To),
			named("at", &ir.Object{Fields: point(e.At[0], e.At[1])}), named("to", &ir.Object{Fields: point(e.ToAt[0], e.ToAt[1])}))
	case w.opts.usesCoordinates(e):
		return call("drag", named("from", &ir.Object{Fields: at}), named("to", &ir.Object{Fields: point(e.ToX, e.ToY)}))
	}
	return call("drag", target(e.Target), target(e.To))
}

func (w *writer) typing(s step) ir.Step {
	if s.Empty {
		return call("clear", target(s.Target))
	}
	verb := "fill"
	if s.Keyed {
		verb = "type"
	}
	args := ir.Args{target(s.Target), w.typed(s.Event)}
	if s.unverified {
		args = append(args, named("verify", literal(false)))
	}
	return call(verb, args...)
}

// typed is the text that a person gave, or the secret that stands for it.
func (w *writer) typed(e Event) ir.Arg {
	if e.Secret {
		return positional(&ir.Var{Name: w.secrets.nameFor(e.Name, e.password)})
	}
	return positional(literal(e.Value))
}

func expectation(e Event) ir.Step {
	switch e.State {
	case "text", "value":
		return expectText(&ir.Read{What: ir.Name{Text: e.State}, X: e.Target.Expr()}, e.Value)
	case "unchecked":
		return &ir.Expect{Condition: &ir.Is{X: e.Target.Expr(), Not: true, State: ir.Name{Text: "checked"}}}
	}
	return &ir.Expect{Condition: &ir.Is{X: e.Target.Expr(), State: ir.Name{Text: e.State}}}
}

func expectText(subject ir.Expr, text string) ir.Step {
	return &ir.Expect{Condition: &ir.Binary{Left: subject, Op: ir.Name{Text: "=="}, Right: literal(text)}}
}

func (w *writer) browserStep(e Event) ir.Step {
	switch e.Kind {
	case kindGoto:
		return call("goto", positional(literal(relativeTo(cmp.Or(w.opts.BaseURL, w.start), e.Value))))
	case kindArrive:
		address, _ := url.Parse(e.Value) // isStablePath has parsed it.
		return expectText(&ir.Global{Name: "path"}, address.EscapedPath())
	case kindOpenTab:
		return call("openTab", positional(literal(e.Tab)))
	case kindPopup:
		return call("adoptTab", positional(literal(e.Tab)))
	case kindDialog:
		switch {
		case !e.Checked:
			return call("dismissDialog")
		case e.Secret || e.State == "prompt":
			return call("acceptDialog", w.typed(e))
		}
		return call("acceptDialog")
	}
	return call(string(e.Kind))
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

func call(verb string, args ...ir.Arg) ir.Step {
	return &ir.Call{Name: ir.Name{Text: verb}, Args: args}
}

func positional(value ir.Expr) ir.Arg { return ir.Arg{Positional: true, Value: value} }

func named(name string, value ir.Expr) ir.Arg { return ir.Arg{Name: ir.Name{Text: name}, Value: value} }

func target(l locator.Locator) ir.Arg { return positional(l.Expr()) }

func literal(value any) ir.Expr { return &ir.Literal{Value: value} }

func number[N int | float64](n N) ir.Expr { return literal(float64(n)) }

func point[N int | float64](x, y N) ir.Args {
	return ir.Args{named("x", number(x)), named("y", number(y))}
}

func list(texts []string) ir.Expr {
	items := make([]ir.Expr, len(texts))
	for i, text := range texts {
		items[i] = literal(text)
	}
	return &ir.List{Items: items}
}

func oneOrList(texts []string) ir.Arg {
	if len(texts) == 1 {
		return positional(literal(texts[0]))
	}
	return positional(list(texts))
}
