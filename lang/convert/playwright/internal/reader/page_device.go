package reader

import "seq/lang/convert/internal/steptable"

// deviceCall reads the methods of page.keyboard, page.mouse, page.touchscreen and page.clock.
func (r *pageReader) deviceCall(p *page, device, name string, args []value) value {
	if device == "clock" {
		if result, ok := r.clockCall(p, name, args); ok {
			return result
		}
	}
	if device == "keyboard" && (name == "down" || name == "up") {
		change(r, &r.test.holdsKeys, name == "down")
	}
	if device == "touchscreen" && name == "tap" {
		return r.action(steptable.InSupportWithPage, p, "tapAt", args)
	}
	return r.action(steptable.Receiver(device), p, name, args)
}
