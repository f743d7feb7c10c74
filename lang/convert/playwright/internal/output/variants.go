package output

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"seq/lang/convert/internal/irbuild"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// The reader reads a function afresh at each call, so calls that differ in what it works out itself give variants.
// They are merged into one helper that takes the same steps for each call. A value in which they differ becomes a param,
// and steps that depend on whether an argument was given go under an `if`. Variants that differ otherwise stay apart.

// mostNewParams bounds the params that a merged helper has beyond those of its function.
const mostNewParams = 3

func (p *Program) mergeVariants() {
	variants, done := map[any][]*Block{}, map[any]bool{nil: true}
	blocks, runs, shared := p.editable(), p.runs(), p.sharedVariables()
	for _, b := range blocks {
		variants[b.Function] = append(variants[b.Function], b)
	}
	// Callers may differ only in the variants that they call, so those go first.
	var visit func(function any)
	visit = func(function any) {
		if done[function] {
			return
		}
		done[function] = true
		for _, b := range variants[function] {
			for _, called := range p.callees(b) {
				visit(called.Function)
			}
		}
		if len(variants[function]) > 1 {
			p.mergeFunction(variants[function], runs, shared)
			runs = p.runs()
		}
	}
	for _, b := range blocks {
		visit(b.Function)
	}
}

// mergeFunction adds each variant to the first group that it can be merged with.
func (p *Program) mergeFunction(variants []*Block, runs calls, shared map[string]bool) {
	slices.SortStableFunc(variants, func(a, b *Block) int { return len(runs[b]) - len(runs[a]) })
	var groups []*merger
next:
	for _, b := range variants {
		callsItself := slices.ContainsFunc(p.reached(b)[1:], func(other *Block) bool { return other.Function == b.Function })
		if len(runs[b]) == 0 || callsItself {
			continue
		}
		for i, group := range groups {
			larger := &merger{Program: p, runs: runs, shared: shared, variants: append(slices.Clip(group.variants), b)}
			if larger.merge() {
				groups[i] = larger
				continue next
			}
		}
		groups = append(groups, &merger{variants: []*Block{b}})
	}
	for _, group := range groups {
		if len(group.variants) > 1 {
			group.apply()
		}
	}
}

// merger is one attempt to merge some variants. It changes none of them until it is applied.
type merger struct {
	*Program
	runs     calls
	shared   map[string]bool
	variants []*Block
	// merged has the steps and the params, and added the values that each new param has in the variants.
	merged *Block
	added  []addedParam

	// bound holds the names that the steps so far may have set.
	bound map[string]bool
}

type addedParam struct {
	// name is one that no variable can have, until the merge is done.
	name, wanted string
	values       map[*Block]ir.Expr
}

func (m *merger) merge() bool {
	m.merged, m.bound = &Block{Sequence: &ir.Sequence{}}, map[string]bool{}
	if !m.mergeParams() {
		return false
	}
	var steps, teardowns [][]ir.Step
	for _, b := range m.variants {
		if b.Returns() != m.variants[0].Returns() || (b.Teardown == nil) != (m.variants[0].Teardown == nil) {
			return false
		}
		steps, teardowns = append(steps, b.Steps), append(teardowns, b.Teardown)
	}
	var stepsFit, teardownFits bool
	m.merged.Steps, stepsFit = m.mergeBlocks(m.variants, steps)
	m.merged.Teardown, teardownFits = m.mergeBlocks(m.variants, teardowns)
	return stepsFit && teardownFits && len(m.added) <= mostNewParams
}

// mergeParams gives the merged helper the params of all variants. One that some lack is undefined by default.
func (m *merger) mergeParams() bool {
	byParams := slices.SortedStableFunc(slices.Values(m.variants), func(a, b *Block) int { return len(b.Params) - len(a.Params) })
	for _, b := range byParams {
		for _, param := range b.Params {
			known := m.merged.Param(param.Name.Text)
			if known == nil {
				known = new(*param)
				m.merged.Params = append(m.merged.Params, known)
			}
			if known.Default != nil && param.Default != nil && ir.PrintExpr(known.Default) != ir.PrintExpr(param.Default) {
				return false
			}
			known.Default = cmp.Or(known.Default, param.Default)
		}
	}
	for _, b := range m.variants {
		for _, param := range m.merged.Params {
			if name := param.Name.Text; b.Param(name) == nil {
				if m.wouldHide(b, name) {
					return false
				}
				param.Default = cmp.Or(param.Default, undefined())
			}
		}
	}
	return true
}

func undefined() ir.Expr { return &ir.Global{Name: "undefined"} }

