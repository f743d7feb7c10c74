package reader

import "seq/lang/convert/internal/steptable"

// deviceCall reads the methods of page.keyboard, page.mouse, page.touchscreen and page.clock.
func (r *pageReader) deviceCall(p *page, device, name string, args []value) value {
	if device == "clock" {
		if result, ok := r.clockCall(p, name, args); ok {
			return result
		}
	}
	switch device + "." + name {
	case "keyboard.insertText":
		name = "type"
	case "touchscreen.tap":
		return r.action(steptable.InSupportWithPage, p, "tapAt", args)
	}
	return r.action(steptable.Receiver(device), p, name, args)
}
