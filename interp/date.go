package interp

import (
	"math"
	"time"
	_ "time/tzdata" // Windows and small containers have no time zones of their own.

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/dateformat"
)

func date(since1970 float64, format, timezone string) (value.Value, error) {
	const first, last = -62135596800000, 253402300799999 // The years 1 to 9999.
	ms := math.Floor(since1970)
	if ms < first || ms > last {
		return nil, fault.New(fault.BadArgs, "%s ms since 1970 is outside the years 1 to 9999", value.Show(ms))
	}
	zone, err := time.LoadLocation(timezone)
	if err != nil || zone == time.Local {
		return nil, fault.New(fault.BadArgs, "%q is not a time zone", timezone).WithNext(`Write one such as "Europe/Berlin".`)
	}
	text, err := dateformat.Format(time.UnixMilli(int64(ms)).In(zone), format)
	if err != nil {
		return nil, fault.New(fault.BadArgs, "%w", err).WithNext(dateformat.Advice)
	}
	return value.Bounded(text)
}
