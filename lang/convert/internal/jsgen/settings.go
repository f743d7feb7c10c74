package jsgen

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"seq/lang/workspace"
)

// A setting that reads the environment is exported as code that does, and never as the value that it has now.

// Setting spells the value of a dotted key of seq.toml.
func Setting(config workspace.Config, key string, value any) Code {
	if written := config.Unexpanded[key]; written != nil {
		return settingCode(written, func(text string) Code { return Expanded(text, false) })
	}
	if table, ok := value.(map[string]any); ok {
		return Object(Settings(config, key, table)...)
	}
	return settingCode(value, String)
}

// Address spells the first of these settings that seq.toml has, even if its variables are unset now.
func Address(config workspace.Config, keys ...string) (code Code, found bool) {
	values := map[string]string{"baseUrl": config.BaseURL, "server.url": config.Server.URL}
	for _, key := range keys {
		if values[key] != "" || config.Unexpanded[key] != nil {
			return Setting(config, key, values[key]), true
		}
	}
	return Raw("undefined"), false
}

// Settings spells the keys of a table. One whose variable is unset now has no value, and counts too.
func Settings(config workspace.Config, table string, values map[string]any) (entries []Entry) {
	if written, ok := config.Unexpanded[table].(map[string]any); ok {
		config.Unexpanded, values = map[string]any{}, written
		for name, value := range written {
			config.Unexpanded[table+"."+name] = value
		}
	}
	names := slices.Collect(maps.Keys(values))
	for key := range config.Unexpanded {
		if name, ok := strings.CutPrefix(key, table+"."); ok {
			names = append(names, name)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		entries = append(entries, Entry{name, Setting(config, table+"."+name, values[name])})
	}
	return entries
}

func settingCode(value any, text func(string) Code) Code {
	switch v := value.(type) {
	case string:
		return text(v)
	case int64:
		return Number(float64(v))
	case []any:
		items := make([]Code, len(v))
		for i, item := range v {
			items[i] = settingCode(item, text)
		}
		return Array(items...)
	case map[string]any:
		var entries []Entry
		for _, name := range slices.Sorted(maps.Keys(v)) {
			entries = append(entries, Entry{name, settingCode(v[name], text)})
		}
		return Object(entries...)
	}
	return Literal(value)
}

var variableInSetting = regexp.MustCompile(`\$?\$\{(\w+)\}`)

// Expanded spells a text that may hold ${NAME}. With orEmpty, a variable that stands alone is never undefined.
func Expanded(text string, orEmpty bool) Code {
	if found := variableInSetting.FindStringSubmatch(text); found != nil && text == "${"+found[1]+"}" {
		if orEmpty {
			return Code{Text: "process.env." + found[1] + " ?? ''"}
		}
		return Raw("process.env." + found[1])
	}
	var template strings.Builder
	done := 0
	for _, at := range variableInSetting.FindAllStringSubmatchIndex(text, -1) {
		if strings.HasPrefix(text[at[0]:], "$$") {
			template.WriteString(escape(text[done:at[0]]+text[at[0]+1:at[1]], '`'))
		} else {
			template.WriteString(escape(text[done:at[0]], '`') + "${process.env." + text[at[2]:at[3]] + " ?? ''}")
		}
		done = at[1]
	}
	if done == 0 {
		return String(text)
	}
	return Raw("`" + template.String() + escape(text[done:], '`') + "`")
}

// SupportSettings gives the settings that the support file reads in every library.
func SupportSettings(config workspace.Config) (entries []Entry) {
	if limit := config.Timeouts.Expect; limit > 0 {
		entries = append(entries, Entry{"expectTimeout", Number(float64(limit.Milliseconds()))})
	}
	if limit := config.Timeouts.Wait; limit > 0 {
		entries = append(entries, Entry{"waitTimeout", Number(float64(limit.Milliseconds()))})
	}
	if vars := Settings(config, "vars", config.Vars); len(vars) > 0 {
		entries = append(entries, Entry{"vars", Object(vars...)})
	}
	if rules := clickRules(config.ClickValidation); len(rules) > 0 {
		entries = append(entries, Entry{"clickValidation", Object(rules...)})
	}
	if config.LikePlaywright {
		entries = append(entries, Entry{"likePlaywright", Literal(true)})
	}
	return entries
}

func clickRules(clicks workspace.ClickValidation) (rules []Entry) {
	if clicks.ConsoleErrors != "" {
		rules = append(rules, Entry{"consoleErrors", String(clicks.ConsoleErrors)})
	}
	if clicks.Window > 0 {
		rules = append(rules, Entry{"windowMs", Number(float64(clicks.Window.Milliseconds()))})
	}
	var ignored []Code
	for _, pattern := range clicks.Ignore {
		ignored = append(ignored, String(pattern.Source()))
	}
	if len(ignored) > 0 {
		rules = append(rules, Entry{"ignore", Array(ignored...)})
	}
	return rules
}
