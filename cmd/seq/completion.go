package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// newCompletionCommand prints a shell's completion script, made from the commands' own declarations.
func newCompletionCommand() command {
	return command{
		name: "completion", args: "bash|zsh|fish", summary: "Print a shell's completion script",
		details: "Load it in ~/.bashrc with `source <(seq completion bash)`, in ~/.zshrc (after compinit) with\n" +
			"`source <(seq completion zsh)`, or in config.fish with `seq completion fish | source`.",
		setup: func(*pflag.FlagSet) action {
			return func(c console, args []string) int {
				script := map[string]func() string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[strings.Join(args, " ")]
				if script == nil {
					return c.refuse(errors.New("usage: seq completion bash|zsh|fish"))
				}
				c.printf("%s", script())
				return exitOK
			}
		},
	}
}

// visibleFlags lists a command's flags, each with its description as help shows it.
func visibleFlags(cmd command) (flags []pflag.Flag) {
	set, _ := cmd.flags()
	set.VisitAll(func(flag *pflag.Flag) {
		if shown := *flag; !flag.Hidden {
			_, shown.Usage = pflag.UnquoteUsage(flag)
			flags = append(flags, shown)
		}
	})
	return flags
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'" }

func bashCompletion() string {
	var names []string
	var cases strings.Builder
	for _, cmd := range allCommands() {
		names = append(names, cmd.name)
		fmt.Fprintf(&cases, "      %s) words='--help", cmd.name)
		for _, flag := range visibleFlags(cmd) {
			cases.WriteString(" --" + flag.Name)
		}
		cases.WriteString("' ;;\n")
	}
	return `_seq_complete() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
    words='` + strings.Join(names, " ") + `'
  elif [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
` + cases.String() + `    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _seq_complete seq
`
}

func zshCompletion() string {
	var names, cases strings.Builder
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, ":", `\:`)
	for _, cmd := range allCommands() {
		names.WriteString("\n    " + singleQuoted(cmd.name+":"+cmd.summary))
		cases.WriteString("    " + cmd.name + ") _arguments")
		for _, flag := range visibleFlags(cmd) {
			spec := "*--" + flag.Name + "[" + escape.Replace(flag.Usage) + "]"
			if flag.NoOptDefVal == "" {
				spec += ":value:_files"
			}
			cases.WriteString(" \\\n      " + singleQuoted(spec))
		}
		cases.WriteString(" '*:path:_files' ;;\n")
	}
	return `_seq_complete() {
  local -a known=(` + names.String() + `
  )
  if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
    _describe command known
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
` + cases.String() + `  esac
}
compdef _seq_complete seq
`
}

func fishCompletion() string {
	var script strings.Builder
	script.WriteString("complete -c seq -e\n")
	for _, cmd := range allCommands() {
		fmt.Fprintf(&script, "complete -c seq -f -n __fish_use_subcommand -a %s -d %s\n", cmd.name, singleQuoted(cmd.summary))
		for _, flag := range visibleFlags(cmd) {
			fmt.Fprintf(&script, "complete -c seq -n '__fish_seen_subcommand_from %s' -l %s -d %s", cmd.name, flag.Name, singleQuoted(flag.Usage))
			if flag.NoOptDefVal == "" {
				script.WriteString(" -r")
			}
			script.WriteString("\n")
		}
	}
	return script.String()
}
