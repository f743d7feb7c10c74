// Package bounded keeps the logs of a long run from growing without end.
package bounded

import (
	"slices"
	"strings"
)

// Append appends to a log. Once that is a quarter over its limit, the oldest entries go: the
// expendable ones first, if that is given.
func Append[T any](log []T, entry T, limit int, expendable func(T) bool) []T {
	if !IsFull(log, limit) {
		return append(log, entry)
	}
	log = append(log, entry)
	excess := len(log) - limit
	if expendable != nil {
		log = slices.DeleteFunc(log, func(old T) bool {
			if excess == 0 || !expendable(old) {
				return false
			}
			excess--
			return true
		})
	}
	return slices.Delete(log, 0, excess)
}

// IsFull reports whether the next entry makes Append drop some.
func IsFull[T any](log []T, limit int) bool { return len(log) >= limit+limit/4 }

// Text cuts a text that would make a log large.
func Text(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(strings.Clone(text[:most]), "") + "…"
}
