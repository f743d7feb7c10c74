package workspace

import (
	"errors"
	"fmt"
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
	// keys holds a table's fixed keys. A table of free keys has any instead, which may refuse one.
	keys table
	any  func(key string) (setting, error)
}

type table = map[string]setting

func (c *Config) settings(registry *schema.Registry) setting {
	rule := func(into *string) setting { return choice(func(s string) { *into = s }, "error", "warn", "off") }
	guard := func(into *string) setting { return choice(func(s string) { *into = s }, "fail", "warn", "off") }
	t, click := &c.Timeouts, &c.ClickValidation
	return setting{keys: table{
		"baseUrl": address(&c.BaseURL),
		"jobs":    count(&c.Jobs, 1),
		"retries": count(&c.Retries, 0),
		"timeouts": {keys: table{
			"target": duration(&t.Target), "step": duration(&t.Step), "run": duration(&t.Run),
			"teardown": duration(&t.Teardown), "expect": duration(&t.Expect), "wait": duration(&t.Wait),
		}},
		"viewport": {keys: table{"width": count(&c.Viewport.Width, 1), "height": count(&c.Viewport.Height, 1)}},
		"vars":     {any: c.variable},
		"warnings": {any: c.warningLevel},
		"clickValidation": {keys: table{
			"consoleErrors": rule(&click.ConsoleErrors), "failedLoads": rule(&click.FailedLoads), "navigation": rule(&click.Navigation),
			"noDomChange": rule(&click.NoDOMChange), "failedPosts": rule(&click.FailedPosts), "windowMs": duration(&click.Window),
			"ignore": regexes(&click.Ignore),
		}},
		"guards": {keys: table{
			"nearMiss": guard(&c.Guards.NearMiss), "nothingChecked": guard(&c.Guards.NothingChecked),
			"errorPage": guard(&c.Guards.ErrorPage), "requestStatus": guard(&c.Guards.RequestStatus),
		}},
		"testIdAttribute": attributeName(&c.TestIDAttribute),
		"origins":         {any: c.origin},
		"emulate":         c.emulation(registry),
		"limits":          {keys: table{"depth": count(&c.Limits.Depth, 1), "regexLength": count(&c.Limits.RegexLength, 1)}},
		"server": {keys: table{
			"command": text(&c.Server.Command), "url": address(&c.Server.URL), "cwd": text(&c.Server.Cwd),
			"timeout": duration(&c.Server.Timeout), "reuse": flag(func(on bool) { c.Server.Reuse = &on }), "env": {any: c.serverEnv},
		}},
		"policy": {keys: table{
			"allowOrigins": texts(&c.Policy.AllowOrigins), "denyOrigins": texts(&c.Policy.DenyOrigins),
			"readOnly": flag(func(on bool) { c.Policy.ReadOnly = on }), "noEval": flag(func(on bool) { c.Policy.NoEval = on }),
		}},
	}}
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
		for i := range v {
			v[i] = plainValue(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = plainValue(v[key])
		}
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
	return typed("a string", func(s string) bool { *into = s; return true })
}

func flag(store func(bool)) setting {
	return typed("true or false", func(on bool) bool { store(on); return true })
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
			var ok bool
			if (*into)[i], ok = item.(string); !ok {
				return false
			}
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
