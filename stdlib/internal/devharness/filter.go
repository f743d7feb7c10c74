package devharness

import (
	"context"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"seq/interp/fault"
	"seq/interp/value"
)

// filterTime bounds a filter that runs outside the page.
const filterTime = 2 * time.Second

// boundRegexes is needed because an interrupt does not stop goja inside a regex.
var boundRegexes = sync.OnceFunc(func() { regexp2.DefaultMatchTimeout = filterTime })

// runFilter runs a `where` that names nothing but `item`, `index` and JavaScript's own built-ins,
// so that a sequence of requests needs no browser.
func runFilter(ctx context.Context, script value.Script) (verdict value.Value, needsPage bool, err error) {
	boundRegexes()
	vm := goja.New()
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	vm.SetMaxCallStackSize(1000)
	ctx, cancel := context.WithTimeout(ctx, filterTime)
	defer cancel()
	defer context.AfterFunc(ctx, func() { vm.Interrupt("it ran out of time") })()

	names := &freeNames{vm: vm, args: map[string]goja.Value{}}
	parse, _ := goja.AssertFunction(vm.Get("JSON").ToObject(vm).Get("parse"))
	for i, arg := range script.Args {
		names.args[value.HoleName(i)], err = parse(goja.Undefined(), vm.ToValue(string(value.JSON(arg))))
		if err != nil {
			return nil, false, err
		}
	}
	compiled, err := vm.RunString("(function () { with (this) return " + script.Code + " })")
	filter, ok := goja.AssertFunction(compiled)
	if err != nil || !ok {
		return nil, true, nil //nolint:nilerr // The page may know syntax that goja does not, and will report the rest.
	}
	result, err := filter(vm.NewDynamicObject(names))
	if names.foreign {
		return nil, true, nil
	}
	// goja takes a regex that timed out for one that did not match.
	if err == nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, false, fault.New(fault.EvalError, "the filter failed: %v", err)
	}
	return result.ToBoolean(), false, nil
}

// freeNames sees every name that a filter does not bind itself, and notes any that only a page could have.
type freeNames struct {
	vm      *goja.Runtime
	args    map[string]goja.Value
	foreign bool
}

func (n *freeNames) Has(name string) bool {
	_, isArg := n.args[name]
	n.foreign = n.foreign || name == "globalThis" || !isArg && n.vm.GlobalObject().Get(name) == nil
	return isArg
}

func (n *freeNames) Get(name string) goja.Value  { return n.args[name] }
func (n *freeNames) Set(string, goja.Value) bool { return false }
func (n *freeNames) Delete(string) bool          { return false }
func (n *freeNames) Keys() []string              { return nil }
