package stdlib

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
)

// Screenshot saves a picture of the page.
func (library) Screenshot() interp.Tool {
	file := may("saveToDisk", schema.String, "The file to write, from the sequence's folder. Without it, one in the run's output folder.")
	picture := schema.Params{
		file,
		may("type", schema.Enum("png", "jpeg"), "The format. Without it the file's ending decides, else it is PNG."),
		may("quality", schema.Number, "For JPEG, from 0 to 100."),
		hidden(may("autoSaveThreshold", schema.Number, "Accepted for devharness. seq always writes a file.")),
	}
	clip := may("clip", schema.Record(field("x", schema.Number, ""), field("y", schema.Number, ""), field("width", schema.Number, ""), field("height", schema.Number, "")),
		"Only this part, in CSS pixels from the top left of the page.")
	saved := schema.Record(field("path", schema.String, ""), field("size", schema.Number, "In bytes."), field("width", schema.Number, "In pixels."), field("height", schema.Number, ""))
	return interp.Tool{Name: "screenshot", Doc: "Saves a picture of the page, with its secrets covered.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "viewport", Verbs: verb("screenshot", "saveToDisk"), Effect: schema.Looks, Settles: true, Result: saved,
			Doc: "Saves a picture of what is in view.", Example: `screenshot "cart.png"`,
			Params: append(schema.Params{may("fullPage", schema.Boolean, "Take the whole page."), clip}, picture...),
		}, Run: onTab(screenshot)},
		{Action: schema.Action{
			Name: "fullPage", Effect: schema.Looks, Settles: true, Result: saved,
			Doc: "Saves a picture of the whole page.", Example: `screenshot.fullPage saveToDisk: "terms.png"`,
			Params: append(schema.Params{clip}, picture...),
		}, Run: onTab(screenshot)},
		{Action: schema.Action{
			Name: "element", Effect: schema.Looks, Settles: true, Result: saved,
			Doc: "Saves a picture of one element.", Example: `screenshot.element selector: region("Cart"), saveToDisk: "cart.png"`,
			Params: append(schema.Params{need("selector", schema.Target, "The element.")}, picture...),
		}, Run: onTab(screenshot)},
		{Action: schema.Action{
			Name: "strip", Effect: schema.Looks, Result: saved,
			Doc: "Saves several pictures, taken one after another, side by side in one, to show a movement.", Example: `screenshot.strip frames: 6, every: 100ms`,
			Params: schema.Params{file, preset("frames", schema.Number, 6.0, "How many, from 2 to 30."), preset("every", schema.Number, 200.0, "The time from one to the next.")},
		}, Run: onTab(strip)},
		{Action: schema.Action{
			Name: "pdf", Effect: schema.Looks, Settles: true,
			Result: schema.Record(field("path", schema.String, ""), field("size", schema.Number, "In bytes.")),
			Doc:    "Prints the page to a PDF file.", Example: `screenshot.pdf saveToDisk: "invoice.pdf"`,
			Params: schema.Params{
				file,
				may("landscape", schema.Boolean, "Turn the paper."),
				preset("printBackground", schema.Boolean, true, "Print background colours and images."),
				preset("scale", schema.Number, 1.0, "From 0.1 to 2."),
				preset("paperWidthCm", schema.Number, 21.0, "The paper's width."),
				preset("paperHeightCm", schema.Number, 29.7, "The paper's height."),
				may("mediaType", schema.Enum("print", "screen"), "Which style sheets apply. Without it, those for print."),
				hidden(may("engine", schema.Enum("chrome", "weasyprint"), "Accepted for devharness. seq prints with the browser, and warns if another is named.")),
				hidden(may("baseUrl", schema.String, "Accepted for devharness's weasyprint.")),
				hidden(may("stylesheets", schema.ListOf(schema.String), "Accepted for devharness's weasyprint.")),
				hidden(may("optimizeImages", schema.Boolean, "Accepted for devharness's weasyprint.")),
			},
		}, Run: onTab(printPDF)},
	}}
}

