package control

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/subprocess"
	"seq/interp/value"
	"seq/lang/schema"
	"seq/stdlib/internal/tool"
)

func execTool() interp.Tool {
	return interp.Tool{Name: "exec", Doc: "Runs a program.", Actions: []interp.Action{
		interp.NewAction(execProgram, schema.Action{
			Verbs: tool.Verb("exec", "command"), Settles: true,
			Doc:     "Runs a program without a shell, and waits for it. A status other than 0 fails.",
			Example: `let installed = exec ["node", "--version"]`,
			Result: schema.Record(
				tool.Field("status", schema.Number, ""),
				tool.Field("stdout", schema.String, ""),
				tool.Field("stderr", schema.String, ""),
			),
		}),
	}}
}

type execArgs struct {
	Command []word          `is:"required" doc:"The program, and then its arguments."`
	Stdin   string          `doc:"What it reads."`
	Env     map[string]word `doc:"Variables to add to its environment."`
	Cwd     string          `doc:"Its working folder; by default that of the step's file."`
	Status  tool.Status     `doc:"The status that it must end with: a number, a list or \"any\"."`
}

// word is a text or a number.
type word string

func (word) Type() *schema.Type { return schema.String.Or(schema.KindNumber) }

func execProgram(ctx context.Context, call *interp.Call, args execArgs) (interp.Answer, error) {
	if err := call.Settings().Policy.CheckExec("exec"); err != nil {
		return interp.Done(err)
	}
	command, err := commandOf(call, args)
	if err != nil {
		return interp.Done(err)
	}
	outcome, err := subprocess.Run(ctx, command)
	if outcome.Stop != nil {
		call.AtEnd(func(context.Context) { outcome.Stop() })
	}
	meant := args.Status.Value
	if meant == nil {
		meant = 0.0
	}
	var failure *fault.Error
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		failure = fault.New(fault.StepTimeout, "`%s` did not end in time, and was stopped", command.Args[0]).
			WithNext("If it is only slow, raise `timeout:` on the step.")
		failure.MayHaveActed = true
	case err != nil:
		return interp.Done(err)
	case outcome.Status < 0:
		failure = fault.New(fault.ExecFailed, "`%s` ended with %s", command.Args[0], outcome.Ending)
	case !allowsStatus(meant, outcome.Status):
		failure = fault.New(fault.ExecFailed, "`%s` ended with status %d, not %s", command.Args[0], outcome.Status, value.Show(meant)).
			WithNext("If that is meant, write `status: %d`.", outcome.Status)
	default:
		result := value.NewObject().Set("status", float64(outcome.Status))
		setOutput(result, "stdout", outcome.Stdout)
		setOutput(result, "stderr", outcome.Stderr)
		return interp.Gives(result, nil)
	}
	failure.Found = append(subprocess.LastLines(call.Mask(outcome.Stdout)), subprocess.LastLines(call.Mask(outcome.Stderr))...)
	return interp.Done(failure)
}

func commandOf(call *interp.Call, args execArgs) (subprocess.Command, error) {
	command := subprocess.Command{Folder: call.Path(args.Cwd), Stdin: args.Stdin}
	for _, arg := range args.Command {
		command.Args = append(command.Args, string(arg))
	}
	if len(command.Args) == 0 || command.Args[0] == "" {
		return command, fault.New(fault.BadArgs, "`exec` needs a program as the first item of its list")
	}
	if info, err := os.Stat(command.Folder); err != nil || !info.IsDir() {
		return command, fault.New(fault.BadArgs, "`cwd` is %s, which is not a folder", command.Folder)
	}
	for _, name := range slices.Sorted(maps.Keys(args.Env)) {
		if name == "" || strings.Contains(name, "=") {
			return command, fault.New(fault.BadArgs, "%q cannot be the name of an environment variable", name)
		}
		command.Env = append(command.Env, name+"="+string(args.Env[name]))
	}
	if strings.Contains(strings.Join(command.Args, "")+strings.Join(command.Env, ""), "\x00") {
		return command, fault.New(fault.BadArgs, "no argument or variable of a program can hold the character U+0000")
	}
	return command, nil
}

func setOutput(result *value.Object, stream, text string) {
	if utf8.ValidString(text) {
		result.Set(stream, text)
		return
	}
	result.SetUnreadable(stream, fault.New(fault.ExecFailed, "the program's %s is not text in UTF-8", stream))
}

func allowsStatus(meant value.Value, status int) bool {
	list, _ := meant.([]value.Value)
	return meant == "any" || meant == float64(status) || slices.Contains(list, value.Value(float64(status)))
}
