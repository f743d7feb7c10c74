package page

import (
	"context"
	"io"
	"math"
	"slices"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/locator"
)

// Screen takes pictures of a tab, prints it and sets its size.
type Screen struct{ tab *Tab }

// Shot says what picture to take. The zero value is a PNG of what is in view.
type Shot struct {
	// At most one of these three is set.
	FullPage bool
	Element  locator.Locator
	Clip     *Area

	// Masks are painted over, all their matches, and so is every field and text that shows one of Secrets.
	Masks   []locator.Locator
	Secrets []string
	// Dotted are those of Secrets for which a password field, which shows only dots, is left as it is.
	Dotted []string
	// Mark is outlined, if it is there.
	Mark locator.Locator
	// Still waits for fonts, hides the caret, and puts animations at their end or, if they have none, their start.
	Still bool

	// Quality, from 1 to 100, asks for a JPEG.
	Quality int
	// MaxWidth scales a wider picture down.
	MaxWidth int
}

// Capture takes a picture. It looks once for an Element, and fails with NOT_FOUND or NOT_ACTIONABLE.
func (s *Screen) Capture(ctx context.Context, shot Shot) ([]byte, error) {
	t := s.tab
	var picture []byte
	err := t.inEachDocument(ctx, func() error {
		return s.covered(ctx, shot, false, func() error {
			request, err := s.framing(ctx, shot)
			if err != nil {
				return err
			}
			picture, err = ask(ctx, t, func(ctx context.Context) ([]byte, error) { return t.engine.Screenshot(ctx, request) })
			return err
		})
	})
	return picture, err
}

// covered does work while the page wears the shot's masks and marks. It fails as replaced if a
// document came meanwhile, which would have worn none.
func (s *Screen) covered(ctx context.Context, shot Shot, forPrint bool, work func() error) error {
	t := s.tab
	if len(shot.Masks) == 0 && len(shot.Secrets) == 0 && shot.Mark == nil && !shot.Still {
		return work()
	}
	script := ScriptNamed("cover")
	top, err := t.frames.worldOf(ctx, t.main)
	if err != nil {
		return err
	}
	worlds := append(t.frames.innerWorlds(), top)
	defer func() {
		for _, w := range append(t.frames.innerWorlds(), top) {
			w.sendScript(script, "uncover")
		}
	}()
	for _, w := range worlds {
		if len(shot.Secrets) > 0 || shot.Still {
			secrets, dotted := append([]string{}, shot.Secrets...), append([]string{}, shot.Dotted...)
			if err := w.callScript(ctx, script, "prepare", nil, secrets, dotted, shot.Still, forPrint); err != nil {
				return err
			}
		}
	}
	for _, mask := range shot.Masks {
		if _, _, err := t.finder.follow(ctx, script, "maskTarget", mask, &struct{}{}); err != nil {
			return err
		}
	}
	if shot.Mark != nil {
		_, _, _ = t.finder.follow(ctx, script, "markTarget", shot.Mark, &struct{}{}) // A bad target may be the very failure.
	}
	if err := work(); err != nil || len(shot.Secrets) == 0 {
		return err
	}
	var now *world
	t.locked(func() { now = t.main.isolated })
	if slices.ContainsFunc(append(t.frames.innerWorlds(), now), func(w *world) bool { return !slices.Contains(worlds, w) }) {
		return engine.Explain(ctx, engine.ErrReplaced)
	}
	return nil
}

func (s *Screen) framing(ctx context.Context, shot Shot) (engine.Shot, error) {
	request := engine.Shot{Quality: shot.Quality, Scale: 1}
	if !shot.FullPage && shot.Element == nil && shot.Clip == nil && shot.MaxWidth == 0 {
		return request, nil
	}
	var inView Area
	var err error
	if shot.Element != nil {
		inView, err = s.areaOf(ctx, shot.Element)
		if err != nil {
			return request, err
		}
	}
	var whole, view Area
	err = s.tab.call(ctx, func(ctx context.Context) (err error) {
		whole, view, err = s.tab.engine.Layout(ctx)
		return err
	})
	if err != nil {
		return request, err
	}
	area := view
	switch {
	case shot.Element != nil:
		area = Area{X: inView.X + view.X, Y: inView.Y + view.Y, Width: inView.Width, Height: inView.Height}
	case shot.Clip != nil:
		area = *shot.Clip
	case shot.FullPage:
		area = whole
	}
	area = overlap(area, whole)
	if area.Width < 1 || area.Height < 1 {
		return request, fault.New(fault.BadArgs, "that part lies outside the page, which is %g by %g", whole.Width, whole.Height)
	}
	request.Clip, request.BeyondView = &area, area != overlap(area, view)
	if shot.MaxWidth > 0 {
		request.Scale = min(1, float64(shot.MaxWidth)/area.Width)
	}
	return request, nil
}

// overlap returns the whole pixels of a that touch bounds.
func overlap(a, bounds Area) Area {
	const slack = 0.01
	left, top := math.Floor(max(a.X, bounds.X)+slack), math.Floor(max(a.Y, bounds.Y)+slack)
	right, bottom := math.Ceil(min(a.X+a.Width, bounds.X+bounds.Width)-slack), math.Ceil(min(a.Y+a.Height, bounds.Y+bounds.Height)-slack)
	return Area{X: left, Y: top, Width: right - left, Height: bottom - top}
}

// areaOf scrolls to an element, and says where it is in the top page's view.
func (s *Screen) areaOf(ctx context.Context, target locator.Locator) (Area, error) {
	script := ScriptNamed("cover")
	var found struct{ Area *Area }
	way, seen, err := s.tab.finder.follow(ctx, script, "showTarget", target, &found, target.Strict())
	switch {
	case err != nil:
		return Area{}, err
	case seen.Several != nil:
		return Area{}, ambiguous(target, seen)
	case seen.Matches == 0:
		return Area{}, s.tab.finder.notFound(target)
	case found.Area == nil:
		return Area{}, fault.New(fault.NotActionable, "%s is hidden", target).WithNext("Take the picture after the step that shows it.")
	}
	area := *found.Area
	for _, outer := range slices.Backward(way.through) {
		if err := outer.world.callScript(ctx, script, "showThroughFrame", &area, outer.frame, area); err != nil {
			return Area{}, err
		}
	}
	if len(way.through) > 0 {
		err = way.world.callScript(ctx, script, "untilPainted", nil)
	}
	return area, err
}

// Paper says how to print. Lengths are in centimetres.
type Paper struct {
	Width, Height, Scale  float64
	Landscape, Background bool
	// Screen applies the style sheets for screens.
	Screen bool
	// Secrets are left out, with the elements that hold them.
	Secrets []string
}

// PrintPDF writes the page as a PDF.
func (s *Screen) PrintPDF(ctx context.Context, paper Paper, to io.Writer) error {
	t := s.tab
	printer, err := capability[engine.Printer](t.engine, "print")
	if err != nil {
		return err
	}
	sheet := engine.Paper{
		Width: paper.Width, Height: paper.Height, Scale: paper.Scale,
		Landscape: paper.Landscape, Background: paper.Background, Screen: paper.Screen,
	}
	var write func(context.Context, io.Writer) error
	printPage := func(ctx context.Context) (err error) {
		write, err = printer.PrintPDF(ctx, sheet)
		return err
	}
	err = t.inEachDocument(ctx, func() error {
		return s.covered(ctx, Shot{Secrets: paper.Secrets}, true, func() error { return t.call(ctx, printPage) })
	})
	if err != nil {
		return err
	}
	return engine.Explain(ctx, write(ctx, to))
}