func screenshot(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	args := call.Args
	shot := page.Shot{FullPage: args.Bool("fullPage") || call.Action.Name == "fullPage", Element: call.Target("selector"), Secrets: call.Secrets()}
	if clip := args.Object("clip"); clip != nil {
		shot.Clip = &page.Area{X: clip.Number("x"), Y: clip.Number("y"), Width: clip.Number("width"), Height: clip.Number("height")}
	}
	if err := inRange(call, "quality", 0, 100); err != nil {
		return interp.Done(err)
	}
	name := "screenshot.png"
	if format := cmp.Or(args.String("type"), strings.TrimPrefix(strings.ToLower(filepath.Ext(args.String("saveToDisk"))), ".")); format == "jpeg" || format == "jpg" {
		if name, shot.Quality = "screenshot.jpg", 80; args.Has("quality") {
			shot.Quality = max(1, args.Int("quality"))
		}
	}
	picture, err := captureWhenShown(ctx, call, tab, shot)
	if err != nil {
		return interp.Done(err)
	}
	return givesPicture(call, name, picture)
}

// captureWhenShown waits for the shot's element, if it has one.
func captureWhenShown(ctx context.Context, call *interp.Call, tab *page.Tab, shot page.Shot) ([]byte, error) {
	if shot.Element != nil {
		var hidden error
		err := call.Retry(ctx, interp.Retry{Patience: call.Patience(), Look: func(ctx context.Context, page interp.Page) error {
			visible, matches, err := read(ctx, page, locator.Query{Target: shot.Element, What: "rendered"})
			call.WarnIfSeveral(shot.Element, matches)
			if err != nil || visible == true {
				return err
			}
			if hidden = nil; matches > 0 {
				hidden = fault.New(fault.NotActionable, "%v is hidden", shot.Element).WithNext("Take the picture after the step that shows it.")
			}
			return fault.New(fault.NotFound, "nothing matches %v", shot.Element)
		}})
		if hidden != nil && fault.CodeOf(err) == fault.NotFound {
			return nil, hidden
		} else if err != nil {
			return nil, err
		}
	}
	return tab.Capture(ctx, shot)
}

func givesPicture(call *interp.Call, name string, picture []byte) (interp.Answer, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return interp.Done(fault.New(fault.ToolFailed, "the browser gave no picture: %w", err).WithNext("If the page is very long, take a part with `clip`."))
	}
	path, err := chosenFile(call, "saveToDisk", pictureFile, name)
	if err != nil {
		return interp.Done(err)
	}
	size, err := writeOutput(call, "screenshot", path, func(to io.Writer) error { _, err := to.Write(picture); return err })
	return interp.Gives(map[string]any{"path": path, "size": size, "width": config.Width, "height": config.Height}, err)
}

func strip(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	const frameWidth = 400
	if err := cmp.Or(inRange(call, "frames", 2, 30), inRange(call, "every", 0, 10_000)); err != nil {
		return interp.Done(err)
	}
	var frames [][]byte
	for began := time.Now(); len(frames) < call.Args.Int("frames"); {
		if err := call.Pause(ctx, time.Until(began.Add(time.Duration(len(frames))*call.Duration("every")))); err != nil {
			return interp.Done(err)
		}
		frame, err := tab.Capture(ctx, page.Shot{Secrets: call.Secrets(), MaxWidth: frameWidth})
		if err != nil {
			return interp.Done(err)
		}
		frames = append(frames, frame)
	}
	picture, err := sideBySide(frames)
	if err != nil {
		return interp.Done(err)
	}
	return givesPicture(call, "strip.png", picture)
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

func printPDF(ctx context.Context, call *interp.Call, tab *page.Tab) (interp.Answer, error) {
	args := call.Args
	if err := cmp.Or(inRange(call, "scale", 0.1, 2), inRange(call, "paperWidthCm", 3, 500), inRange(call, "paperHeightCm", 3, 500)); err != nil {
		return interp.Done(err)
	}
	if args.String("engine") == "weasyprint" {
		call.Warn("OTHER_ENGINE", "seq prints with the browser, not with weasyprint; `stylesheets`, `baseUrl` and `optimizeImages` have no effect")
	}
	path, err := chosenFile(call, "saveToDisk", pdfFile, "page.pdf")
	if err != nil {
		return interp.Done(err)
	}
	size, err := writeOutput(call, "pdf", path, func(to io.Writer) error {
		return tab.PrintPDF(ctx, page.Paper{
			Width: args.Number("paperWidthCm"), Height: args.Number("paperHeightCm"), Scale: args.Number("scale"), Landscape: args.Bool("landscape"),
			Background: args.Bool("printBackground"), Screen: args.String("mediaType") == "screen", Secrets: call.Secrets(),
		}, to)
	})
	return interp.Gives(savedFile{path, size}, err)
}
