// Package dateformat spells a time by the formats of the built-in `date`.
package dateformat

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Advice goes with an error of Format.
const Advice = "Use YYYY YY, MMMM MMM MM M, DD D, dddd ddd, HH H hh h A a, mm m, ss s SSS and Z; put other letters in [brackets]."

const isoFormat = "YYYY-MM-DDTHH:mm:ss.SSSZ"

// layouts gives Go's layout for the tokens of a format that have one.
var layouts = map[string]string{
	"YYYY": "2006", "YY": "06",
	"MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1",
	"DD": "02", "D": "2", "dddd": "Monday", "ddd": "Mon",
	"HH": "15", "hh": "03", "h": "3", "A": "PM", "a": "pm",
	"mm": "04", "m": "4", "ss": "05", "s": "5",
	"Z": "Z07:00", "T": "T",
}

// tokenPattern matches a text in brackets, a run of one of the letters that tokens are made of, or any other word.
var tokenPattern = regexp.MustCompile(`\[[^\]]*\]|Y+|M+|D+|d+|H+|h+|m+|s+|S+|[AaZT]|[A-Za-z]+`)

// Format spells a time, in ISO 8601 if the format is empty. It fails on a letter that is no token.
func Format(moment time.Time, format string) (string, error) {
	var unknown string
	text := tokenPattern.ReplaceAllStringFunc(cmp.Or(format, isoFormat), func(token string) string {
		switch layout, known := layouts[token]; {
		case known:
			return moment.Format(layout)
		case token == "H":
			return strconv.Itoa(moment.Hour())
		case token == "SSS":
			return fmt.Sprintf("%03d", moment.Nanosecond()/1e6)
		case strings.HasPrefix(token, "["):
			return token[1 : len(token)-1]
		}
		unknown = cmp.Or(unknown, token)
		return ""
	})
	if unknown != "" {
		return "", fmt.Errorf("`%s` means nothing in a date's format", unknown)
	}
	return text, nil
}
