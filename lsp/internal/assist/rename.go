package assist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"seq/lang/check"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// Renamable returns the name at offset and where its letters are, or why it cannot be renamed.
func (v *View) Renamable(offset int) (ir.Name, error) {
	o, err := v.renameTarget(offset)
	if err != nil {
		return ir.Name{}, err
	}
	if at, ok := o.nameSpan(); ok {
		o.Span = at
	}
	return o.Name, nil
}

func (v *View) renameTarget(offset int) (occurrence, error) {
	o, ok := v.occurrenceAt(offset)
	switch {
	case o.isLexical():
	case !ok || !slices.Contains([]Kind{KindSequence, KindVariable, KindPage, KindTag}, o.kind):
		return o, errors.New("only a sequence, a helper, a definition, a variable, a browser, a tab or a tag can be renamed")
	case o.owner == nil:
		return o, fmt.Errorf("nothing is named %s", diag.Quote(o.Text))
	case o.kind == KindVariable && slices.ContainsFunc(v.bindingsOf(o), func(b *check.Binding) bool { return b.Kind == check.LoopIndex }):
		return o, fmt.Errorf("%s is named after its loop's item: rename that", diag.Quote(o.Text))
	}
	return o, nil
}

// Rename returns the changes that give the word at offset a new name throughout the workspace.
// It refuses a name that would change what any file means.
func (v *View) Rename(ctx context.Context, offset int, name string) ([]Change, error) {
	o, err := v.renameTarget(offset)
	if err != nil || name == o.Text {
		return nil, err
	}
	related, err := v.related(ctx, o)
	if err != nil {
		return nil, err
	}
	if err := v.refuseName(o, related, name); err != nil {
		return nil, err
	}
	var changes renaming
	for _, other := range related {
		// JSON may call a sequence by its file's name, which stays.
		if other.kind == KindSequence && !strings.EqualFold(other.Text, o.owner.Name.Text) {
			continue
		}
		if err := changes.add(other, name); err != nil {
			return nil, err
		}
		if err := v.renameIndex(ctx, &changes, other, name); err != nil {
			return nil, err
		}
	}
	for _, change := range changes.list {
		if (o.kind == KindVariable || o.isLexical()) && !fileio.IsJSON(change.Source.Path) && !v.keepsSteps(change) {
			return nil, fmt.Errorf("in %s, a variable named %s would be taken for a step or a keyword, or hide one",
				change.Source.Path, diag.Quote(name))
		}
	}
	return changes.list, nil
}

// keepsSteps reports whether a file has the same kinds of step after a change.
// A name's place decides what it means, so `let file = download` depends on the variables around it.
func (v *View) keepsSteps(change Change) bool {
	kinds := func(text string) (all []reflect.Type) {
		file, _ := ir.Parse(diag.NewSource("", text), v.registry)
		for _, sequence := range file.Sequences {
			for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
				all = append(all, reflect.TypeOf(step))
			}
		}
		return all
	}
	changed, _ := diag.ApplyFixes(change.Source, []diag.Diagnostic{{Source: change.Source, Fix: &diag.Fix{Edits: change.Edits}}})
	return slices.Equal(kinds(change.Source.Text), kinds(changed))
}

// renameIndex renames xIndex, if o is where a loop binds x.
func (v *View) renameIndex(ctx context.Context, changes *renaming, o occurrence, name string) error {
	if o.kind != KindVariable || !o.declares {
		return nil
	}
	for step := range ir.AllSteps(o.in.Steps, o.in.Teardown) {
		loop, ok := step.(*ir.ForEach)
		if !ok || loop.Item != o.Name {
			continue
		}
		o.Text = loop.IndexName()
		index := (&ir.ForEach{Item: ir.Name{Text: name}}).IndexName()
		if v.sharesRunWith([]*ir.Sequence{o.in}, o, index) {
			return fmt.Errorf("the loop would set %s too, and that name is taken", diag.Quote(index))
		}
		reads, err := v.related(ctx, o)
		for _, read := range reads {
			err = errors.Join(err, changes.add(read, index))
		}
		return err
	}
	return nil
}

