package page

import (
	"context"
	"encoding/base64"
	"io"
	"math"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page/internal/cdp"
)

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

// Area is a rectangle in CSS pixels from the top left of the page.
type Area struct{ X, Y, Width, Height float64 }

// Capture takes a picture. It looks once for an Element, and fails with NOT_FOUND or NOT_ACTIONABLE.
func (t *Tab) Capture(ctx context.Context, shot Shot) ([]byte, error) {
	var reply struct{ Data []byte }
	err := t.inEachDocument(ctx, func() error {
		return t.covered(ctx, shot, false, func() error {
			request, err := t.framing(ctx, shot)
			if err != nil {
				return err
			}
			return t.call(ctx, t.top, request, &reply)
		})
	})
	return reply.Data, err
}

// covered does work while the page wears the shot's masks and marks. It fails as replaced if a
// document came meanwhile, which would have worn none.
func (t *Tab) covered(ctx context.Context, shot Shot, forPrint bool, work func() error) error {
	if len(shot.Masks) == 0 && len(shot.Secrets) == 0 && shot.Mark == nil && !shot.Still {
		return work()
	}
	script := ScriptNamed("cover")
	top, err := t.worldOf(ctx, t.main)
	if err != nil {
		return err
	}
	worlds := append(t.scriptedWorlds(), top)
	defer func() {
		for _, w := range append(t.scriptedWorlds(), top) {
			w.session.Send(w.invocation(script, "uncover", nil))
		}
	}()
	for _, w := range worlds {
		if len(shot.Secrets) > 0 || shot.Still {
			if err := w.callScript(ctx, script, "prepare", nil, append([]string{}, shot.Secrets...), append([]string{}, shot.Dotted...), shot.Still, forPrint); err != nil {
				return err
			}
		}
	}
	for _, mask := range shot.Masks {
		if _, _, err := t.follow(ctx, script, "maskTarget", mask, &struct{}{}); err != nil {
			return err
		}
	}
	if shot.Mark != nil {
		_, _, _ = t.follow(ctx, script, "markTarget", shot.Mark, &struct{}{}) // A bad target may be the very failure.
	}
	if err := work(); err != nil || len(shot.Secrets) == 0 {
		return err
	}
	var now *world
	t.locked(func() { now = t.main.isolated })
	if slices.ContainsFunc(append(t.scriptedWorlds(), now), func(w *world) bool { return !slices.Contains(worlds, w) }) {
		return explain(ctx, errReplaced)
	}
	return nil
}

func (t *Tab) framing(ctx context.Context, shot Shot) (proto.PageCaptureScreenshot, error) {
	request := proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatPng, OptimizeForSpeed: true}
	if shot.Quality > 0 {
		request.Format, request.Quality = proto.PageCaptureScreenshotFormatJpeg, &shot.Quality
	}
	if !shot.FullPage && shot.Element == nil && shot.Clip == nil && shot.MaxWidth == 0 {
		return request, nil
	}
	var inView Area
	var err error
	if shot.Element != nil {
		if inView, err = t.areaOf(ctx, shot.Element); err != nil {
			return request, err
		}
	}
	var layout struct {
		CSSContentSize    Area
		CSSVisualViewport struct{ PageX, PageY, ClientWidth, ClientHeight float64 }
	}
	if err := t.call(ctx, t.top, proto.PageGetLayoutMetrics{}, &layout); err != nil {
		return request, err
	}
	v := layout.CSSVisualViewport
	view := Area{v.PageX, v.PageY, v.ClientWidth, v.ClientHeight}
	area := view
	switch {
	case shot.Element != nil:
		area = Area{inView.X + view.X, inView.Y + view.Y, inView.Width, inView.Height}
	case shot.Clip != nil:
		area = *shot.Clip
	case shot.FullPage:
		area = layout.CSSContentSize
	}
	if area = area.within(layout.CSSContentSize); area.Width < 1 || area.Height < 1 {
		return request, fault.New(fault.BadArgs, "that part lies outside the page, which is %g by %g", layout.CSSContentSize.Width, layout.CSSContentSize.Height)
	}
	request.Clip = &proto.PageViewport{X: area.X, Y: area.Y, Width: area.Width, Height: area.Height, Scale: 1}
	request.CaptureBeyondViewport = area != area.within(view)
	if shot.MaxWidth > 0 {
		request.Clip.Scale = min(1, float64(shot.MaxWidth)/area.Width)
	}
	return request, nil
}

