package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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
	// refused, if set, tidies up after the command has refused to start, for whatever reason. It gets the arguments unparsed.
	refused func(args []string) error
}

// action carries out a command, and returns its exit status.
type action func(c console, args []string) int

// allCommands is in the order of their names.
func allCommands() []command {
	return []command{
		newCheckCommand(),
		newCompletionCommand(),
		newDAPCommand(),
		newDebugCommand(),
		newDocCommand(),
		newDoctorCommand(),
		newExportCommand(),
		newFmtCommand(),
		newHelpCommand(),
		newImportCommand(),
		newInitCommand(),
		newListCommand(),
		newLSPCommand(),
		newMCPCommand(),
		newPickCommand(),
		newProveCommand(),
		newRecordCommand(),
		newReportCommand(),
		newRunCommand(),
		newSchemaCommand(),
		newStatusCommand(),
		newVersionCommand(),
	}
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
	status := cmd.run(c, args[1:])
	if status == exitUsage && cmd.refused != nil {
		if err := cmd.refused(args[1:]); err != nil {
			return c.refuse(err)
		}
	}
	return status
}

func (cmd command) run(c console, args []string) int {
	flags, act := cmd.flags()
	switch err := flags.Parse(args); {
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
	return diag.DidYouMean("--"+unknown.GetSpecifiedName(), flagNames(flags))
}

func flagNames(flags *pflag.FlagSet) (names []string) {
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return names
}

// parseLeniently sets the flags that it can, and returns the other arguments.
// It takes a misspelt flag for the one that was meant, and passes over the unknown and the malformed ones.
func parseLeniently(args []string, declare func(*pflag.FlagSet)) []string {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	declare(flags)
	names := flagNames(flags)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if slices.Contains(names, "--"+name) {
			return pflag.NormalizedName(name)
		}
		return pflag.NormalizedName(cmp.Or(strings.TrimPrefix(diag.Nearest("--"+name, names), "--"), name))
	})
	// The mistakes have been reported already.
	_ = flags.ParseAll(args, func(flag *pflag.Flag, text string) error {
		_ = flags.Set(flag.Name, text)
		return nil
	})
	return flags.Args()
}
