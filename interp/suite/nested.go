package suite

import (
	"seq/interp"
	"seq/lang/ir"
)

// nested prepares the runs that a case's steps start.
func (r *Runner) nested(outer *Case, job int, chain []*ir.Sequence) interp.Nested {
	return func(sequence *ir.Sequence, variables map[string]string) (*ir.Sequence, interp.Options, error) {
		c := &Case{ID: outer.ID, Sequence: sequence, Workspace: outer.Workspace, Settings: outer.Settings, config: outer.config}
		if err := setVars([]*Case{c}, r.Resolver, variables); err != nil {
			return nil, interp.Options{}, err
		}
		options := r.options(c, job, chain)
		var err error
		options.Params, options.Args, err = c.params(c.Sequence, c.inRow)
		return c.Sequence, options, err
	}
}
