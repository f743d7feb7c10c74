package suite

import (
	"fmt"
	"maps"
	"slices"

	"seq/interp"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/examples"
	"seq/lang/ir"
)

// setVars gives each case the values of [vars] and --var, and refuses a --var that nothing would read.
func setVars(cases []*Case, resolver ir.Resolver, given map[string]string) error {
	var declared []string
	for _, c := range cases {
		c.vars = map[string]value.Value{}
		for name, written := range c.config.Vars {
			v, err := value.From(written)
			if err != nil {
				return fmt.Errorf("[vars] %s: %w", name, err)
			}
			c.vars[name] = v
		}
		for name, text := range given {
			c.vars[name] = text
		}
		declared = append(declared, c.retypeRecordedText(given)...)
		for _, sequence := range withGivens(c.Sequence, resolver) {
			for _, param := range sequence.Params {
				name := param.Name.Text
				_, isSet := c.vars[name]
				if err := c.config.Unusable["vars."+name]; err != nil && !isSet && !c.inRow(name) {
					return err
				}
				declared = append(declared, name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(declared, name) {
			return interp.OptionError("%v %s: no selected sequence has such a param%s", interp.VarsOption, name, diag.DidYouMean(name, declared))
		}
	}
	for _, c := range cases {
		if err := c.checkParams(); err != nil {
			return err
		}
	}
	return nil
}

// withGivens returns a sequence and those that it starts from, directly or not.
func withGivens(sequence *ir.Sequence, resolver ir.Resolver) []*ir.Sequence {
	all := []*ir.Sequence{sequence}
	for i := 0; i < len(all); i++ {
		declarations := *all[i]
		declarations.Steps, declarations.Teardown = nil, nil
		for _, name := range declarations.Calls() {
			if given := resolver.Resolve(all[i].File, name.Text); given != nil && !slices.Contains(all, given) {
				all = append(all, given)
			}
		}
	}
	return all
}

// params returns the vars that a sequence declares, but for those that are set otherwise. Text takes the param's type.
func (c *Case) params(sequence *ir.Sequence, isSet func(name string) bool) (values *value.Object, converted ir.Args, err error) {
	values = value.NewObject()
	for _, param := range sequence.Params {
		v, ok := c.vars[param.Name.Text]
		if !ok || isSet(param.Name.Text) {
			continue
		}
		text, isText := v.(string)
		if !isText {
			values.Set(param.Name.Text, v)
			continue
		}
		e, err := examples.Convert(param, text)
		if err != nil && param.Secret {
			return nil, nil, fmt.Errorf("the value given for the secret `%s` is not of its type", param.Name.Text)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("the value given for `%s`: %w", param.Name.Text, err)
		}
		// Plain text goes as a value, so that --base-url leaves it alone as it does any variable.
		if plain, ok := ir.Text(e); ok {
			values.Set(param.Name.Text, plain)
		} else {
			converted = append(converted, ir.Arg{Name: param.Name, Value: e})
		}
	}
	return values, converted, nil
}

func (c *Case) inRow(name string) bool { return c.row.Get(name) != nil }

func (c *Case) checkParams() error {
	for _, param := range c.Sequence.Params {
		name := param.Name.Text
		if _, given := c.vars[name]; !given && param.Default == nil && !c.inRow(name) {
			const advice = "pass %[3]v %[2]s=…, or set it under [vars] in seq.toml"
			return interp.OptionError("`%s` needs a value for its param `%s`: "+advice, c.Title(), name, interp.VarsOption)
		}
	}
	_, _, err := c.params(c.Sequence, c.inRow)
	return err
}
