package engine

import (
	"slices"
	"time"
)

// Emulation is what a context's pages are told about their surroundings. The zero value of a field leaves the truth.
type Emulation struct {
	Media                       Media
	Locale, Timezone, UserAgent string
	Screen                      Screen
	Position                    *Position
	// Headers go with the requests to each origin, by way of Interception. The maps are replaced, never changed.
	Headers map[string]map[string]string
	// Permissions are granted to every site, by Playwright's names.
	Permissions []string
	Network     Conditions
	// CPUSlowdown is a factor.
	CPUSlowdown float64
}

// Media is what media queries see.
type Media struct{ Type, ColorScheme, ReducedMotion, ForcedColors string }

// Screen is a device's display.
type Screen struct {
	Width, Height int
	Scale         float64
	Mobile, Touch bool
}

// Position is a place on Earth, with its accuracy in metres.
type Position struct{ Latitude, Longitude, Accuracy float64 }

// Conditions slow the network. The rates are in bytes a second.
type Conditions struct {
	Offline  bool
	Latency  time.Duration
	Down, Up float64
}

// Device is a phone or a tablet that can be emulated.
type Device struct {
	Name, UserAgent string
	Screen          Screen
}

// Granted lists the permissions, with the one that an emulated position implies.
func (e Emulation) Granted() []string {
	names := slices.Clone(e.Permissions)
	if e.Position != nil {
		names = append(names, "geolocation")
	}
	slices.Sort(names)
	return slices.Compact(names)
}
