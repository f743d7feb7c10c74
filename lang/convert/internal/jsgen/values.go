package jsgen

import (
	_ "embed"
	"regexp"
)

// Values is the TypeScript source of the functions that generated code calls for plain data.
// A target puts it in its support module, and calls resetValues before each test.
//
//go:embed values.ts
var Values string

// Exports lists the functions and constants that a module's source exports.
func Exports(source string) []string {
	var names []string
	for _, found := range regexp.MustCompile(`(?m)^export (?:async )?(?:function\*?|const) (\w+)`).FindAllStringSubmatch(source, -1) {
		names = append(names, found[1])
	}
	return names
}