// within returns the whole pixels of a that touch bounds.
func (a Area) within(bounds Area) Area {
	const slack = 0.01
	left, top := math.Floor(max(a.X, bounds.X)+slack), math.Floor(max(a.Y, bounds.Y)+slack)
	right, bottom := math.Ceil(min(a.X+a.Width, bounds.X+bounds.Width)-slack), math.Ceil(min(a.Y+a.Height, bounds.Y+bounds.Height)-slack)
	return Area{left, top, right - left, bottom - top}
}

// areaOf scrolls to an element, and says where it is in the top page's view.
func (t *Tab) areaOf(ctx context.Context, target locator.Locator) (Area, error) {
	script := ScriptNamed("cover")
	var found struct{ Area *Area }
	way, seen, err := t.follow(ctx, script, "showTarget", target, &found, target.Strict())
	switch {
	case err != nil:
		return Area{}, err
	case seen.Several != nil:
		return Area{}, ambiguous(target, seen)
	case seen.Matches == 0:
		return Area{}, t.notFound(target)
	case found.Area == nil:
		return Area{}, fault.New(fault.NotActionable, "%s is hidden", target).WithNext("Take the picture after the step that shows it.")
	}
	area := *found.Area
	for _, door := range slices.Backward(way.through) {
		if err := door.world.callScript(ctx, script, "showThroughFrame", &area, door.frame, area); err != nil {
			return Area{}, err
		}
	}
	return area, nil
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
func (t *Tab) PrintPDF(ctx context.Context, paper Paper, to io.Writer) error {
	const inch = 2.54
	if paper.Screen {
		usual := t.context.Emulation()
		screen := usual
		screen.Media.Type = "screen"
		t.top.emulate(usual, screen)
		defer t.top.emulate(screen, usual)
	}
	var reply struct{ Stream proto.IOStreamHandle }
	err := t.inEachDocument(ctx, func() error {
		return t.covered(ctx, Shot{Secrets: paper.Secrets}, true, func() error {
			return t.call(ctx, t.top, proto.PagePrintToPDF{
				Landscape: paper.Landscape, PrintBackground: paper.Background, Scale: &paper.Scale, TransferMode: proto.PagePrintToPDFTransferModeReturnAsStream,
				PaperWidth: new(paper.Width / inch), PaperHeight: new(paper.Height / inch),
			}, &reply)
		})
	})
	if err != nil {
		return err
	}
	return drain(ctx, t.top.Session, reply.Stream, to)
}

// drain copies one of the browser's streams, so that no file has to be shared with it.
func drain(ctx context.Context, link *cdp.Session, stream proto.IOStreamHandle, to io.Writer) error {
	defer link.Send(proto.IOClose{Handle: stream})
	for {
		var chunk struct {
			Data               string
			Base64Encoded, EOF bool
		}
		if err := link.Send(proto.IORead{Handle: stream, Size: new(1 << 20)}).Wait(ctx, &chunk); err != nil {
			return explain(ctx, err)
		}
		data, err := decoded(chunk.Data, chunk.Base64Encoded)
		if err == nil {
			_, err = to.Write(data)
		}
		if err != nil || chunk.EOF {
			return explain(ctx, err)
		}
	}
}

func decoded(text string, isBase64 bool) ([]byte, error) {
	if isBase64 {
		return base64.StdEncoding.DecodeString(text)
	}
	return []byte(text), nil
}
