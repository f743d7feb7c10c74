// Package stdlib holds the tools that steps run, one file each, declaration and behaviour side by side.
package stdlib

import (
	"reflect"
	"sync"

	"seq/interp"
	"seq/lang/schema"
)

// library has one exported method for each tool, in that tool's file, and Tools finds them all.
// So adding a tool touches no list, and nothing registers itself at start-up.
type library struct{}

// Tools returns the built-in tools. A program may add its own before it calls interp.NewToolbox.
func Tools() []interp.Tool {
	methods := reflect.ValueOf(library{})
	tools := make([]interp.Tool, methods.NumMethod())
	for i := range tools {
		tools[i] = methods.Method(i).Interface().(func() interp.Tool)()
	}
	return tools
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