// wouldHide reports whether a new param would take the place of a variable, in a block or in those that it calls.
func (m *merger) wouldHide(b *Block, name string) bool {
	uses := func(called *Block) bool { return called.Param(name) == nil && called.mentions()[name] }
	return uses(b) || m.shared[name] && slices.ContainsFunc(m.reached(b), uses)
}

// givesOf reports whether a variant's calls all give a param a value that is not null, and whether they all leave it undefined.
func (m *merger) givesOf(b *Block, name string) (all, none bool) {
	count := 0
	for _, run := range m.runs[b] {
		if run.Args.Get(name) != nil {
			count++
		}
	}
	param := m.merged.Param(name)
	return count == len(m.runs[b]) && !slices.Contains(b.Nullable, name), count == 0 && param != nil && ir.IsUndefined(param.Default)
}

// isOmitted reports whether a name is that of an argument which the calls of a variant leave out.
func (m *merger) isOmitted(b *Block, name string) bool {
	if !slices.Contains(b.Omitted, name) && !slices.Contains(b.Omitted, AnyOption) {
		return false
	}
	_, none := m.givesOf(b, name)
	return none
}

// guardFor gives the test of a param that holds for some variants and not for the others, or nil.
func (m *merger) guardFor(some, others []*Block) *ir.Binary {
	for _, param := range m.merged.Params {
		name := param.Name.Text
		splits := func(giving, omitting []*Block) bool {
			return !slices.ContainsFunc(giving, func(b *Block) bool { all, _ := m.givesOf(b, name); return !all }) &&
				!slices.ContainsFunc(omitting, func(b *Block) bool { return !m.isOmitted(b, name) })
		}
		switch {
		case m.bound[name]:
		case splits(some, others):
			return irbuild.Binary(&ir.Var{Name: name}, "!=", undefined()).(*ir.Binary)
		case splits(others, some):
			return irbuild.Binary(&ir.Var{Name: name}, "==", undefined()).(*ir.Binary)
		}
	}
	return nil
}

// fieldOf is guardFor with a field that the calls of some variants write in an argument, and those of the others do not.
func (m *merger) fieldOf(some, others []*Block) (hasField ir.Expr, inSome bool) {
	all := func(variants []*Block, param, field string, given bool) bool {
		for _, b := range variants {
			for _, run := range m.runs[b] {
				object, ok := run.Args.Get(param).(*ir.Object)
				if !ok {
					return false
				}
				value := object.Fields.Get(field)
				if _, written := value.(*ir.Literal); given != (value != nil) || given && (!written || ir.IsNull(value)) {
					return false
				}
			}
		}
		return true
	}
	for _, b := range []*Block{some[0], others[0]} {
		for _, given := range m.runs[b][0].Args {
			object, ok := given.Value.(*ir.Object)
			if !ok || m.bound[given.Name.Text] {
				continue
			}
			inSome = b == some[0]
			for _, field := range object.Fields {
				param, name := given.Name.Text, field.Name.Text
				if syntax.IsWord(name) && all(some, param, name, inSome) && all(others, param, name, !inSome) {
					return irbuild.Is(&ir.Field{X: &ir.Var{Name: param}, Name: field.Name}, "defined"), inSome
				}
			}
		}
	}
	return nil, false
}

// addParam gives a param that has a value of its own in each variant, or nil if their calls cannot work those out.
func (m *merger) addParam(variants []*Block, exprs []ir.Expr, wanted string) ir.Expr {
	values := map[*Block]ir.Expr{}
	for i, b := range variants {
		if !m.canPass(b, exprs[i], variants) {
			return nil
		}
		values[b] = exprs[i]
	}
	at := slices.IndexFunc(m.added, func(known addedParam) bool { return maps.EqualFunc(known.values, values, isSame) })
	if at < 0 {
		at = len(m.added)
		m.added = append(slices.Clip(m.added), addedParam{" " + strconv.Itoa(at), wanted, values})
	}
	return &ir.Var{Name: m.added[at].name}
}

// canPass reports whether an expression of a variant has the same value at its calls, and cannot fail there.
func (m *merger) canPass(b *Block, whole ir.Expr, variants []*Block) bool {
	return !ir.Contains(whole, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Literal, *ir.Regex, *ir.Template, *ir.List, *ir.Object:
			return false
		case *ir.Global:
			return !ir.IsUndefined(e)
		case *ir.Apply:
			return !m.isLocator(e) && !slices.Contains([]string{"trim", "replace", "lower"}, e.Name.Text)
		case *ir.Var:
			if b.Param(e.Name) == nil {
				return !m.isDefined(e.Name)
			}
			// What depends on an argument that may be left out reads better under an `if`.
			isOptional := slices.ContainsFunc(variants, func(other *Block) bool { return m.isOmitted(other, e.Name) })
			changes := func(run *ir.Run) bool { return irbuild.IsVolatile(run.Args.Get(e.Name)) }
			return isOptional || m.bound[e.Name] || slices.Contains(b.Nullable, e.Name) || slices.ContainsFunc(m.runs[b], changes)
		}
		return true
	})
}

