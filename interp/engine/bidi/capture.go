package bidi

import (
	"context"
	"io"

	"seq/interp/engine"
)

func (t *tab) Layout(ctx context.Context) (page, view engine.Area, err error) {
	const measure = `() => {
		const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
		const { pageLeft: x, pageTop: y, width, height } = visualViewport;
		return JSON.stringify([{ width: Math.max(scrollWidth, width), height: Math.max(scrollHeight, height) }, { x, y, width, height }]);
	}`
	result, err := resultOf(ctx, t.main.callInSandbox(measure))
	areas := decode[[2]engine.Area]([]byte(decode[struct{ Value string }](result).Value))
	return areas[0], areas[1], err
}

func (t *tab) Screenshot(ctx context.Context, shot engine.Shot) ([]byte, error) {
	format := params{"type": "image/png"}
	if shot.Quality > 0 {
		format = params{"type": "image/jpeg", "quality": float64(shot.Quality) / 100}
	}
	request := params{"format": format}
	if clip := shot.Clip; clip != nil {
		request["origin"] = "document"
		request["clip"] = params{"type": "box", "x": clip.X, "y": clip.Y, "width": clip.Width, "height": clip.Height}
	}
	var reply struct{ Data []byte }
	err := t.send("browsingContext.captureScreenshot", request).Wait(ctx, &reply)
	if err != nil || shot.Clip == nil || shot.Scale >= 1 || shot.Scale == 0 {
		return reply.Data, err
	}
	// Firefox takes no scale, but its canvas does.
	const shrink = `async (data, scale, { type, quality }) => {
		const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64(data)]));
		const canvas = document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas');
		[canvas.width, canvas.height] = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side * scale)));
		canvas.getContext('2d').drawImage(picture, 0, 0, canvas.width, canvas.height);
		return canvas.toDataURL(type, quality).split(',')[1];
	}`
	result, err := resultOf(ctx, t.main.callInSandbox(shrink, reply.Data, shot.Scale, format))
	return decode[struct{ Value []byte }](result).Value, err
}

func (t *tab) PrintPDF(ctx context.Context, paper engine.Paper) (func(context.Context, io.Writer) error, error) {
	if paper.Screen {
		return nil, unable("print with the style sheets for screens")
	}
	request := params{"background": paper.Background, "scale": paper.Scale, "page": params{"width": paper.Width, "height": paper.Height}}
	if paper.Landscape {
		request["orientation"] = "landscape"
	}
	var reply struct{ Data []byte }
	err := t.send("browsingContext.print", request).Wait(ctx, &reply)
	return func(_ context.Context, to io.Writer) error {
		_, err := to.Write(reply.Data)
		return err
	}, err
}
