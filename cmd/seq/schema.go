package main

import (
	"bytes"
	"errors"

	"github.com/spf13/pflag"

	"seq/lang/convert/devharness"
	"seq/stdlib"
)

// newSchemaCommand prints the JSON Schema of JSON sequences.
func newSchemaCommand() command {
	return command{name: "schema", summary: "Print the JSON Schema of JSON sequences, for an editor", setup: func(*pflag.FlagSet) action {
		return func(c console, args []string) int {
			if len(args) > 0 {
				return c.refuse(errors.New("`seq schema` takes no arguments"))
			}
			c.printf("%s\n", bytes.TrimSpace(devharness.Schema(stdlib.Schemas())))
			return exitOK
		}
	}}
}
