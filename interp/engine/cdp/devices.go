package cdp

import (
	"github.com/go-rod/rod/lib/devices"

	"seq/interp/engine"
)

// Devices lists the devices that are known by name.
func Devices() []engine.Device {
	var known []engine.Device
	for _, d := range []devices.Device{
		devices.IPhone5orSE, devices.IPhone6or7or8, devices.IPhone6or7or8Plus, devices.IPhoneX, devices.Pixel2, devices.Pixel2XL,
		devices.GalaxyS5, devices.GalaxyFold, devices.MotoG4, devices.SurfaceDuo, devices.Nexus7, devices.Nexus10,
		devices.IPadMini, devices.IPad, devices.IPadPro,
	} {
		size := d.Screen.Vertical
		screen := engine.Screen{Width: size.Width, Height: size.Height, Scale: d.Screen.DevicePixelRatio, Mobile: true, Touch: true}
		known = append(known, engine.Device{Name: d.Title, UserAgent: d.UserAgent, Screen: screen})
	}
	return append(known, newerPhones()...)
}

// newerPhones came after rod's list.
func newerPhones() []engine.Device {
	phone := func(name, agent string, width, height int, scale float64) engine.Device {
		screen := engine.Screen{Width: width, Height: height, Scale: scale, Mobile: true, Touch: true}
		return engine.Device{Name: name, UserAgent: agent, Screen: screen}
	}
	const (
		iOS = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) " +
			"Version/17.5 Mobile/15E148 Safari/604.1"
		// Chrome gives this system and model on every Android phone.
		android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
	)
	return []engine.Device{
		phone("iPhone 11", iOS, 414, 896, 2), phone("iPhone 12", iOS, 390, 844, 3), phone("iPhone 13", iOS, 390, 844, 3),
		phone("iPhone 14", iOS, 390, 844, 3), phone("iPhone 15", iOS, 393, 852, 3),
		phone("Pixel 5", android, 393, 851, 2.75), phone("Pixel 7", android, 412, 915, 2.625),
	}
}