func (v *View) refuseName(o occurrence, related []occurrence, name string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("the new name is empty")
	}
	if o.kind == KindVariable {
		if err := v.refuseVariableName(related, name); err != nil {
			return err
		}
	}
	if o.isLexical() {
		if err := v.refuseLexicalName(o, related, name); err != nil {
			return err
		}
	}
	taken := fmt.Errorf("the name %s is taken", diag.Quote(name))
	var involved []*ir.Sequence
	for _, other := range related {
		if broken := v.loader.FileOf(other.file); broken != nil && diag.HasErrors(broken.Diagnostics) {
			return fmt.Errorf("%s has syntax errors, so not every use can be found", other.file.Source.Path)
		}
		if o.kind == KindSequence && !slices.Contains([]*ir.Sequence{nil, o.owner}, v.loader.Resolve(other.file, name)) {
			return taken
		}
		if o.kind == KindVariable && v.loader.Definition(other.file, name) != nil {
			return taken
		}
		involved = append(involved, other.owner)
	}
	if (o.kind == KindVariable || o.kind == KindPage) && v.sharesRunWith(involved, o, name) {
		return taken
	}
	if o.kind == KindVariable && v.meetsName(related, name) {
		return taken
	}
	return nil
}

func (v *View) refuseVariableName(related []occurrence, name string) error {
	switch {
	case !syntax.IsName(name):
		return fmt.Errorf("%s cannot name a variable: use letters, digits, `_` and `-`, and no reserved word", diag.Quote(name))
	case schema.Globals.Named(name) != nil:
		return fmt.Errorf("%s would hide the built-in of that name", diag.Quote(name))
	}
	for _, o := range related {
		if o.owner.Param(o.Text) == nil {
			continue
		}
		if schema.StepOptions.Named(name) != nil {
			return fmt.Errorf("%s is an option of every step, so `run` could not pass it", diag.Quote(name))
		}
		if path, ok := ir.Text(o.owner.Examples); ok {
			return fmt.Errorf("the columns of %s set the params of %s: rename this one by hand", path, diag.Quote(o.owner.Name.Text))
		}
	}
	return nil
}

// sharesRunWith reports whether the sequences, or what they call, already use name for the same kind of thing as o.
func (v *View) sharesRunWith(involved []*ir.Sequence, o occurrence, name string) bool {
	renamed := o
	renamed.Text = name
	if alike(o, renamed) {
		return false
	}
	reached, files := map[*ir.Sequence]bool{}, map[*ir.File]bool{}
	for _, sequence := range ir.Reachable(v.loader, involved...) {
		// A callee's param belongs to its call.
		reached[sequence] = o.kind == KindPage || sequence.Param(name) == nil || slices.Contains(involved, sequence)
		files[sequence.File] = true
	}
	for file := range files {
		clashes := func(other occurrence) bool { return alike(renamed, other) && reached[other.owner] }
		if slices.ContainsFunc(occurrencesIn(file, v.loader), clashes) {
			return true
		}
	}
	return false
}

// renaming collects edits, each once.
type renaming struct {
	list  []Change
	files map[*diag.Source]int
	done  map[Location]bool
}

func (r *renaming) add(o occurrence, name string) error {
	src := o.file.Source
	edit := diag.Edit{Span: o.Span, Text: spell(name)}
	switch written := src.Slice(o.Span); {
	case fileio.IsJSON(src.Path):
		at, ok := o.nameSpan()
		if !ok {
			return fmt.Errorf("%s:%d does not spell out %s, so it cannot be renamed there",
				src.Path, src.Line(o.Span.Start), diag.Quote(o.Text))
		}
		quoted, err := json.Marshal(name)
		if err != nil {
			return err
		}
		edit = diag.Edit{Span: at, Text: string(quoted[1 : len(quoted)-1])}
	case strings.HasPrefix(written, "var("):
		edit.Text = "var(" + syntax.Quote(name) + ")"
	case o.kind == KindPage && !syntax.IsWord(written):
		edit.Text = syntax.Quote(name)
	}
	if r.done == nil {
		r.files, r.done = map[*diag.Source]int{}, map[Location]bool{}
	}
	if _, known := r.files[src]; !known {
		r.files[src], r.list = len(r.list), append(r.list, Change{Source: src})
	}
	if at := (Location{src, edit.Span}); !r.done[at] {
		r.done[at] = true
		change := &r.list[r.files[src]]
		change.Edits = append(change.Edits, edit)
	}
	return nil
}
