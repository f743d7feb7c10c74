package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"seq/lang/diag"
)

// The exit statuses.
const (
	exitOK        = 0
	exitFailed    = 1
	exitUsage     = 2
	exitNoBrowser = 3
	exitCancelled = 130
)

// command is one word after `seq`.
type command struct {
	name string
	// args is how help shows what follows the flags, such as "[PATH…]".
	args    string
	summary string
	// details is shown by `seq help NAME`, after the summary.
	details string
	// setup declares the flags, and returns what to do once they are parsed.
	setup func(flags *pflag.FlagSet) action
}

// action carries out a command, and returns its exit status.
type action func(c console, args []string) int

// commands has one exported method for each command, in that command's file.
type commands struct{}

func allCommands() []command {
	methods := reflect.ValueOf(commands{})
	all := make([]command, methods.NumMethod())
	for i := range all {
		all[i] = methods.Method(i).Interface().(func() command)()
	}
	slices.SortFunc(all, func(a, b command) int { return cmp.Compare(a.name, b.name) })
	return all
}

func findCommand(name string) (command, error) {
	var names []string
	for _, cmd := range allCommands() {
		if cmd.name == name {
			return cmd, nil
		}
		names = append(names, cmd.name)
	}
	hint := diag.DidYouMean(name, names)
	if strings.Contains(name, ".") || strings.Contains(name, "/") {
		hint = "; to run it, say `seq run " + name + "`"
	}
	return command{}, fmt.Errorf("unknown command `%s`%s", name, cmp.Or(hint, "; `seq help` lists them"))
}

// flags returns the command's flags, and the action that reads them.
func (cmd command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	return flags, cmd.setup(flags)
}

func run(args []string, c console) int {
	switch {
	case len(args) == 0:
		c.printHelp()
		return exitOK
	case meantForCoreutils(args):
		return handOver(c, args)
	case args[0] == "--version" || args[0] == "-V":
		args = []string{"version"}
	case args[0] == "--help" || args[0] == "-h":
		args = slices.Concat([]string{"help"}, args[1:])
	}
	cmd, err := findCommand(args[0])
	if err != nil {
		return c.refuse(err)
	}
	flags, act := cmd.flags()
	switch err := flags.Parse(args[1:]); {
	case errors.Is(err, pflag.ErrHelp):
		c.printCommandHelp(cmd)
		return exitOK
	case err != nil:
		return c.refuse(fmt.Errorf("%w%s", err, cmp.Or(nearestFlag(err, flags), "; see `seq help "+cmd.name+"`")))
	}
	return act(c, flags.Args())
}

func nearestFlag(err error, flags *pflag.FlagSet) string {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return ""
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return diag.DidYouMean("--"+unknown.GetSpecifiedName(), names)
}
