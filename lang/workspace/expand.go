package workspace

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

var variablePattern = regexp.MustCompile(`\$?\$\{([A-Za-z_][A-Za-z0-9_]*)\}`)

// Expand replaces each ${NAME} in a setting with that environment variable, and also returns the values
// that it put in. $${NAME} stands for the text ${NAME}. A variable that is unset or empty is an error,
// since CI gives a missing secret as an empty one.
func Expand(text string) (expanded string, values []string, err error) {
	expanded = variablePattern.ReplaceAllStringFunc(text, func(written string) string {
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		}
		name := written[2 : len(written)-1]
		value := os.Getenv(name)
		if value == "" && err == nil {
			err = fmt.Errorf("the environment variable %s is not set", name)
		}
		values = append(values, value)
		return value
	})
	return expanded, values, err
}
