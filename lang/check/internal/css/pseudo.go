package css

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"seq/lang/diag"
)

const pseudoClasses = `active active-view-transition any-link autofill checked corner-present current decrement default defined
	disabled double-button empty enabled end first-child first-of-type focus focus-visible focus-within fullscreen future
	granted has-slotted horizontal host hover in-range increment indeterminate interest-source interest-target invalid last-child last-of-type
	link modal no-button only-child only-of-type open optional out-of-range past picture-in-picture placeholder-shown
	popover-open read-only read-write required root scope single-button start target target-after target-before target-current
	unbounded user-invalid user-valid valid vertical visited window-inactive xr-overlay
	playing paused seeking buffering stalled muted volume-locked`

const pseudoElements = `after backdrop before checkmark column cue details-content file-selector-button first-letter first-line
	grammar-error highlight interest-hint marker part permission-icon picker picker-icon placeholder scroll-button scroll-marker
	scroll-marker-group search-text selection slotted spelling-error target-text view-transition view-transition-group
	view-transition-group-children view-transition-image-pair view-transition-new view-transition-old`

// oldPseudoElements may also be written with one colon.
const oldPseudoElements = "after before first-letter first-line"

const functionalClasses = `not has is where nth-child nth-last-child nth-of-type nth-last-of-type lang dir state host host-context
	active-view-transition-type has-text text text-is`

// locatorClasses take an argument, and exist only inside css().
const locatorClasses = "nth-match text-matches right-of left-of above below near"

var anPlusB = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:odd|even|[-+]?\d*n(?:\s*[-+]\s*\d+)?|[-+]?\d+)`)
})

func among(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

// pseudo reads a pseudo-class or a pseudo-element, and reports whether it is the second.
func (p *parser) pseudo() (isElement bool) {
	start := p.at
	p.at++
	p.comments()
	isElement = p.take(":")
	p.comments()
	if !p.atName() {
		p.fail(start, "a name must follow `:`").Advice = "If the colon is part of an id or a class, put a backslash before it."
		return false
	}
	name := p.name()
	open := p.at
	functional := p.take("(")
	isElement = isElement || among(oldPseudoElements, name) && !functional
	switch {
	case isElement && p.depth > 1:
		p.fail(start, "a pseudo-element cannot stand there")
	case isElement && !among(pseudoElements, name) && !isVendors(name):
		p.fail(start, diag.Quote("::"+name)+" is not a pseudo-element").Advice = "A pseudo-class takes one colon."
	case isElement || isVendors(name):
		if functional {
			p.skipToClose()
		}
	case functional:
		p.arguments(start, name)
	case among(pseudoClasses, name) || p.inLocator && name == "visible":
	default:
		p.unknownPseudo(start, name, false)
	}
	if functional {
		p.close(open, ")")
	}
	return isElement
}

func isVendors(name string) bool {
	return strings.HasPrefix(name, "-webkit-") || strings.HasPrefix(name, "-internal-")
}

func (p *parser) arguments(start int, name string) {
	switch name {
	case "is", "where":
		// These forgive a selector that they do not understand.
		p.skipToClose()
	case "not":
		p.list(p.inLocator)
	case "has":
		p.has(start)
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		p.nth(strings.HasSuffix(name, "child"))
	case "has-text", "text", "text-is":
		p.textTest(start, name)
	case "host", "host-context":
		p.list(false)
	case "lang", "dir", "state", "active-view-transition-type":
		p.word(name)
		for p.take(",") {
			p.word(name)
		}
	default:
		if !p.inLocator || !among(locatorClasses, name) {
			p.unknownPseudo(start, name, true)
		}
		p.skipToClose()
	}
}

func (p *parser) word(pseudo string) {
	p.space()
	switch {
	case p.atName():
		p.name()
	case p.atString() && pseudo == "lang":
		p.quoted()
	default:
		p.fail(p.at, "`:"+pseudo+"()` takes a name")
	}
	p.space()
}

func (p *parser) has(start int) {
	if p.inHas && !p.inLocator {
		p.fail(start, "`:has()` cannot stand inside another")
	}
	outer := p.inHas
	p.inHas = true
	p.list(true)
	p.inHas = outer
}

func (p *parser) nth(allowsOf bool) {
	p.space()
	formula := anPlusB().FindString(p.text[p.at:])
	if formula == "" {
		p.fail(p.at, "a number, `odd`, `even` or a formula such as 2n+1 is due")
	}
	p.at += len(formula)
	if spaced := p.space(); spaced && allowsOf && p.atName() {
		if word := p.at; p.name() != "of" {
			p.fail(word, "`of` or `)` is due")
		}
		p.list(false)
	}
}

func (p *parser) textTest(start int, name string) {
	p.space()
	if !p.atString() {
		p.fail(start, "`:"+name+"()` takes a text in quotes")
		return
	}
	p.quoted()
	// The browser never sees this part, so nothing closes it.
	p.space()
	if p.done() {
		p.fail(start, "`:"+name+"(` is not closed")
	}
	p.textTests++
	if p.textTests > 1 && !p.inLocator {
		p.fail(start, "it may hold only one test of text").Advice = "Inside css(\"…\") it may hold several."
	}
}

func (p *parser) unknownPseudo(start int, name string, functional bool) {
	written := diag.Quote(":" + name)
	switch {
	case !functional && among(functionalClasses, name):
		p.fail(start, written+" needs an argument in brackets")
	case functional && among(pseudoClasses, name):
		p.fail(start, written+" takes no argument")
	case foreignPseudos[name] != "":
		p.fail(start, written+" is not CSS").Advice = foreignPseudos[name]
	case among(locatorClasses, name) && !functional:
		p.fail(start, written+" needs an argument in brackets")
	case among(locatorClasses, name):
		p.fail(start, written+" is not CSS").Advice = "It works inside css(\"…\")."
	default:
		near := diag.DidYouMean(name, strings.Fields(pseudoClasses+" "+functionalClasses))
		if problem := p.fail(start, written+" is not a pseudo-class"+near); near == "" {
			problem.Advice = "If the colon is part of an id or a class, put a backslash before it."
		}
	}
}

// foreignPseudos are those of jQuery and Playwright.
var foreignPseudos = map[string]string{
	"contains":     "Write :has-text('…').",
	"visible":      "Write css(\"…\").visible().",
	"hidden":       "Ask with `is hidden`.",
	"first":        "Write css(\"…\").first(), or :first-child.",
	"last":         "Write css(\"…\").last(), or :last-child.",
	"eq":           "Write css(\"…\").nth(…).",
	"selected":     "Write :checked.",
	"nth-match":    "Write css(\"…\").nth(…).",
	"text-matches": "Write css(\"…\").having(/…/).",
}
