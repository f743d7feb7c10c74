package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/diag"
	"seq/lang/schema"
)

// Audit finds accessibility faults.
func (library) Audit() interp.Tool {
	names := schema.ListOf(schema.String)
	element := schema.Record(field("ref", schema.String, ""), field("description", schema.String, ""), field("fix", schema.String, "What would mend it."))
	violation := schema.Record(field("rule", schema.String, "Its id in axe-core."), field("impact", schema.Enum("minor", "moderate", "serious", "critical"), ""),
		field("help", schema.String, ""), field("helpUrl", schema.String, ""), field("elements", schema.ListOf(element), ""))
	return interp.Tool{Name: "audit", Doc: "Finds accessibility faults.", Actions: []interp.Action{{Action: schema.Action{
		Verbs: verb("audit", "selector"), Effect: schema.Looks, Settles: true,
		Doc: "Runs your own copy of axe-core on the page and its frames, or on a target. It fails on what it finds, unless `let` keeps its result. " +
			"Automatic rules find only some barriers, so no violation does not mean accessible.",
		Example: `audit tags: ["wcag2a"]`,
		Params: schema.Params{
			optionalTargetParam,
			may("rules", names, "Run only these rules."),
			may("tags", names, "Run only the rules with one of these tags, such as wcag2aa."),
			may("skip", names, "Rules not to run."),
			executable(holding(schema.InputFile, may("axePath", schema.String, "The axe.min.js to use; by default the one in the nearest node_modules."))),
		},
		Result: schema.Record(field("violations", schema.ListOf(violation), ""), field("undecided", names, "The rules that need a person's judgement.")),
	}, Run: audit}}}
}

type violation struct {
	Rule     string `json:"rule"`
	Impact   string `json:"impact"`
	Help     string `json:"help"`
	HelpURL  string `json:"helpUrl"`
	Elements []struct {
		Ref         string `json:"ref"`
		Description string `json:"description"`
		Fix         string `json:"fix"`
	} `json:"elements"`
}

type auditReport struct {
	Violations []violation `json:"violations"`
	Undecided  []string    `json:"undecided"`
	// Unknown is a rule or tag that axe-core lacks.
	Unknown *string `json:"unknown,omitempty"`
}

func audit(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	axe, err := readAxe(call)
	if err != nil {
		return interp.Done(err)
	}
	choice := map[string]any{"rules": call.Args.Strings("rules"), "tags": call.Args.Strings("tags"), "skip": call.Args.Strings("skip")}
	var all auditReport
	err = inspectPage(ctx, call, func(top page.Document) error {
		all = auditReport{Violations: []violation{}, Undecided: []string{}}
		subjects, err := auditSubjects(ctx, call, top)
		for _, subject := range subjects {
			var report auditReport
			if err := subject.Load(ctx, axe); err != nil {
				return err
			}
			if err := subject.Call(ctx, toolsScript, "auditElement", &report, choice); err != nil {
				return err
			}
			if report.Unknown != nil {
				return fault.New(fault.BadArgs, "axe-core has no rule or tag `%s`", *report.Unknown)
			}
			all.Violations, all.Undecided = append(all.Violations, report.Violations...), append(all.Undecided, report.Undecided...)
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
func auditSubjects(ctx context.Context, call *interp.Call, top page.Document) ([]page.Element, error) {
	if target := call.Target("selector"); target != nil {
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
		if err := document.Call(ctx, toolsScript, "rootRef", &subjects[i].Ref); err != nil {
			return nil, err
		}
	}
	return subjects, err
}

// readAxe looks for axe-core as Node would, from the sequence's folder and then from the current one.
func readAxe(call *interp.Call) (string, error) {
	if call.Args.Has("axePath") {
		// The file may be any script at all.
		if err := call.Settings().Policy.CheckScript("`audit` with `axePath`"); err != nil {
			return "", err
		}
		source, err := os.ReadFile(call.Path(call.Args.String("axePath")))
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
