package inspect

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func auditTool() interp.Tool {
	return interp.Tool{Name: "audit", Doc: "Finds accessibility faults.", Actions: []interp.Action{
		interp.NewAction(audit, schema.Action{
			Verbs: tool.Verb("audit", "selector"), Effect: schema.Looks, Settles: true, Result: interp.ResultOf[auditReport](),
			Doc: "Runs your own copy of axe-core on the page and its frames, or on a target. It fails on what it finds, " +
				"unless `let` keeps its result. Automatic rules find only some barriers, so no violation does not mean accessible.",
			Example: `audit tags: ["wcag2a"]`,
		}),
	}}
}

type auditArgs struct {
	scopeArgs
	Rules   []string `doc:"Run only these rules."`
	Tags    []string `doc:"Run only the rules with one of these tags, such as wcag2aa."`
	Skip    []string `doc:"Rules not to run."`
	AxePath *string  `is:"file executable" doc:"The axe.min.js to use; by default the one in the nearest node_modules."`
}

type violation struct {
	Rule     string `json:"rule" doc:"Its id in axe-core."`
	Impact   string `json:"impact" enum:"minor moderate serious critical"`
	Help     string `json:"help"`
	HelpURL  string `json:"helpUrl"`
	Elements []struct {
		Ref         string `json:"ref"`
		Description string `json:"description"`
		Fix         string `json:"fix" doc:"What would mend it."`
	} `json:"elements"`
}

type auditReport struct {
	Violations []violation `json:"violations"`
	Undecided  []string    `json:"undecided" doc:"The rules that need a person's judgement."`
}

func audit(ctx context.Context, call *interp.Call, args auditArgs) (interp.Answer, error) {
	axe, err := readAxe(call, args)
	if err != nil {
		return interp.Done(err)
	}
	choice := map[string][]string{"rules": args.Rules, "tags": args.Tags, "skip": args.Skip}
	for name, list := range choice {
		if len(list) == 0 {
			choice[name] = nil // An empty list chooses nothing in particular.
		}
	}
	var all auditReport
	err = tool.InspectPage(ctx, call, func(top page.Document) error {
		all = auditReport{Violations: []violation{}, Undecided: []string{}}
		subjects, err := auditSubjects(ctx, top, args.Selector)
		for _, subject := range subjects {
			var report struct {
				auditReport
				// Unknown is a rule or tag that axe-core lacks.
				Unknown *string
			}
			if err := subject.Load(ctx, axe); err != nil {
				return err
			}
			if err := subject.Call(ctx, tool.Script, "auditElement", &report, choice); err != nil {
				return err
			}
			if report.Unknown != nil {
				return fault.New(fault.BadArgs, "axe-core has no rule or tag `%s`", *report.Unknown)
			}
			all.Violations = append(all.Violations, report.Violations...)
			all.Undecided = append(all.Undecided, report.Undecided...)
		}
		return err
	})
	var lines []string
	for _, found := range all.Violations {
		for _, element := range found.Elements {
			lines = append(lines, fmt.Sprintf("%s: %s (%s, %s)", element.Description, found.Help, found.Rule, found.Impact))
		}
	}
	return interp.Gives(all, cmp.Or(err, failUnlessKept(call, lines, "Mend the page, or name the rules to pass over with `skip:`.")))
}

// failUnlessKept fails a step on its findings when the sequence does not look at them itself.
func failUnlessKept(call *interp.Call, findings []string, next string) error {
	const shown = 20
	if len(findings) == 0 || call.ResultKept() {
		return nil
	}
	listed := strings.Join(findings[:min(len(findings), shown)], "\n")
	failure := fault.New(fault.AssertFailed, "`%s` found %s:\n%s", call.Action.FullName(), diag.Count(len(findings), "fault"), listed).
		WithNext("%s To judge the findings yourself, keep them with `let`.", next)
	return call.Guard(interp.Fails, failure)
}

// auditSubjects returns the step's target, or else the root of each document.
func auditSubjects(ctx context.Context, top page.Document, target locator.Locator) ([]page.Element, error) {
	if target != nil {
		element, err := top.Find(ctx, target)
		if err != nil {
			return nil, err
		}
		return []page.Element{element}, nil
	}
	documents, err := top.WithFrames(ctx)
	subjects := make([]page.Element, len(documents))
	for i, document := range documents {
		subjects[i].Document = document
		if err := document.Call(ctx, tool.Script, "rootRef", &subjects[i].Ref); err != nil {
			return nil, err
		}
	}
	return subjects, err
}

// readAxe looks for axe-core as Node would, from the sequence's folder and then from the current one.
func readAxe(call *interp.Call, args auditArgs) (string, error) {
	if args.AxePath != nil {
		// The file may be any script at all.
		if err := call.Settings().Policy.CheckScript("`audit` with `axePath`"); err != nil {
			return "", err
		}
		source, err := os.ReadFile(call.Path(*args.AxePath))
		if err != nil {
			return "", fault.New(fault.BadArgs, "axe-core cannot be read: %w", err)
		}
		return string(source), nil
	}
	current, _ := os.Getwd()
	for _, folder := range []string{call.Path("."), current} {
		for previous := ""; folder != previous; previous, folder = folder, filepath.Dir(folder) {
			if source, err := os.ReadFile(filepath.Join(folder, "node_modules", "axe-core", "axe.min.js")); err == nil {
				return string(source), nil
			}
		}
	}
	return "", fault.New(fault.ToolFailed, "axe-core is not installed in or above %s", call.Path(".")).
		WithNext("Run `npm install --save-dev axe-core` there, or give `axePath`.")
}
