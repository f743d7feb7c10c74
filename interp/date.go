package interp

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no time zones of their own.

	"seq/interp/fault"
	"seq/interp/value"
)

const isoFormat = "YYYY-MM-DDTHH:mm:ss.SSSZ"

// dateLayouts gives Go's layout for the tokens of a format that have one.
var dateLayouts = map[string]string{
	"YYYY": "2006", "YY": "06",
	"MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1",
	"DD": "02", "D": "2", "dddd": "Monday", "ddd": "Mon",
	"HH": "15", "hh": "03", "h": "3", "A": "PM", "a": "pm",
	"mm": "04", "m": "4", "ss": "05", "s": "5",
	"Z": "Z07:00", "T": "T",
}

// dateToken matches a text in brackets, a run of one of the letters that tokens are made of, or any other word.
var dateToken = regexp.MustCompile(`\[[^\]]*\]|Y+|M+|D+|d+|H+|h+|m+|s+|S+|[AaZT]|[A-Za-z]+`)

func date(args *value.Object) (value.Value, error) {
	const first, last = -62135596800000, 253402300799999 // The years 1 to 9999.
	ms := math.Floor(args.Number("time"))
	if ms < first || ms > last {
		return nil, fault.New(fault.BadArgs, "%s ms since 1970 is outside the years 1 to 9999", value.Show(ms))
	}
	zone, err := time.LoadLocation(args.String("timezone"))
	if err != nil || zone == time.Local {
		return nil, fault.New(fault.BadArgs, "%q is not a time zone", args.String("timezone")).WithNext(`Write one such as "Europe/Berlin".`)
	}
	moment := time.UnixMilli(int64(ms)).In(zone)
	var unknown string
	text := dateToken.ReplaceAllStringFunc(cmp.Or(args.String("format"), isoFormat), func(token string) string {
		switch layout, known := dateLayouts[token]; {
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
		return nil, fault.New(fault.BadArgs, "`%s` means nothing in a date's format", unknown).
			WithNext("Use YYYY YY, MMMM MMM MM M, DD D, dddd ddd, HH H hh h A a, mm m, ss s SSS and Z; put other letters in [brackets].")
	}
	return value.Bounded(text)
}
