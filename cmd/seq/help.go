package main

import (
	"strings"

	"github.com/spf13/pflag"
)

// newHelpCommand explains the commands.
func newHelpCommand() command {
	return command{name: "help", args: "[COMMAND]", summary: "Explain a command", setup: func(*pflag.FlagSet) action {
		return func(c console, args []string) int {
			if len(args) == 0 {
				c.printHelp()
				return exitOK
			}
			cmd, err := findCommand(args[0])
			if err != nil {
				return c.refuse(err)
			}
			c.printCommandHelp(cmd)
			return exitOK
		}
	}}
}

func (c console) printHelp() {
	c.printf("seq checks and runs browser sequences.\n\nUsage: seq COMMAND [FLAGS] [PATH…]\n\n")
	for _, cmd := range allCommands() {
		c.printf("  %-11s %s\n", cmd.name, cmd.summary)
	}
	c.printf("\n`seq help COMMAND` lists a command's flags, and `seq doc click` explains a step.\n" +
		"Called with numbers, as in `seq 1 10`, it hands over to the system's seq.\n")
}

func (c console) printCommandHelp(cmd command) {
	flags, _ := cmd.flags()
	c.printf("%s.\n\nUsage: %s\n", cmd.summary, strings.TrimSpace("seq "+cmd.name+" "+cmd.args))
	if cmd.details != "" {
		c.printf("\n%s\n", cmd.details)
	}
	if flags.HasFlags() {
		c.printf("\nFlags:\n%s", flags.FlagUsagesWrapped(110))
	}
}
