package page_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"testing"

	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/page/pagetest"
)

func TestPicturesDoNotTellOneSecretFromAnother(t *testing.T) {
	t.Parallel()
	site := pagetest.NewSite(t, "../../testdata/site/tools")
	pictures := func(key string) (bare, covered []byte) {
		ctx, tab := pagetest.Deadline(t), pagetest.Open(t, site.URL+"/secret.html#"+key)
		take := func(secrets ...string) []byte {
			picture, err := tab.Screen.Capture(ctx, page.Shot{Secrets: secrets, Still: true})
			succeed(t, err)
			return picture
		}
		bare, covered = take(), take(key)
		if !lookAlike(t, take(), bare) {
			t.Error("the cover stays on the page")
		}
		return bare, covered
	}
	bareA, coveredA := pictures("ab(de.gh")
	bareB, coveredB := pictures("XYZW1234")
	if lookAlike(t, bareA, bareB) || !lookAlike(t, coveredA, coveredB) {
		t.Errorf("alike when bare: %t; alike when covered: %t", lookAlike(t, bareA, bareB), lookAlike(t, coveredA, coveredB))
	}
}

// lookAlike allows for rounding: a smoothed edge that is painted again can come out a level lighter or darker.
func lookAlike(t *testing.T, a, b []byte) bool {
	t.Helper()
	channels := func(data []byte) []uint8 {
		picture, err := png.Decode(bytes.NewReader(data))
		succeed(t, err)
		plain := image.NewRGBA(picture.Bounds())
		draw.Draw(plain, plain.Rect, picture, image.Point{}, draw.Src)
		return plain.Pix
	}
	return slices.EqualFunc(channels(a), channels(b), func(x, y uint8) bool { return max(x, y)-min(x, y) <= 2 })
}

func TestPicturesShowTheRightPart(t *testing.T) {
	t.Parallel()
	site := pagetest.NewSite(t)
	site.Page("/inner", `<p style="margin-top: 500px; width: 50px; height: 30px; background: blue">`)
	tab := pagetest.Open(t, site.Page("/", `<body style="margin: 0"><div style="height: 1500px; background: lime"></div>
		<iframe src="OTHER_SITE/inner" style="border: 7px solid; padding: 3px; margin-left: 90px"></iframe>`))
	blue, lime := color.RGBA{0, 0, 255, 255}, color.RGBA{0, 255, 0, 255}
	grey, red := color.RGBA{128, 128, 128, 255}, color.RGBA{0xe4, 0, 0x2b, 255}
	inner := inFrame("iframe", css("p"))
	for name, c := range map[string]struct {
		shot        page.Shot
		first, last color.RGBA
	}{
		"in a frame":           {page.Shot{Element: inner}, blue, blue},
		"taller than the view": {page.Shot{Element: css("div")}, lime, lime},
		"masked":               {page.Shot{Element: inner, Masks: []locator.Locator{inner}}, grey, grey},
		"marked":               {page.Shot{Clip: &page.Area{X: 500, Y: 1499, Width: 1, Height: 5}, Mark: css("div")}, lime, red},
	} {
		data, err := tab.Screen.Capture(pagetest.Deadline(t), c.shot)
		succeed(t, err)
		picture, err := png.Decode(bytes.NewReader(data))
		succeed(t, err)
		end := picture.Bounds().Max
		if first, last := picture.At(0, 0), picture.At(end.X-1, end.Y-1); !alike(first, c.first) || !alike(last, c.last) {
			t.Errorf("%s: the corners are %v and %v", name, first, last)
		}
	}
}

func alike(got color.Color, want color.RGBA) bool {
	c := color.RGBAModel.Convert(got).(color.RGBA)
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 2 }
	return near(c.R, want.R) && near(c.G, want.G) && near(c.B, want.B)
}

func TestPicturesCoverASecretThatIsSpacedOutOrCutShort(t *testing.T) {
	t.Parallel()
	site := pagetest.NewSite(t)
	picture := func(path, number string) []byte {
		spaced := number[:4] + " " + number[4:8] + " " + number[8:]
		html := `<body style="font: 16px monospace"><p>Card ` + spaced + `<p>From ` + spaced[:11] + `<p><input value="` + spaced[:7] + `">`
		shot := page.Shot{Secrets: []string{number}, Still: true}
		data, err := pagetest.Open(t, site.Page(path, html)).Screen.Capture(pagetest.Deadline(t), shot)
		succeed(t, err)
		return data
	}
	if !lookAlike(t, picture("/a", "424242429876"), picture("/b", "511105100031")) {
		t.Error("the pictures tell the two numbers apart")
	}
}
