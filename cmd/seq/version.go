package main

import (
	"runtime/debug"

	"github.com/spf13/pflag"
)

const release = "0.2.0"

// newVersionCommand prints the version.
func newVersionCommand() command {
	return command{name: "version", summary: "Print the version", setup: func(*pflag.FlagSet) action {
		return func(c console, _ []string) int {
			c.printf("seq %s%s\n", release, revision())
			return exitOK
		}
	}}
}

// revision names the commit that the program was built from, if that is known.
func revision() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return " (" + setting.Value[:min(len(setting.Value), 12)] + ")"
			}
		}
	}
	return ""
}
