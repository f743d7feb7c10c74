// Package jsregex compiles and runs JavaScript's regular expressions, under a time limit.
package jsregex

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// matchLimit stops a pattern that backtracks without end.
const matchLimit = 2 * time.Second

var errTooSlow = fmt.Errorf("the regex did not finish within %v", matchLimit)

// Regex is a compiled pattern.
type Regex struct{ compiled *regexp2.Regexp }

// Source gives the pattern of a regex that was compiled without flags.
func (r *Regex) Source() string { return r.compiled.String() }

// FlagError reports a flag that JavaScript does not have, or one given twice.
type FlagError struct {
	Flag     rune
	Repeated bool
}

func (e *FlagError) Error() string {
	if e.Repeated {
		return fmt.Sprintf("the regex flag `%c` is given twice", e.Flag)
	}
	return fmt.Sprintf("unknown regex flag `%c`; the flags are d, g, i, m, s, u, v and y", e.Flag)
}

// Compile reads a pattern as `new RegExp(pattern, flags)` does.
func Compile(pattern, flags string) (*Regex, error) {
	options, sticky := regexp2.ECMAScript, false
	for i, flag := range flags {
		if strings.ContainsRune(flags[:i], flag) {
			return nil, &FlagError{Flag: flag, Repeated: true}
		}
		switch flag {
		case 'i':
			options |= regexp2.IgnoreCase
		case 'm':
			options |= regexp2.Multiline
		case 's':
			options |= regexp2.Singleline
		case 'u', 'v':
			options |= regexp2.Unicode
		case 'y':
			sticky = true
		case 'g', 'd':
		default:
			return nil, &FlagError{Flag: flag}
		}
	}
	if err := foreignGroup(pattern); err != nil {
		return nil, err
	}
	compiled, err := regexp2.Compile(pattern, options)
	if err == nil && sticky {
		compiled, err = regexp2.Compile(`(?<![\s\S])(?:`+pattern+`)`, options)
	}
	if err != nil {
		reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return nil, errors.New(reason)
	}
	compiled.MatchTimeout = matchLimit
	return &Regex{compiled}, nil
}

// foreignGroup finds a group that the engine knows and JavaScript does not, so that a pattern
// means the same here, in a page and in exported code.
func foreignGroup(pattern string) error {
	for i, inClass := 0, false; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case !inClass && strings.HasPrefix(pattern[i:], "(?"):
			kind := pattern[i+2:]
			rest := strings.TrimLeft(kind, "ims-")
			if rest != kind && strings.HasPrefix(rest, ")") {
				return fmt.Errorf("JavaScript has no (?%s): flags go after the last slash", kind[:len(kind)-len(rest)])
			} else if !strings.HasPrefix(rest, ":") && strings.IndexAny(kind, "=!<") != 0 {
				return errors.New("in JavaScript, a group that starts with (? goes on with :, =, !, <=, <! or <name>")
			}
		}
	}
	return nil
}

// Find returns the first match and then its groups, or nil if there is none.
// Running out of time is an error, never "no match".
func (r *Regex) Find(text string) ([]string, error) {
	match, err := r.compiled.FindStringMatch(text)
	if err != nil {
		return nil, errTooSlow
	}
	if match == nil {
		return nil, nil
	}
	var groups []string
	for _, group := range match.Groups() {
		groups = append(groups, group.String())
	}
	return groups, nil
}

// FirstGroup returns that of the first match, or the match itself if it has no group.
// A group need not take part in its match: that of `(a)?b` does not in "b".
func (r *Regex) FirstGroup(text string) (group string, tookPart, found bool, err error) {
	match, err := r.compiled.FindStringMatch(text)
	if err != nil {
		return "", false, false, errTooSlow
	}
	if match == nil {
		return "", false, false, nil
	}
	first := match.Groups()[min(1, match.GroupCount()-1)]
	return first.String(), len(first.Captures) > 0, true, nil
}

// Matches reports whether the text holds a match.
func (r *Regex) Matches(text string) (bool, error) {
	groups, err := r.Find(text)
	return groups != nil, err
}
