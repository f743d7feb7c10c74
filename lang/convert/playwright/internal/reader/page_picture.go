package reader

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"seq/lang/fileio"
	"seq/lang/ir"
)

// comparisons maps the options of toHaveScreenshot to the parameters of expectScreenshot.
var comparisons = map[string]string{"fullPage": "fullPage", "mask": "mask", "maxDiffPixelRatio": "tolerance", "threshold": "threshold"}

// playwrightThreshold is how far Playwright lets a pixel's colour be off by default.
const playwrightThreshold = 0.2

// screenshot reads toHaveScreenshot.
func (r *pageReader) screenshot(e expectation, args []value) {
	if _, unnamed := arg(args, 0).(*object); unnamed {
		args = []value{undefined{}, args[0]}
	}
	options := r.options(arg(args, 1))
	only(options, "fullPage", "mask", "maxDiffPixelRatio", "threshold", "timeout", "animations", "caret", "scale")
	if e.not {
		cannot("seq cannot expect a picture to differ")
	}
	step := r.step("expectScreenshot", "baseline", r.baseline(arg(args, 0)), "timeout", r.timeout(options))
	p, isPage := e.subject.(*page)
	if !isPage {
		p = r.fact(e.subject).page
		setArg(step, "target", r.data(e.subject))
	}
	for _, key := range options.keys {
		if given := r.option(options, key); given != nil && comparisons[key] != "" {
			setArg(step, comparisons[key], given)
		}
	}
	if step.Args.Get("threshold") == nil {
		setArg(step, "threshold", number(playwrightThreshold))
	}
	r.emitOn(p, step)
}

// baseline gives the path of the picture that Playwright keeps under a name, or else of one beside the sequence.
func (r *pageReader) baseline(name value) ir.Expr {
	var stem string
	if isUndefined(name) {
		change(r, &r.test.pictures, r.test.pictures+1)
		stem = r.test.title + "-" + strconv.Itoa(r.test.pictures)
	} else {
		stem = strings.TrimSuffix(r.knownText(name, "the name of the picture"), ".png")
	}
	stem = regexp.MustCompile(`[^\p{L}\p{N}_]+`).ReplaceAllString(stem, "-")
	folder := fileio.Absolute(r.test.spec.script.Source.Path) + "-snapshots"
	for _, ending := range []string{"-chromium-linux.png", "-linux.png", "-chromium-*.png", "-*.png"} {
		if kept, _ := filepath.Glob(filepath.Join(folder, stem+ending)); len(kept) > 0 {
			return r.library.inputFile(text(kept[0]))
		}
	}
	return text(stem + ".png")
}
