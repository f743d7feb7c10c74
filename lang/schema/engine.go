package schema

import (
	"fmt"
	"slices"
	"strings"
)

// The engines that a run can use.
const (
	Chromium = "chromium"
	Firefox  = "firefox"
)

// FirefoxTakes reports whether Firefox can do what a value of the parameter asks for. A list is judged by its items.
func (p Param) FirefoxTakes(value any) bool {
	if items, isList := value.([]any); isList {
		return !slices.ContainsFunc(items, func(item any) bool { return !p.FirefoxTakes(item) })
	}
	if text, isText := value.(string); isText && p.Use == Key {
		chord, _ := ParseChord(text)
		return !slices.ContainsFunc(strings.Fields(chromiumKeys), func(key string) bool { return slices.Contains(chord, key) })
	}
	return !p.ChromiumOnly || value == false || slices.Contains(p.Portable, fmt.Sprint(value))
}
