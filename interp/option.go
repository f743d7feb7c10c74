package interp

import (
	"errors"
	"fmt"
	"slices"
)

// Option is a choice about a run, which is a flag on the command line and a parameter of the replay tool.
type Option struct{ flag, parameter string }

// The options that a refusal may name.
var (
	fromOption        = Option{"--from", "`startFrom`"}
	toOption          = Option{"--to", "`stepTo`"}
	ConnectionsOption = Option{"--connection", "`connections`"}
	VarsOption        = Option{"--var", "`variables`"}
)

func (o Option) String() string { return o.flag }

type optionError struct {
	format string
	args   []any
}

// OptionError is fmt.Errorf for a message with Options among its arguments, which it calls by their flags.
func OptionError(format string, args ...any) error { return &optionError{format, args} }

func (e *optionError) Error() string { return fmt.Sprintf(e.format, e.args...) }

// AsParameters returns an error's message, with any Options called by their parameters.
func AsParameters(err error) string {
	refusal, ok := errors.AsType[*optionError](err)
	if !ok {
		return err.Error()
	}
	args := slices.Clone(refusal.args)
	for i, arg := range args {
		if option, ok := arg.(Option); ok {
			args[i] = option.parameter
		}
	}
	return fmt.Sprintf(refusal.format, args...)
}