// apply makes the first variant the merged helper, and lets all calls run that.
func (m *merger) apply() {
	first, merged := m.variants[0], m.merged
	read, bound := readCounts(merged.Steps, merged.Teardown), boundIn(merged.Steps, merged.Teardown)
	merged.Params = slices.DeleteFunc(merged.Params, func(param *ir.Param) bool {
		name := param.Name.Text
		return read[name] == 0 && !bound[name] && !m.shared[name]
	})
	kept := slices.Clone(merged.Params)
	names := m.nameAddedParams()
	renameIn(names, merged.Steps, merged.Teardown)
	for _, b := range m.variants {
		for _, run := range m.runs[b] {
			args := slices.DeleteFunc(slices.Clone(run.Args), func(given ir.Arg) bool {
				return !slices.ContainsFunc(kept, func(param *ir.Param) bool { return param.Name == given.Name })
			})
			for _, added := range m.added {
				value, param := added.values[b], merged.Param(names[added.name])
				if value != nil && (param.Default == nil || !isSame(atCall(value, b, run), param.Default)) {
					args = append(args, irbuild.Named(param.Name.Text, atCall(value, b, run)))
				}
			}
			run.Name, run.Args = first.Name, args
		}
	}
	for _, b := range m.variants[1:] {
		first.Omitted = slices.DeleteFunc(first.Omitted, func(name string) bool { return !slices.Contains(b.Omitted, name) })
	}
	first.Params, first.Steps, first.Teardown = merged.Params, merged.Steps, merged.Teardown
}

// nameAddedParams declares the new params. One that is made from a param which nothing else reads takes its name.
func (m *merger) nameAddedParams() map[string]string {
	names := map[string]string{}
	for _, added := range m.added {
		param := &ir.Param{}
		var wanted []string
		for _, b := range m.variants {
			value := added.values[b]
			if value == nil || ir.IsUndefined(value) {
				param.Default = undefined()
			} else if use, ok := value.(*ir.Apply); !ok || !m.isLocator(use) {
				ir.EachVar(value, func(v *ir.Var) { wanted = append(wanted, v.Name) })
			}
		}
		// The variant with the most calls comes first. They stay as they are if its value can be the default.
		first := m.variants[0]
		isParam := func(e ir.Expr) bool { return first.Param(ir.VarName(e)) != nil }
		// To pass undefined is to ask for the default, so a variant that does must get that.
		passesUndefined := slices.ContainsFunc(slices.Collect(maps.Values(added.values)), func(value ir.Expr) bool {
			return ir.IsUndefined(value) || ir.VarName(value) != "" && !m.isDefined(ir.VarName(value))
		})
		if usual := added.values[first]; usual != nil && !ir.Contains(usual, isParam) && added.wanted != filesParam && !passesUndefined {
			param.Default = usual
		}
		mentioned := m.merged.mentions()
		isFree := func(name string) bool {
			return !mentioned[name] && !m.shared[name] && !m.isDefined(name) && isPlainParam(name)
		}
		wanted = append(wanted, added.wanted, "value")
		for i := 2; !slices.ContainsFunc(wanted, isFree); i++ {
			wanted = append(wanted, "value"+strconv.Itoa(i))
		}
		param.Name.Text = wanted[slices.IndexFunc(wanted, isFree)]
		names[added.name], m.merged.Params = param.Name.Text, append(m.merged.Params, param)
	}
	return names
}

// atCall gives an expression of a helper in the terms of one of its calls.
func atCall(e ir.Expr, b *Block, run *ir.Run) ir.Expr {
	given := replace(e, func(e ir.Expr) ir.Expr {
		if param := b.Param(ir.VarName(e)); param != nil {
			return cmp.Or(run.Args.Get(param.Name.Text), param.Default)
		}
		return nil
	})
	return replace(given, asPlainText)
}

// asPlainText gives a template as a literal if its holes are all texts that are written out, and else nil.
func asPlainText(e ir.Expr) ir.Expr {
	template, ok := e.(*ir.Template)
	if !ok {
		return nil
	}
	whole := ""
	for _, part := range template.Parts {
		text, isWritten := ir.Text(part.Hole)
		if part.Hole != nil && !isWritten {
			return nil
		}
		whole += part.Text + text
	}
	return &ir.Literal{Value: whole}
}
