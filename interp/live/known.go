package live

import (
	"seq/interp/value"
	"seq/lang/ir"
)

// Completer offers what may stand in place of line[start:offset].
type Completer func(known Known, line string, offset int) (start int, texts []string)

// Known is what a line that is typed at a pause can name.
type Known struct {
	Variables *value.Object
	Pages     []string
	Sequences []*ir.Sequence
}

// Known returns what can be named here. It is empty once the pause is over.
func (p *Pause) Known() (known Known) {
	known.Variables, _ = p.Variables()
	named, _ := p.Pages(nil)
	for name := range named {
		if name != "" {
			known.Pages = append(known.Pages, name)
		}
	}
	if loader, file := p.run.plan.Loader, p.Where().Sequence.File; loader != nil {
		for _, name := range loader.Names(file) {
			if sequence := loader.Resolve(file, name); sequence != nil {
				known.Sequences = append(known.Sequences, sequence)
			}
		}
	}
	return known
}
