package live

import (
	"context"

	"seq/lang/ir"
)

// Do is EnterOn for a step that was not read from text.
func (p *Pause) Do(ctx context.Context, name string, step ir.Step) (reply Reply, err error) {
	err = p.withScope(ctx, func(ctx context.Context) error {
		text := ir.PrintStep(step, p.Scope.Variables().Keys()...)
		result := p.do(ctx, p.Scope.On(name), text, step)
		reply.Done = []Done{{Text: text, Result: result}}
		if result.Failure != nil {
			return result.Failure
		}
		return nil
	})
	return reply, err
}
