// Package screenshot holds the tools that take pictures of a page, and compare them.
package screenshot

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/draw"
	_ "image/jpeg" // For the size of a picture.
	"image/png"
	"io"
	"path/filepath"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/output"
	"seq/stdlib/internal/tool"
)

// Tools returns this package's tools.
func Tools() []interp.Tool { return []interp.Tool{screenshotTool(), expectScreenshotTool()} }

func screenshotTool() interp.Tool {
	return interp.Tool{Name: "screenshot", Doc: "Saves a picture of the page, with its secrets covered.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(captureViewport), schema.Action{
			Name: "viewport", Verbs: tool.Verb("screenshot", "saveToDisk"), Effect: schema.Looks, Settles: true,
			Doc:     "Saves a picture of what is in view.",
			Example: `screenshot "cart.png"`,
			Result:  interp.ResultOf[savedPicture](),
		}),
		interp.NewAction(tool.OnTab(capturePage), schema.Action{
			Name: "fullPage", Effect: schema.Looks, Settles: true, Result: interp.ResultOf[savedPicture](),
			Doc:     "Saves a picture of the whole page.",
			Example: `screenshot.fullPage saveToDisk: "terms.png"`,
		}),
		interp.NewAction(tool.OnTab(captureElement), schema.Action{
			Name: "element", Effect: schema.Looks, Settles: true, Result: interp.ResultOf[savedPicture](),
			Doc:     "Saves a picture of one element.",
			Example: `screenshot.element selector: region("Cart"), saveToDisk: "cart.png"`,
		}),
		interp.NewAction(tool.OnTab(strip), schema.Action{
			Name: "strip", Effect: schema.Looks, Result: interp.ResultOf[savedPicture](),
			Doc:     "Saves several pictures, taken one after another, side by side in one, to show a movement.",
			Example: "screenshot.strip frames: 6, every: 100ms",
		}),
		interp.NewAction(tool.OnTab(printPDF), schema.Action{
			Name: "pdf", Effect: schema.Looks, Settles: true, Result: interp.ResultOf[output.Saved](),
			Doc:     "Prints the page to a PDF file.",
			Example: `screenshot.pdf saveToDisk: "invoice.pdf"`,
		}),
	}}
}

type savedPicture struct {
	output.Saved
	Width  int `json:"width" doc:"In pixels."`
	Height int `json:"height"`
}

type fileArgs struct {
	SaveToDisk string `doc:"The file to write, from the sequence's folder. Without it, one in the run's output folder."`
}

type pictureArgs struct {
	fileArgs
	Type    string `enum:"png jpeg" doc:"The format. Without it the file's ending decides, else it is PNG."`
	Quality *int   `min:"0" max:"100" doc:"For JPEG, from 0 to 100."`
}

// area is page.Area as an argument.
type area struct {
	X, Y, Width, Height float64 `is:"required"`
}

type pageArgs struct {
	Clip *area `doc:"Only this part, in CSS pixels from the top left of the page."`
	pictureArgs
}

type viewportArgs struct {
	FullPage bool `doc:"Take the whole page."`
	pageArgs
}

type elementArgs struct {
	Selector locator.Locator `is:"required" doc:"The element."`
	pictureArgs
}

func captureViewport(ctx context.Context, call *interp.Call, tab *page.Tab, args viewportArgs) (interp.Answer, error) {
	return args.capture(ctx, call, tab, page.Shot{FullPage: args.FullPage, Clip: (*page.Area)(args.Clip)})
}

func capturePage(ctx context.Context, call *interp.Call, tab *page.Tab, args pageArgs) (interp.Answer, error) {
	return args.capture(ctx, call, tab, page.Shot{FullPage: true, Clip: (*page.Area)(args.Clip)})
}

func captureElement(ctx context.Context, call *interp.Call, tab *page.Tab, args elementArgs) (interp.Answer, error) {
	return args.capture(ctx, call, tab, page.Shot{Element: args.Selector})
}

func (args pictureArgs) capture(ctx context.Context, call *interp.Call, tab *page.Tab, shot page.Shot) (interp.Answer, error) {
	shot.Secrets = call.Secrets()
	name := "screenshot.png"
	format := cmp.Or(args.Type, strings.TrimPrefix(strings.ToLower(filepath.Ext(args.SaveToDisk)), "."))
	if format == "jpeg" || format == "jpg" {
		name, shot.Quality = "screenshot.jpg", 80
		if args.Quality != nil {
			shot.Quality = max(1, *args.Quality)
		}
	}
	picture, err := captureWhenShown(ctx, call, tab, shot)
	if err != nil {
		return interp.Done(err)
	}
	return args.givesPicture(call, name, picture)
}

