package main

import (
	"encoding/json"
	"strings"

	"github.com/spf13/pflag"

	"seq/interp/pool"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/workspace"
	"seq/stdlib"
)

// newStatusCommand shows the running browsers and who drives what.
func newStatusCommand() command {
	const summary = "Show running browsers, their tabs, who drives each, and the policy"
	return command{name: "status", summary: summary, setup: func(flags *pflag.FlagSet) action {
		var browsers browserFlags
		var rules policyFlags
		browsers.declareConnect(flags)
		rules.declare(flags)
		asJSON := flags.Bool("json", false, "print one JSON document")
		return func(c console, _ []string) int {
			options, err := browsers.parse()
			if err != nil {
				return c.refuse(err)
			}
			inForce, err := rules.parse()
			if err == nil {
				inForce, err = suite.PolicyOf(workspace.NewLoader(stdlib.Schemas()).Open(workspace.ConfigName).Workspace, inForce)
			}
			if err != nil {
				return c.refuse(err)
			}
			ctx, finished := interruptible(c)
			defer finished()
			found := pool.Status(ctx, options)
			if !*asJSON {
				printStatus(c, found)
				c.printf("policy: %v\n", inForce)
			} else if err := json.NewEncoder(c.out).Encode(map[string]any{"browsers": found, "policy": inForce}); err != nil {
				return c.fail(exitFailed, err)
			}
			if options.Connect != "" && (len(found) == 0 || found[0].Problem != "") {
				return exitNoBrowser
			}
			return exitOK
		}
	}}
}

func printStatus(c console, found []pool.BrowserStatus) {
	if len(found) == 0 {
		c.printf("link: NONE; no running browser has remote debugging on, so a run launches its own\n")
	}
	for _, status := range found {
		c.printf("browser: %s\n", diag.Printable(strings.TrimSpace(status.Version+"  "+status.String())))
		c.printf("link: %s\n", diag.Printable(strings.TrimSpace(status.Link+" "+status.Problem)))
		for _, tab := range status.Tabs {
			line := tab.URL + `  "` + tab.Title + `"`
			if tab.Private {
				line += "  (private)"
			}
			if tab.Driver != "" {
				line += "  driven by " + tab.Driver
			}
			c.printf("  %s\n", diag.Printable(line))
		}
	}
}
