package ir

import (
	"regexp"
	"slices"
	"strings"

	"seq/lang/schema"
)

// Sites are the origins that a sequence spells out, with all that it calls.
type Sites struct {
	// Named lists each one that it opens or requests.
	Named []string
	// FirstPage is that of its first page, unless a relative or computed address comes before that.
	FirstPage string
	// Own is the site that it is written for, if its text tells: that of `start`, else the only one that it names.
	// A site that is named beside an earlier relative address is another one, such as a mail catcher.
	Own string
}

// SitesOf finds a sequence's sites.
func SitesOf(resolver Resolver, root *Sequence) Sites {
	var sites Sites
	for _, sequence := range Reachable(resolver, root) {
		addresses := sequence.declaredAddresses()
		for step := range AllSteps(sequence.Steps, sequence.Teardown) {
			addresses = append(addresses, addressesOf(step)...)
		}
		for _, address := range addresses {
			origin := strings.ToLower(WrittenOrigin(address))
			if origin != "" && !slices.Contains(sites.Named, origin) {
				sites.Named = append(sites.Named, origin)
			}
		}
	}
	anyRelative := false
	note := func(address Expr, isPage bool) {
		origin := WrittenOrigin(address)
		anyRelative = anyRelative || origin == ""
		if isPage && sites.FirstPage == "" && !anyRelative {
			sites.FirstPage = origin
		}
	}
	for _, address := range root.declaredAddresses() {
		note(address, true)
	}
	for _, step := range StepsInOrder(resolver, root) {
		for _, address := range addressesOf(step) {
			note(address, step.(*Call).Verb.Action.Effect == schema.Navigates)
		}
	}
	sites.Own = WrittenOrigin(root.Start)
	if sites.Own == "" && len(sites.Named) == 1 && (sites.FirstPage != "" || !anyRelative) {
		sites.Own = sites.Named[0]
	}
	return sites
}

func (s *Sequence) declaredAddresses() []Expr {
	addresses := []Expr{s.Start}
	for _, browser := range s.Browsers {
		addresses = append(addresses, browser.Args.Get("url"))
	}
	return present(addresses...)
}

func addressesOf(step Step) (addresses []Expr) {
	if call, ok := step.(*Call); ok && call.Verb != nil {
		for _, param := range call.Verb.Action.Params {
			if param.Use == schema.URL {
				addresses = append(addresses, call.Args.Get(param.Name))
			}
		}
	}
	return present(addresses...)
}

var originPattern = regexp.MustCompile(`(?i)^https?://[^/?#\s]+`)

// WrittenOrigin returns the origin that an expression spells out in full at its start, or "".
func WrittenOrigin(e Expr) string {
	switch e := e.(type) {
	case *Binary:
		if origin := WrittenOrigin(e.Left); e.Op.Text == "+" && !isWhole(e.Left, origin) {
			return origin
		}
	case *Template:
		if len(e.Parts) > 0 {
			// A hole right after the origin may be the rest of its host, or its port.
			if origin := originPattern.FindString(e.Parts[0].Text); origin != e.Parts[0].Text {
				return origin
			}
		}
	case *Literal:
		text, _ := Text(e)
		return originPattern.FindString(text)
	}
	return ""
}

func isWhole(e Expr, origin string) bool {
	text, _ := Text(e)
	return text == origin
}
