package schema

import (
	"fmt"
	"slices"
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
	return !p.ChromiumOnly || value == false || slices.Contains(p.Portable, fmt.Sprint(value))
}
