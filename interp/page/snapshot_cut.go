package page

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// How much a snapshot's line matters when not all fit.
const (
	rankOverlay = iota
	rankInView
	rankElsewhere
)

// snapshotLine is one node of the accessibility tree, as js/inspect/snapshot.js gives it.
type snapshotLine struct {
	Depth int    `json:"depth"`
	Text  string `json:"text"`
	Rank  int    `json:"rank"`
	Ref   string `json:"ref"`
	// Frame is set when Ref names a frame element.
	Frame bool `json:"frame"`
}

// maxLineLength keeps one long text from taking a whole cut snapshot.
const maxLineLength = 500

func (l snapshotLine) String() string {
	return strings.Repeat("  ", l.Depth) + "- " + l.Text + "\n"
}

// renderSnapshot writes the lines in at most limit characters. If not all fit, overlays are written
// first, then what is in view is kept, then the rest from the top; a last line says what is missing.
func renderSnapshot(lines []snapshotLine, limit int) Snapshot {
	var whole strings.Builder
	for _, line := range lines {
		whole.WriteString(line.String())
	}
	if utf8.RuneCountInString(whole.String()) <= limit {
		return Snapshot{Text: whole.String()}
	}
	const roomForNote = 140
	shortened := shortenLines(lines)
	kept := chooseLines(shortened, limit-roomForNote)
	var overlays, rest strings.Builder
	var missing [rankElsewhere + 1]int
	for i, line := range shortened {
		switch {
		case !kept[i]:
			missing[line.Rank]++
		case line.Rank == rankOverlay:
			overlays.WriteString(line.String())
		default:
			rest.WriteString(line.String())
		}
	}
	omitted := missing[rankOverlay] + missing[rankInView] + missing[rankElsewhere]
	note := fmt.Sprintf("(Cut to fit: long texts are shortened, and %d lines are left out: %d out of view, %d in view, %d in overlays.)\n",
		omitted, missing[rankElsewhere], missing[rankInView], missing[rankOverlay])
	return Snapshot{Text: overlays.String() + rest.String() + note, Truncated: true, Omitted: omitted}
}

// shortenLines clips long texts, and lifts each overlay to the top level, since it is written apart from its ancestors.
func shortenLines(lines []snapshotLine) []snapshotLine {
	shortened := make([]snapshotLine, len(lines))
	overlayDepth := -1
	for i, line := range lines {
		if text := []rune(line.Text); line.Ref == "" && len(text) > maxLineLength {
			line.Text = string(text[:maxLineLength]) + "…"
		}
		switch {
		case line.Rank != rankOverlay:
			overlayDepth = -1
		case overlayDepth < 0 || line.Depth < overlayDepth:
			overlayDepth = line.Depth
		}
		line.Depth -= max(overlayDepth, 0)
		shortened[i] = line
	}
	return shortened
}

// chooseLines marks the lines that fit in room, by rank, each with its ancestors. Every overlay's
// first line is chosen before any overlay's content, so that a long one cannot crowd out the next.
func chooseLines(lines []snapshotLine, room int) []bool {
	parents := parentLines(lines)
	kept := make([]bool, len(lines))
	keep := func(i int) bool {
		cost := 0
		for at := i; at >= 0 && !kept[at]; at = parents[at] {
			cost += utf8.RuneCountInString(lines[at].String())
		}
		if cost > room {
			return false
		}
		room -= cost
		for at := i; at >= 0 && !kept[at]; at = parents[at] {
			kept[at] = true
		}
		return true
	}
	for _, wanted := range []func(snapshotLine) bool{
		func(l snapshotLine) bool { return l.Rank == rankOverlay && l.Depth == 0 },
		func(l snapshotLine) bool { return l.Rank == rankOverlay && l.Ref != "" },
		func(l snapshotLine) bool { return l.Rank == rankOverlay },
		func(l snapshotLine) bool { return l.Rank == rankInView },
		func(l snapshotLine) bool { return l.Rank == rankElsewhere },
	} {
		for i, line := range lines {
			if wanted(line) && !keep(i) {
				break
			}
		}
	}
	return kept
}

// parentLines gives the index of each line's parent, or -1. Overlays form trees of their own.
func parentLines(lines []snapshotLine) []int {
	parents := make([]int, len(lines))
	open := map[bool][]int{}
	for i, line := range lines {
		inOverlay := line.Rank == rankOverlay
		stack := open[inOverlay]
		for len(stack) > 0 && lines[stack[len(stack)-1]].Depth >= line.Depth {
			stack = stack[:len(stack)-1]
		}
		parents[i] = -1
		if len(stack) > 0 {
			parents[i] = stack[len(stack)-1]
		}
		open[inOverlay] = append(stack, i)
	}
	return parents
}
