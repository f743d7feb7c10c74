package interp

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// filterTime bounds a filter that runs outside the page.
const filterTime = 2 * time.Second

// passesFilter runs devharness's `where`, which is JavaScript about `item` and `index`. One that names
// nothing else but JavaScript's own built-ins runs here, so that a sequence of requests needs no browser.
func (sc *Scope) passesFilter(ctx context.Context, filter ir.Expr, item value.Value, index float64) (passes bool, err error) {
	err = sc.within(ctx, sc.session.settings.Timeouts.Step, func(ctx context.Context) error {
		look := sc.newLook(ctx, 0)
		script, err := look.script(filter)
		if err != nil {
			return err
		}
		at := len(script.Args)
		script.Code = fmt.Sprintf("((item, index) => !!(%s\n))(%s, %s)", script.Code, value.HoleName(at), value.HoleName(at+1))
		script.Args = append(script.Args, item, index)
		verdict, needsPage, err := runOutsidePage(ctx, script)
		if needsPage {
			if err := sc.settle(ctx); err != nil {
				return err
			}
			verdict, err = look.run(script)
		}
		passes = verdict == true
		return err
	})
	return passes, err
}

// boundRegexes is needed because an interrupt does not stop goja inside a regex.
var boundRegexes = sync.OnceFunc(func() { regexp2.DefaultMatchTimeout = filterTime })

func runOutsidePage(ctx context.Context, script value.Script) (verdict value.Value, needsPage bool, err error) {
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
		if names.args[value.HoleName(i)], err = parse(goja.Undefined(), vm.ToValue(string(value.JSON(arg)))); err != nil {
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
