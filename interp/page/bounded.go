package page

import (
	"slices"
	"strings"
)

// bounded appends to a log. Once that is a quarter over its limit, the oldest entries go: the
// expendable ones first, if that is given.
func bounded[T any](log []T, entry T, limit int, expendable func(T) bool) []T {
	if !isFull(log, limit) {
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

// isFull reports whether the next entry makes bounded drop some.
func isFull[T any](log []T, limit int) bool { return len(log) >= limit+limit/4 }

// clipped cuts a text that would make a log large.
func clipped(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(strings.Clone(text[:most]), "") + "…"
}
