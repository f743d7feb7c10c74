package stdlib

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/schema"
)

var layoutChecks = []string{"handlers", "viewport", "touch", "overflow", "clickability", "links", "scroll"}

// Content reports what a page says and offers.
func (library) Content() interp.Tool {
	controlTypes := schema.Enum(strings.Fields("link button text email password number tel url search textarea select checkbox radio file date other")...)
	heading := schema.Record(field("level", schema.Number, ""), field("heading", schema.String, ""))
	issue := schema.Record(field("check", schema.Enum(layoutChecks...), ""), field("ref", schema.String, ""), field("message", schema.String, ""))
	return interp.Tool{Name: "content", Doc: "Reports what a page says and offers.", Actions: []interp.Action{
		{Action: schema.Action{
			Name: "extractText", Effect: schema.Looks, Settles: true,
			Doc: "Gives the page as Markdown: its headings, all of it, or one section.", Example: `let terms = content.extractText mode: "section", section: "Returns"`,
			Params: schema.Params{
				preset("mode", schema.Enum("outline", "full", "section"), "outline", "How much to give."),
				may("section", schema.String, "Part of the heading of the section to give, which must exist."),
				may("search", schema.String, "Keep only the sections that hold this text, in any case."),
				may("save", schema.Boolean, "Write the text to the run's output folder too."),
			},
			Result: schema.Record(field("title", schema.String, ""), field("url", schema.String, ""),
				field("text", schema.String, ""), field("headings", schema.ListOf(heading), "Those of the sections given.")),
		}, Run: extractText},
		{Action: schema.Action{
			Name: "findInteractive", Effect: schema.Looks, Settles: true,
			Doc: "Lists the links, buttons and fields of the page and its frames.", Example: `let controls = content.findInteractive types: ["button"]`,
			Params: schema.Params{
				may("types", schema.ListOf(controlTypes), "The kinds to list."),
				may("showHidden", schema.Boolean, "List hidden ones too."),
				may("search", schema.String, "Part of the name, text or address, in any case."),
				preset("limit", schema.Number, 50.0, "The most to list."),
			},
			Result: foundElementsType(elementType(locatorField, field("type", controlTypes, ""), field("href", schema.String.Or(schema.KindNull), ""))),
		}, Run: findInteractive},
		{Action: schema.Action{
			Name: "verify", Effect: schema.Looks, Settles: true,
			Doc:     "Reports controls that are dead, covered, cut off, too small or out of reach. It fails on what it finds, unless `let` keeps its result.",
			Example: "let layout = content.verify checks: [\"clickability\", \"links\"]\nexpect layout.issues == []",
			Params:  schema.Params{may("checks", schema.ListOf(schema.Enum(layoutChecks...)), "The checks to make; by default all.")},
			Result:  schema.Record(field("issues", schema.ListOf(issue), "")),
		}, Run: verifyLayout},
		parseAction(),
	}}
}

type sectionHeading struct {
	Level   int    `json:"level"`
	Heading string `json:"heading"`
}

type pageSection struct {
	sectionHeading
	Text string
}

func extractText(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	page, err := askPage[struct {
		Title, URL string
		Sections   []pageSection
	}](ctx, call, "pageSections")
	mode := call.Args.String("mode")
	if err == nil && mode == "section" {
		page.Sections, err = sectionNamed(page.Sections, call.Args.String("section"))
	}
	if err != nil {
		return interp.Done(err)
	}
	var parts []string
	headings := []sectionHeading{}
	for _, section := range page.Sections {
		if !holdsFolded(section.Text, call.Args.String("search")) {
			continue
		}
		if section.Level > 0 {
			headings = append(headings, section.sectionHeading)
		}
		if mode != "outline" {
			parts = append(parts, section.Text)
		} else if section.Level > 0 {
			parts = append(parts, strings.Repeat("#", section.Level)+" "+section.Heading+"\n")
		}
	}
	text := strings.TrimSpace(strings.Join(parts, ""))
	if call.Args.Bool("save") {
		var path string
		if path, err = newOutputFile(call, "text", "page.md"); err == nil {
			err = saveText(call, "text", path, text+"\n")
		}
	}
	return interp.Gives(map[string]any{"title": page.Title, "url": page.URL, "text": text, "headings": headings}, err)
}

func holdsFolded(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// sectionNamed returns the section with that heading, or else with one that holds it, and its subsections.
func sectionNamed(sections []pageSection, name string) ([]pageSection, error) {
	if name == "" {
		return nil, fault.New(fault.BadArgs, "mode `section` needs `section`, the heading to look for")
	}
	start := slices.IndexFunc(sections, func(s pageSection) bool { return strings.EqualFold(s.Heading, name) })
	if start < 0 {
		start = slices.IndexFunc(sections, func(s pageSection) bool { return holdsFolded(s.Heading, name) })
	}
	if start < 0 {
		var headings []string
		for _, section := range sections[1:min(len(sections), 21)] {
			headings = append(headings, section.Heading)
		}
		return nil, fault.New(fault.NotFound, "no heading holds %q", name).WithFound(headings...).WithNext("Name one of the page's headings.")
	}
	end := start + 1
	for end < len(sections) && sections[end].Level > sections[start].Level {
		end++
	}
	return sections[start:end], nil
}

func findInteractive(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	limit, err := atLeast(call, "limit", 0)
	if err != nil {
		return interp.Done(err)
	}
	return interp.Gives(findInAllFrames(ctx, call, "findInteractive", limit))
}

type layoutIssue struct {
	Check   string `json:"check"`
	Ref     string `json:"ref"`
	Message string `json:"message"`
}

func verifyLayout(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	checks := call.Args.Strings("checks")
	if len(checks) == 0 {
		checks = layoutChecks
	}
	var issues []layoutIssue
	err := inspectPage(ctx, call, func(top page.Document) error {
		var suspects []layoutIssue
		if err := top.Call(ctx, toolsScript, "verifyPage", &suspects, checks); err != nil {
			return err
		}
		issues = []layoutIssue{}
		for _, issue := range suspects {
			if issue.Check == "handlers" {
				heard, err := page.Element{Document: top, Ref: issue.Ref}.HearsClicks(ctx)
				if err != nil {
					return err
				}
				if heard {
					continue
				}
			}
			issues = append(issues, issue)
		}
		return nil
	})
	var lines []string
	for _, issue := range issues {
		lines = append(lines, issue.Message+" ("+issue.Check+")")
	}
	err = cmp.Or(err, failUnlessKept(call, lines, "Mend the page, or choose what to check with `checks:`."))
	return interp.Gives(map[string]any{"issues": issues}, err)
}

func refTarget(ref string) locator.Locator {
	return locator.Locator{{Kind: locator.Ref, Selector: ref}}
}
