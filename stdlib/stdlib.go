// Package stdlib lists the built-in tools, and supplies runs with browsers.
package stdlib

import (
	"slices"
	"sync"

	"seq/interp"
	"seq/lang/schema"
	"seq/stdlib/internal/control"
	"seq/stdlib/internal/debugger"
	"seq/stdlib/internal/devharness"
	"seq/stdlib/internal/emulate"
	"seq/stdlib/internal/input"
	"seq/stdlib/internal/inspect"
	"seq/stdlib/internal/navigate"
	"seq/stdlib/internal/network"
	"seq/stdlib/internal/screenshot"
	"seq/stdlib/internal/storage"
)

// Tools returns the built-in tools. A program may add its own before it calls interp.NewToolbox.
func Tools() []interp.Tool {
	return devharness.Extend(slices.Concat(
		control.Tools(),
		debugger.Tools(),
		emulate.Tools(),
		input.Tools(),
		inspect.Tools(),
		navigate.Tools(),
		network.Tools(),
		screenshot.Tools(),
		storage.Tools(),
	))
}

// Toolbox returns the built-in tools, ready to run.
func Toolbox() *interp.Toolbox { return toolbox() }

// Schemas returns the declarations of the built-in tools.
func Schemas() *schema.Registry { return toolbox().Schemas }

var toolbox = sync.OnceValue(func() *interp.Toolbox {
	box, err := interp.NewToolbox(Tools()...)
	if err != nil {
		panic(err) // A fault in this package's declarations, which any test meets.
	}
	return box
})
