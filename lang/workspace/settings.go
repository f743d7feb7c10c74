package workspace

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"seq/lang/diag"
	"seq/lang/schema"
)

// setting is one key of seq.toml: a value that set stores, or a table.
type setting struct {
	set func(value any) error
	// verbatim leaves ${NAME} in the value, for whatever uses it to fill in.
	verbatim bool
	// keys holds a table's fixed keys. A table of free keys has any instead, which may refuse one.
	keys table
	any  func(key string) (setting, error)
}

type table = map[string]setting

var errNoSuchKey = errors.New("no such key")

func (s setting) child(key string) (setting, error) {
	if s.any != nil {
		return s.any(key)
	}
	known, ok := s.keys[key]
	if !ok {
		return setting{}, errNoSuchKey
	}
	return known, nil
}

// fileSettings describes all of seq.toml, for validation: what it stores is thrown away.
func fileSettings(registry *schema.Registry) setting {
	var scratch Config
	project := scratch.runSettings(registry)
	project["tags"], project["notTags"] = texts(new([]string)), texts(new([]string))
	environment := scratch.settings(registry)
	environment["projects"] = named(project)
	top := maps.Clone(environment)
	top["env"] = named(environment)
	return setting{keys: top}
}

// named is a table of tables that all have the same keys.
func named(keys table) setting {
	return setting{any: func(name string) (setting, error) {
		if strings.TrimSpace(name) == "" || strings.Contains(name, ",") {
			return setting{}, errors.New("a name here cannot be empty or hold a comma")
		}
		return setting{keys: keys}, nil
	}}
}

// settings has the keys of a whole suite.
func (c *Config) settings(registry *schema.Registry) table {
	keys := c.runSettings(registry)
	maps.Copy(keys, table{
		"jobs":     count(&c.Jobs, 1),
		"warnings": {any: c.warningLevel},
		"suite":    {keys: table{"before": text(&c.Before)}},
		"report":   {keys: table{"junit": c.report("junit"), "json": c.report("json"), "html": c.report("html")}},
		"server": {keys: table{
			// The shell fills in a command's variables, those of `env` too.
			"command": verbatim(text(&c.Server.Command)),
			"url":     address(&c.Server.URL),
			"cwd":     text(&c.Server.Cwd),
			"timeout": duration(&c.Server.Timeout),
			"reuse":   flag(func(on bool) { c.Server.Reuse = &on }),
			"env":     {any: c.serverEnv},
		}},
		"policy": {keys: table{
			"allowOrigins": texts(&c.Policy.AllowOrigins),
			"denyOrigins":  texts(&c.Policy.DenyOrigins),
			"readOnly":     flag(func(on bool) { c.Policy.ReadOnly = on }),
			"noEval":       flag(func(on bool) { c.Policy.NoEval = on }),
		}},
	})
	return keys
}

// runSettings has the keys that may differ from one project to the next.
func (c *Config) runSettings(registry *schema.Registry) table {
	rule := func(into *string) setting { return choice(func(s string) { *into = s }, "error", "warn", "off") }
	guard := func(into *string) setting { return choice(func(s string) { *into = s }, "fail", "warn", "off") }
	return table{
		"baseUrl":         address(&c.BaseURL),
		"engine":          choice(func(s string) { c.Engine = s }, schema.Chromium, schema.Firefox),
		"conventions":     choice(func(s string) { c.LikePlaywright = s == "playwright" }, "seq", "playwright"),
		"retries":         count(&c.Retries, 0),
		"testIdAttribute": attributeName(&c.TestIDAttribute),
		"nodeFolder":      text(&c.NodeFolder),
		"origins":         {any: c.origin},
		"emulate":         c.emulation(registry),
		"vars":            {any: c.variable},
		"viewport":        {keys: table{"width": count(&c.Viewport.Width, 1), "height": count(&c.Viewport.Height, 1)}},
		"limits":          {keys: table{"depth": count(&c.Limits.Depth, 1), "regexLength": count(&c.Limits.RegexLength, 1)}},
		"timeouts": {keys: table{
			"target":   duration(&c.Timeouts.Target),
			"step":     duration(&c.Timeouts.Step),
			"run":      duration(&c.Timeouts.Run),
			"teardown": duration(&c.Timeouts.Teardown),
			"expect":   duration(&c.Timeouts.Expect),
			"wait":     duration(&c.Timeouts.Wait),
		}},
		"clickValidation": {keys: table{
			"consoleErrors": rule(&c.ClickValidation.ConsoleErrors),
			"failedLoads":   rule(&c.ClickValidation.FailedLoads),
			"navigation":    rule(&c.ClickValidation.Navigation),
			"noDomChange":   rule(&c.ClickValidation.NoDOMChange),
			"failedPosts":   rule(&c.ClickValidation.FailedPosts),
			"windowMs":      duration(&c.ClickValidation.Window),
			"ignore":        regexes(&c.ClickValidation.Ignore),
		}},
		"guards": {keys: table{
			"nearMiss":       guard(&c.Guards.NearMiss),
			"nothingChecked": guard(&c.Guards.NothingChecked),
			"errorPage":      guard(&c.Guards.ErrorPage),
			"requestStatus":  guard(&c.Guards.RequestStatus),
		}},
	}
}

