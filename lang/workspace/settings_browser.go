package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"seq/lang/diag"
	"seq/lang/jsregex"
	"seq/lang/schema"
)

// IsOrigin reports whether a text is an http or https address with nothing after its host and port.
func IsOrigin(text string) bool {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || strings.Contains(text, "*") {
		return false
	}
	return parsed.Hostname() != "" && strings.EqualFold(strings.TrimSuffix(text, "/"), parsed.Scheme+"://"+parsed.Host)
}

func (c *Config) origin(written string) (setting, error) {
	name, _, unset := Expand(written)
	if unset == nil && !IsOrigin(name) {
		return setting{}, fmt.Errorf(`%s is not an origin; write one with no path, as in [origins."https://example.com"]`, diag.Quote(written))
	}
	origin := cmp.Or(c.Origins[name], &Origin{})
	if unset == nil {
		put(&c.Origins, name, origin)
	}
	return setting{keys: table{
		"auth":                    {keys: table{"user": verbatim(text(&origin.User)), "password": verbatim(text(&origin.Password))}},
		"headers":                 {any: origin.header},
		"ignoreCertificateErrors": flag(func(on bool) { origin.IgnoreCertificateErrors = on }),
	}}, nil
}

func (o *Origin) header(name string) (setting, error) {
	if !httpguts.ValidHeaderFieldName(name) {
		return setting{}, fmt.Errorf("%s cannot be the name of a header", diag.Quote(name))
	}
	return verbatim(typed("a string on one line", func(value string) bool {
		put(&o.Headers, strings.ToLower(name), value)
		return httpguts.ValidHeaderFieldValue(value)
	})), nil
}

var attributePattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.:-]*$`)

func attributeName(into *string) setting {
	return typed(`the name of an attribute, such as "data-qa"`, func(name string) bool {
		*into = name
		return attributePattern.MatchString(name)
	})
}

func regexes(into *[]*jsregex.Regex) setting {
	return setting{set: func(value any) error {
		var patterns []string
		if err := texts(&patterns).set(value); err != nil {
			return err
		}
		*into = nil
		for _, pattern := range patterns {
			compiled, err := jsregex.Compile(pattern, "")
			if err != nil {
				return fmt.Errorf("holds %s, which is no regex: %w", diag.Quote(pattern), err)
			}
			*into = append(*into, compiled)
		}
		return nil
	}}
}

// emulation has a key for each parameter of the step `emulate`.
func (c *Config) emulation(registry *schema.Registry) setting {
	keys := table{}
	verb := registry.Verb("emulate")
	if verb == nil {
		return setting{keys: keys}
	}
	for _, param := range verb.Action.Params {
		keys[param.Name] = setting{set: func(value any) error {
			value = plainValue(value)
			put(&c.Emulate, param.Name, value)
			return conform(value, param.Type)
		}}
	}
	delete(keys, "clear")
	return setting{keys: keys}
}

// conform says how a value differs from a parameter's type.
func conform(value any, due *schema.Type) error {
	if kindOf(value)&due.Kind == 0 {
		return fmt.Errorf("must be a %s", due.Kind)
	}
	switch value := value.(type) {
	case string:
		if due.Enum != nil && !slices.Contains(due.Enum, value) {
			return fmt.Errorf(`must be one of "%s"%s`, strings.Join(due.Enum, `", "`), diag.DidYouMean(value, due.Enum))
		}
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return errors.New("must be a finite number")
		}
	case []any:
		for i := 0; i < len(value) && due.Elem != nil; i++ {
			if err := conform(value[i], due.Elem); err != nil {
				return fmt.Errorf("has an item that %w", err)
			}
		}
	case map[string]any:
		return conformFields(value, due)
	}
	return nil
}

func conformFields(fields map[string]any, due *schema.Type) error {
	for _, field := range due.Fields {
		if !field.Optional && fields[field.Name] == nil {
			return fmt.Errorf("needs the key %s", diag.Quote(field.Name))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		inner := due.Elem
		if field := due.Field(key); field != nil {
			inner = field.Type
		}
		if inner == nil && due.Fields != nil {
			return fmt.Errorf("has no key %s%s", diag.Quote(key), diag.DidYouMean(key, due.FieldNames()))
		}
		if inner == nil {
			continue
		}
		if err := conform(fields[key], inner); err != nil {
			return fmt.Errorf("has %s, which %w", diag.Quote(key), err)
		}
	}
	return nil
}

func kindOf(value any) schema.Kind {
	switch value.(type) {
	case string:
		return schema.KindString
	case float64:
		return schema.KindNumber
	case bool:
		return schema.KindBoolean
	case []any:
		return schema.KindList
	}
	return schema.KindObject
}
