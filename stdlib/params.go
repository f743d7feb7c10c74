package stdlib

import "seq/lang/schema"

// need declares a required parameter.
func need(name string, t *schema.Type, doc string) schema.Param {
	return schema.Param{Name: name, Type: t, Doc: doc, Required: true}
}

// may declares an optional parameter.
func may(name string, t *schema.Type, doc string) schema.Param {
	return schema.Param{Name: name, Type: t, Doc: doc}
}

// preset declares a parameter with a default, which is a string, a float64 or a bool.
func preset(name string, t *schema.Type, fallback any, doc string) schema.Param {
	return schema.Param{Name: name, Type: t, Doc: doc, Default: fallback}
}

// hidden marks a parameter that is accepted only because devharness's files hold it.
func hidden(p schema.Param) schema.Param {
	p.Hidden = true
	return p
}

// executable marks a parameter whose value can come to run as JavaScript.
func executable(p schema.Param) schema.Param {
	p.Executable = true
	return p
}

// holding says what a parameter's text stands for.
func holding(use schema.Use, p schema.Param) schema.Param {
	p.Use = use
	return p
}

// verb declares an action's one short name.
func verb(name string, positional ...string) []*schema.Verb {
	return []*schema.Verb{{Name: name, Positional: positional}}
}

func field(name string, t *schema.Type, doc string) schema.Field {
	return schema.Field{Name: name, Type: t, Doc: doc}
}