// captureWhenShown waits for the shot's element, if it has one.
func captureWhenShown(ctx context.Context, call *interp.Call, tab *page.Tab, shot page.Shot) ([]byte, error) {
	if shot.Element != nil {
		var hidden error
		err := call.Retry(ctx, interp.Retry{Timeout: call.TargetTimeout(), Look: func(ctx context.Context, page interp.Page) error {
			visible, matches, err := tool.Read(ctx, page, locator.Query{Target: shot.Element, What: "rendered"})
			call.WarnIfSeveral(shot.Element, matches)
			if err != nil || visible == true {
				return err
			}
			hidden = nil
			if matches > 0 {
				hidden = fault.New(fault.NotActionable, "%v is hidden", shot.Element).
					WithNext("Take the picture after the step that shows it.")
			}
			return fault.New(fault.NotFound, "nothing matches %v", shot.Element)
		}})
		if hidden != nil && fault.CodeOf(err) == fault.NotFound {
			return nil, hidden
		} else if err != nil {
			return nil, err
		}
	}
	return tab.Screen.Capture(ctx, shot)
}

func (args fileArgs) givesPicture(call *interp.Call, name string, picture []byte) (interp.Answer, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return interp.Done(fault.New(fault.ToolFailed, "the browser gave no picture: %w", err).
			WithNext("If the page is very long, take a part with `clip`."))
	}
	path, err := output.Chosen(call, "saveToDisk", args.SaveToDisk, output.Picture, name)
	if err != nil {
		return interp.Done(err)
	}
	size, err := output.WriteBytes(call, "screenshot", path, picture)
	return interp.Gives(savedPicture{output.Saved{Path: path, Size: size}, config.Width, config.Height}, err)
}

type stripArgs struct {
	fileArgs
	Frames int           `default:"6" min:"2" max:"30" doc:"How many, from 2 to 30."`
	Every  time.Duration `default:"200" min:"0" max:"10000" doc:"The time from one to the next."`
}

func strip(ctx context.Context, call *interp.Call, tab *page.Tab, args stripArgs) (interp.Answer, error) {
	const frameWidth = 400
	var frames [][]byte
	for began := time.Now(); len(frames) < args.Frames; {
		if err := call.Pause(ctx, time.Until(began.Add(time.Duration(len(frames))*args.Every))); err != nil {
			return interp.Done(err)
		}
		frame, err := tab.Screen.Capture(ctx, page.Shot{Secrets: call.Secrets(), MaxWidth: frameWidth})
		if err != nil {
			return interp.Done(err)
		}
		frames = append(frames, frame)
	}
	picture, err := sideBySide(frames)
	if err != nil {
		return interp.Done(err)
	}
	return args.givesPicture(call, "strip.png", picture)
}

// sideBySide lays PNGs out in rows, to be read like text.
func sideBySide(frames [][]byte) ([]byte, error) {
	const perRow, gap = 6, 4
	var sheet *image.RGBA
	var cell image.Point
	for i, data := range frames {
		frame, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			cell = frame.Bounds().Size().Add(image.Pt(gap, gap))
			sheet = image.NewRGBA(image.Rect(0, 0, min(len(frames), perRow)*cell.X-gap, (len(frames)+perRow-1)/perRow*cell.Y-gap))
		}
		draw.Draw(sheet, frame.Bounds().Add(image.Pt(i%perRow*cell.X, i/perRow*cell.Y)), frame, image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	err := png.Encode(&out, sheet)
	return out.Bytes(), err
}

type pdfArgs struct {
	fileArgs
	Landscape       bool    `doc:"Turn the paper."`
	PrintBackground bool    `default:"true" doc:"Print background colours and images."`
	Scale           float64 `default:"1" min:"0.1" max:"2" doc:"From 0.1 to 2."`
	PaperWidthCm    float64 `default:"21" min:"3" max:"500" doc:"The paper's width."`
	PaperHeightCm   float64 `default:"29.7" min:"3" max:"500" doc:"The paper's height."`
	MediaType       string  `is:"chromium" portable:"print" enum:"print screen" doc:"Which style sheets apply. Without it, those for print."`
}

func printPDF(ctx context.Context, call *interp.Call, tab *page.Tab, args pdfArgs) (interp.Answer, error) {
	path, err := output.Chosen(call, "saveToDisk", args.SaveToDisk, output.PDF, "page.pdf")
	if err != nil {
		return interp.Done(err)
	}
	size, err := output.Write(call, "pdf", path, func(to io.Writer) error {
		return tab.Screen.PrintPDF(ctx, page.Paper{
			Width: args.PaperWidthCm, Height: args.PaperHeightCm, Scale: args.Scale, Landscape: args.Landscape,
			Background: args.PrintBackground, Screen: args.MediaType == "screen", Secrets: call.Secrets(),
		}, to)
	})
	return interp.Gives(output.Saved{Path: path, Size: size}, err)
}
