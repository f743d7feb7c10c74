package mcp

import (
	"bytes"
	"image"
	"image/jpeg"
	_ "image/png" // The formats of screenshots.
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // So that image.Decode reads it.
)

// Clients refuse a picture that is larger than this, and some refuse every later turn too.
const (
	longestSide  = 8000
	largestBytes = 3 << 20
	// mostPixels bounds the memory that decoding takes: a downloaded picture may claim any size.
	mostPixels = 120_000_000
)

// readPicture returns a file as an image that clients take, or nil. The file stays as it is, and its path is in the text.
func readPicture(path string) *sdk.ImageContent {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	size, format, err := image.DecodeConfig(file)
	_ = file.Close()
	if err != nil || size.Width*size.Height > mostPixels {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	if max(size.Width, size.Height) <= longestSide && len(data) <= largestBytes {
		return &sdk.ImageContent{Data: data, MIMEType: "image/" + format}
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	for side := min(max(size.Width, size.Height), longestSide); ; side /= 2 {
		var out bytes.Buffer
		if jpeg.Encode(&out, scaled(picture, side), &jpeg.Options{Quality: 85}) != nil {
			return nil
		}
		if out.Len() <= largestBytes {
			return &sdk.ImageContent{Data: out.Bytes(), MIMEType: "image/jpeg"}
		}
	}
}

// scaled returns a picture on white, with a longer side of that length.
func scaled(picture image.Image, side int) image.Image {
	size := picture.Bounds().Size()
	longer := max(size.X, size.Y)
	// The quick filter would skip whole lines of text if it shrank a picture to less than half.
	next := max(side, longer/2)
	smaller := image.NewRGBA(image.Rect(0, 0, max(size.X*next/longer, 1), max(size.Y*next/longer, 1)))
	draw.Draw(smaller, smaller.Bounds(), image.White, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(smaller, smaller.Bounds(), picture, picture.Bounds(), draw.Over, nil)
	if next > side {
		return scaled(smaller, side)
	}
	return smaller
}
