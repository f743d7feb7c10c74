// Package imagediff compares two pictures pixel by pixel.
package imagediff

import (
	"image"
	"image/color"
	"image/draw"
)

// Result is how two pictures differ.
type Result struct {
	// Differing counts pixels, among them those that only one picture has.
	Differing, Total int
	// Picture is the first one faded, with the differing pixels in red.
	Picture *image.NRGBA
}

// Compare counts the pixels in which some channel differs by more than the threshold, a share of its range from 0 to 1.
func Compare(first, second image.Image, threshold float64) Result {
	a, b := plain(first), plain(second)
	whole := a.Rect.Union(b.Rect)
	result := Result{Total: whole.Dx() * whole.Dy(), Picture: image.NewNRGBA(whole)}
	apart := func(x, y uint8) bool { return float64(max(x, y)-min(x, y)) > threshold*255 }
	for y := range whole.Dy() {
		for x := range whole.Dx() {
			p, q, at := a.NRGBAAt(x, y), b.NRGBAAt(x, y), image.Pt(x, y)
			if !at.In(a.Rect) || !at.In(b.Rect) || apart(p.R, q.R) || apart(p.G, q.G) || apart(p.B, q.B) || apart(p.A, q.A) {
				result.Differing++
				result.Picture.SetNRGBA(x, y, color.NRGBA{R: 230, A: 255})
				continue
			}
			faded := uint8(204 + (int(p.R)+int(p.G)+int(p.B))/15)
			result.Picture.SetNRGBA(x, y, color.NRGBA{faded, faded, faded, 255})
		}
	}
	return result
}

func plain(picture image.Image) *image.NRGBA {
	bounds := picture.Bounds()
	out := image.NewNRGBA(bounds.Sub(bounds.Min))
	draw.Draw(out, out.Rect, picture, bounds.Min, draw.Src)
	return out
}