func verbatim(s setting) setting {
	s.verbatim = true
	return s
}

// report takes a file's path, or "" by which an environment turns the report off.
func (c *Config) report(kind string) setting {
	return typed("the path of a file", func(path string) bool {
		if path != "" {
			put(&c.Reports, kind, path)
		}
		return true
	})
}

func put[K comparable, V any](into *map[K]V, key K, value V) {
	if *into == nil {
		*into = map[K]V{}
	}
	(*into)[key] = value
}

func (c *Config) variable(name string) (setting, error) {
	return setting{set: func(value any) error {
		put(&c.Vars, name, plainValue(value))
		return nil
	}}, nil
}

// plainValue gives a TOML value as JSON would hold it.
func plainValue(value any) any {
	switch v := value.(type) {
	case int64:
		return float64(v)
	case time.Time:
		return v.Format(time.RFC3339Nano)
	case fmt.Stringer:
		return v.String()
	case []any:
		items := make([]any, len(v))
		for i := range v {
			items[i] = plainValue(v[i])
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key := range v {
			fields[key] = plainValue(v[key])
		}
		return fields
	}
	return value
}

func (c *Config) serverEnv(name string) (setting, error) {
	return setting{set: func(value any) error {
		switch value.(type) {
		case []any, map[string]any:
			return errors.New("must be a string")
		}
		put(&c.Server.Env, name, fmt.Sprint(value))
		return nil
	}}, nil
}

func (c *Config) warningLevel(code string) (setting, error) {
	var warnings []string
	for _, explanation := range Explanations() {
		if explanation.Severity == diag.Warning {
			warnings = append(warnings, string(explanation.Code))
		} else if string(explanation.Code) == code {
			return setting{}, fmt.Errorf("%s is an error, and only the level of a warning can be changed", diag.Quote(code))
		}
	}
	if !slices.Contains(warnings, code) {
		return setting{}, fmt.Errorf("no warning has the code %s%s", diag.Quote(code), diag.DidYouMean(code, warnings))
	}
	return choice(func(level string) { put(&c.Warnings, diag.Code(code), level) }, "off", "warning", "error"), nil
}

func typed[T any](due string, store func(T) bool) setting {
	return setting{set: func(value any) error {
		if v, ok := value.(T); !ok || !store(v) {
			return errors.New("must be " + due)
		}
		return nil
	}}
}

func text(into *string) setting {
	return typed("a string", func(s string) bool {
		*into = s
		return true
	})
}

func flag(store func(bool)) setting {
	return typed("true or false", func(on bool) bool {
		store(on)
		return true
	})
}

func choice(store func(string), allowed ...string) setting {
	return typed(`one of "`+strings.Join(allowed, `", "`)+`"`, func(s string) bool {
		known := slices.Contains(allowed, s)
		if known {
			store(s)
		}
		return known
	})
}

func address(into *string) setting {
	return typed(`an http or https address, such as "http://localhost:3000"`, func(s string) bool {
		*into = strings.TrimSpace(s)
		parsed, err := url.Parse(*into)
		return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
	})
}

func count(into *int, least int64) setting {
	return typed(fmt.Sprintf("a whole number, %d or more", least), func(n int64) bool {
		*into = int(n)
		return least <= n && n <= math.MaxInt32
	})
}

func texts(into *[]string) setting {
	return typed("a list of strings", func(items []any) bool {
		*into = make([]string, len(items))
		for i, item := range items {
			text, ok := item.(string)
			if !ok {
				return false
			}
			(*into)[i] = text
		}
		return true
	})
}

func duration(into *time.Duration) setting {
	const longest = 1000 * time.Hour
	return setting{set: func(value any) error {
		spelled := fmt.Sprint(value)
		if ms, err := strconv.ParseFloat(spelled, 64); err == nil {
			spelled = strconv.FormatFloat(ms, 'f', -1, 64) + "ms"
		}
		parsed, err := time.ParseDuration(strings.ReplaceAll(spelled, " ", ""))
		if err != nil || parsed <= 0 || parsed > longest {
			return errors.New(`must be a duration above zero, such as "5s", or a number of milliseconds`)
		}
		*into = parsed
		return nil
	}}
}
