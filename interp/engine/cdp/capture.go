package cdp

import (
	"context"
	"io"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
)

func (t *tab) Layout(ctx context.Context) (page, view engine.Area, err error) {
	var layout struct {
		CSSContentSize    engine.Area
		CSSVisualViewport struct{ PageX, PageY, ClientWidth, ClientHeight float64 }
	}
	err = t.top().Call(ctx, proto.PageGetLayoutMetrics{}, &layout)
	v := layout.CSSVisualViewport
	return layout.CSSContentSize, engine.Area{X: v.PageX, Y: v.PageY, Width: v.ClientWidth, Height: v.ClientHeight}, err
}

func (t *tab) Screenshot(ctx context.Context, shot engine.Shot) ([]byte, error) {
	request := proto.PageCaptureScreenshot{
		Format: proto.PageCaptureScreenshotFormatPng, OptimizeForSpeed: true, CaptureBeyondViewport: shot.BeyondView,
	}
	if shot.Quality > 0 {
		request.Format, request.Quality = proto.PageCaptureScreenshotFormatJpeg, &shot.Quality
	}
	if clip := shot.Clip; clip != nil {
		request.Clip = &proto.PageViewport{X: clip.X, Y: clip.Y, Width: clip.Width, Height: clip.Height, Scale: shot.Scale}
	}
	var reply proto.PageCaptureScreenshotResult
	err := t.top().Call(ctx, request, &reply)
	return reply.Data, err
}

func (t *tab) PrintPDF(ctx context.Context, paper engine.Paper) (func(context.Context, io.Writer) error, error) {
	const inch = 2.54
	if paper.Screen {
		usual := t.context.current().emulation
		screen := usual
		screen.Media.Type = "screen"
		t.top().emulate(usual, screen)
		defer t.top().emulate(screen, usual)
	}
	var reply proto.PagePrintToPDFResult
	err := t.top().Call(ctx, proto.PagePrintToPDF{
		Landscape: paper.Landscape, PrintBackground: paper.Background, Scale: &paper.Scale,
		PaperWidth: new(paper.Width / inch), PaperHeight: new(paper.Height / inch),
		TransferMode: proto.PagePrintToPDFTransferModeReturnAsStream,
	}, &reply)
	return func(ctx context.Context, to io.Writer) error { return t.copyStream(ctx, reply.Stream, to) }, err
}

// copyStream copies one of the browser's streams, so that no file has to be shared with it.
func (t *tab) copyStream(ctx context.Context, stream proto.IOStreamHandle, to io.Writer) error {
	defer t.top().Send(proto.IOClose{Handle: stream})
	for {
		var chunk proto.IOReadResult
		if err := t.top().Call(ctx, proto.IORead{Handle: stream, Size: new(1 << 20)}, &chunk); err != nil {
			return err
		}
		body, err := bodyOf(chunk.Data, chunk.Base64Encoded)
		if err == nil {
			_, err = to.Write(body.Data)
		}
		if err != nil || chunk.EOF {
			return err
		}
	}
}
