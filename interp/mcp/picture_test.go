package mcp

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

func TestPicturesFitWhatClientsTake(t *testing.T) {
	for size, want := range map[image.Point]image.Point{{40, 8000}: {40, 8000}, {40, 20000}: {16, 8000}, {9000, 1}: {8000, 1}} {
		var file bytes.Buffer
		path := filepath.Join(t.TempDir(), "page.png")
		err := png.Encode(&file, image.NewGray(image.Rectangle{Max: size}))
		if err := cmp.Or(err, os.WriteFile(path, file.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
		picture := readPicture(path)
		got, format, err := image.DecodeConfig(bytes.NewReader(picture.Data))
		if err != nil || image.Pt(got.Width, got.Height) != want || picture.MIMEType != "image/"+format {
			t.Errorf("%v became %dx%d as %s: %v", size, got.Width, got.Height, picture.MIMEType, err)
		}
	}
}
