package workspace

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

var variablePattern = regexp.MustCompile(`\$?\$\{([A-Za-z_][A-Za-z0-9_]*)(:[-=?+][^}]*)?\}`)

// Expand replaces each ${NAME} in a setting with that environment variable, and also returns the values
// that it put in. $${NAME} stands for the text ${NAME}. A variable that is unset or empty is an error,
// since CI gives a missing secret as an empty one.
func Expand(text string) (expanded string, values []string, err error) {
	expanded = variablePattern.ReplaceAllStringFunc(text, func(written string) string {
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		}
		name := written[2 : len(written)-1]
		if name, _, isShell := strings.Cut(name, ":"); isShell {
			err = cmp.Or(err, fmt.Errorf("${%s:…} is the shell's syntax: write ${%[1]s}, and put another value under [env.NAME]", name))
		}
		value := os.Getenv(name)
		if value == "" && err == nil {
			err = fmt.Errorf("the environment variable %s is not set", name)
		}
		values = append(values, value)
		return value
	})
	return expanded, values, err
}

// mapStrings returns a copy of a TOML value with each string, at any depth, changed.
func mapStrings(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = mapStrings(item, change)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			fields[key] = mapStrings(field, change)
		}
		return fields
	}
	return value
}

func hasVariable(value any) (found bool) {
	mapStrings(value, func(text string) string {
		found = found || variablePattern.MatchString(text)
		return text
	})
	return found
}

// setExpanded stores a value that reads the environment. A key that takes a number or a boolean gets the one that the text spells.
func setExpanded(s setting, value any) error {
	var unset error
	value = mapStrings(value, func(text string) string {
		expanded, _, err := Expand(text)
		unset = cmp.Or(unset, err)
		return expanded
	})
	if unset != nil {
		return unset
	}
	err := s.set(value)
	if text, isText := value.(string); err != nil && isText {
		var spelled struct{ Value any }
		if toml.Unmarshal([]byte("Value = "+text), &spelled) == nil && s.set(spelled.Value) == nil {
			return nil
		}
	}
	if err != nil {
		return fmt.Errorf("with its environment variables filled in, it %w", err)
	}
	return nil
}

// UnsetVariables lists the environment variables that the settings read, in any project, and that are not set.
// Of the [origins], only those count that a base URL lies in.
func (c Config) UnsetVariables() []string {
	var names []string
	for key, written := range c.Unexpanded {
		if key == "server.command" || strings.HasPrefix(key, "origins.") && !c.isOwnOrigin(key) {
			continue
		}
		mapStrings(written, func(text string) string {
			for _, match := range variablePattern.FindAllStringSubmatch(text, -1) {
				if !strings.HasPrefix(match[0], "$$") && os.Getenv(match[1]) == "" {
					names = append(names, match[1])
				}
			}
			return text
		})
	}
	for _, project := range c.Projects {
		names = append(names, project.Config.UnsetVariables()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c Config) isOwnOrigin(key string) bool {
	site, err := url.Parse(cmp.Or(c.BaseURL, c.Server.URL))
	if err != nil {
		return false
	}
	rest, found := strings.CutPrefix(strings.ToLower(key), strings.ToLower("origins."+site.Scheme+"://"+site.Host))
	rest = strings.TrimPrefix(rest, "/")
	// An origin that is itself read from the environment is there to follow the base URL.
	return found && (strings.HasPrefix(rest, ".auth.") || strings.HasPrefix(rest, ".headers.")) || strings.HasPrefix(key, "origins.${")
}
