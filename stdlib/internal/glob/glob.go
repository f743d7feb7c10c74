// Package glob matches addresses as Playwright's globs do.
package glob

import (
	"errors"
	"regexp"
	"strings"
)

// Compile reads a glob, which must match the whole address. * stands for any text without a slash,
// ** for any text, and {a,b} for a or b; a backslash takes the next character as it is.
func Compile(glob string) (*regexp.Regexp, error) {
	var source strings.Builder
	inGroup := false
	for rest := glob; rest != ""; {
		token, meaning := next(rest, inGroup)
		if token == "{" && inGroup || token == "}" && !inGroup {
			return nil, errors.New("its braces do not pair up")
		}
		inGroup = token == "{" || inGroup && token != "}"
		source.WriteString(meaning)
		rest = rest[len(token):]
	}
	if inGroup {
		return nil, errors.New("its braces do not pair up")
	}
	return regexp.Compile("^" + source.String() + "$")
}

// next returns the first token of a glob, and the regex for it.
func next(glob string, inGroup bool) (token, meaning string) {
	switch {
	case strings.HasPrefix(glob, "/**/"):
		return "/**/", "/(?:.+/)?"
	case strings.HasPrefix(glob, "**"):
		return glob[:len(glob)-len(strings.TrimLeft(glob, "*"))], ".*"
	case glob[0] == '*':
		return "*", "[^/]*"
	case glob[0] == '{':
		return "{", "(?:"
	case glob[0] == '}':
		return "}", ")"
	case glob[0] == ',' && inGroup:
		return ",", "|"
	case glob[0] == '\\' && len(glob) > 1:
		return glob[:2], regexp.QuoteMeta(glob[1:2])
	}
	return glob[:1], regexp.QuoteMeta(glob[:1])
}

// Wildcard returns a pattern for the browser, in which * is any text, that matches all that the glob does.
func Wildcard(glob string) string {
	var wildcard strings.Builder
	for rest, inGroup := glob, false; rest != ""; {
		token, _ := next(rest, inGroup)
		inGroup = token == "{" || inGroup && token != "}"
		if !inGroup && !strings.ContainsAny(token, `*?}\`) {
			wildcard.WriteString(token)
		} else if !strings.HasSuffix(wildcard.String(), "*") {
			wildcard.WriteByte('*')
		}
		rest = rest[len(token):]
	}
	return wildcard.String()
}
