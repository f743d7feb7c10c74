package inspect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/output"
	"seq/stdlib/internal/tool"
)

func contentTool() interp.Tool {
	return interp.Tool{Name: "content", Doc: "Reports what a page says and offers.", Actions: []interp.Action{
		interp.NewAction(extractText, schema.Action{
			Name: "extractText", Effect: schema.Looks, Settles: true, Result: interp.ResultOf[extracted](),
			Doc:     "Gives the page as Markdown: its headings, all of it, or one section.",
			Example: `let terms = content.extractText mode: "section", section: "Returns"`,
		}),
		interp.NewAction(findInteractive, schema.Action{
			Name: "findInteractive", Effect: schema.Looks, Settles: true, Result: foundElementsType(controlType),
			Doc:     "Lists the links, buttons and fields of the page and its frames.",
			Example: `let controls = content.findInteractive types: ["button"]`,
		}),
		interp.NewAction(verifyLayout, schema.Action{
			Name: "verify", Effect: schema.Looks, Settles: true, Result: interp.ResultOf[layoutReport](),
			Doc: "Reports controls that are dead, covered, cut off, too small or out of reach. It fails on what it finds, " +
				"unless `let` keeps its result.",
			Example: "let layout = content.verify checks: [\"clickability\", \"links\"]\nexpect layout.issues == []",
		}),
	}}
}

type extractArgs struct {
	Mode    string `enum:"outline full section" default:"outline" doc:"How much to give."`
	Section string `doc:"Part of the heading of the section to give, which must exist."`
	Search  string `doc:"Keep only the sections that hold this text, in any case."`
	Save    bool   `doc:"Write the text to the run's output folder too."`
}

type extracted struct {
	Title    string           `json:"title"`
	URL      string           `json:"url"`
	Text     string           `json:"text"`
	Headings []sectionHeading `json:"headings" doc:"Those of the sections given."`
}

type sectionHeading struct {
	Level   int    `json:"level"`
	Heading string `json:"heading"`
}

type pageSection struct {
	sectionHeading
	Text string
}

func extractText(ctx context.Context, call *interp.Call, args extractArgs) (interp.Answer, error) {
	page, err := tool.AskPage[struct {
		Title, URL string
		Sections   []pageSection
	}](ctx, call, "pageSections")
	mode := args.Mode
	if err == nil && mode == "section" {
		page.Sections, err = sectionNamed(page.Sections, args.Section)
	}
	if err != nil {
		return interp.Done(err)
	}
	var parts []string
	headings := []sectionHeading{}
	for _, section := range page.Sections {
		if !holdsFolded(section.Text, args.Search) {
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
	if args.Save {
		var path string
		path, err = output.NewFile(call, "text", "page.md")
		if err == nil {
			_, err = output.WriteText(call, "text", path, text+"\n")
		}
	}
	return interp.Gives(extracted{page.Title, page.URL, text, headings}, err)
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
		return nil, fault.New(fault.NotFound, "no heading holds %q", name).
			WithFound(headings...).WithNext("Name one of the page's headings.")
	}
	end := start + 1
	for end < len(sections) && sections[end].Level > sections[start].Level {
		end++
	}
	return sections[start:end], nil
}

type controlKind string

func (controlKind) Type() *schema.Type {
	const kinds = "link button text email password number tel url search textarea select checkbox radio file date other"
	return schema.Enum(strings.Fields(kinds)...)
}

var controlType = elementType(
	locatorField,
	tool.Field("type", controlKind("").Type(), ""),
	tool.Field("href", schema.String.Or(schema.KindNull), ""),
)

type interactiveArgs struct {
	Types      []controlKind `doc:"The kinds to list."`
	ShowHidden bool          `doc:"List hidden ones too."`
	Search     string        `doc:"Part of the name, text or address, in any case."`
	Limit      *int          `min:"0" doc:"The most to list. Without it, all if [let] keeps the result, and else 50."`
}

func findInteractive(ctx context.Context, call *interp.Call, args interactiveArgs) (interp.Answer, error) {
	return interp.Gives(findInAllFrames(ctx, call, "findInteractive", tool.Most(call, args.Limit, 50)))
}

var layoutChecks = []string{"handlers", "viewport", "touch", "overflow", "clickability", "links", "scroll"}

type chosenChecks []string

func (chosenChecks) Type() *schema.Type { return schema.ListOf(schema.Enum(layoutChecks...)) }

func (chosenChecks) Portable() []string {
	return []string{"viewport", "touch", "overflow", "clickability", "links", "scroll"}
}

type layoutCheck string

func (layoutCheck) Type() *schema.Type { return schema.Enum(layoutChecks...) }

type verifyArgs struct {
	Checks chosenChecks `is:"chromium chromiumByDefault" doc:"The checks to make; by default all."`
}

type layoutReport struct {
	Issues []layoutIssue `json:"issues"`
}

type layoutIssue struct {
	Check   layoutCheck `json:"check"`
	Ref     string      `json:"ref"`
	Message string      `json:"message"`
}

func verifyLayout(ctx context.Context, call *interp.Call, args verifyArgs) (interp.Answer, error) {
	checks := args.Checks
	if len(checks) == 0 {
		checks = layoutChecks
	}
	var issues []layoutIssue
	err := tool.InspectPage(ctx, call, func(top page.Document) error {
		var suspects []layoutIssue
		if err := top.Call(ctx, tool.Script, "verifyPage", &suspects, checks); err != nil {
			return err
		}
		issues = []layoutIssue{}
		for _, issue := range suspects {
			if issue.Check == "handlers" {
				listens, err := page.Element{Document: top, Ref: issue.Ref}.HearsClicks(ctx)
				if err != nil {
					return err
				}
				if listens {
					continue
				}
			}
			issues = append(issues, issue)
		}
		return nil
	})
	var lines []string
	for _, issue := range issues {
		lines = append(lines, issue.Message+" ("+string(issue.Check)+")")
	}
	err = cmp.Or(err, failUnlessKept(call, lines, "Mend the page, or choose what to check with `checks:`."))
	return interp.Gives(layoutReport{issues}, err)
}
