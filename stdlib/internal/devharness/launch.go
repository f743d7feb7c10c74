package devharness

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
	"seq/stdlib/internal/debugger"
)

func launchChromeTool() interp.Tool {
	return interp.Tool{Name: "launchChrome", Doc: "Opens a browser.", Actions: []interp.Action{
		interp.NewAction(launchChrome, schema.Action{
			Effect: schema.Navigates, Launches: true, Hidden: true,
			Doc: "Opens the run's own browser, or a further tab of it, as devharness does. " +
				"A `browser` declaration is the shorter way to a second user.",
			Example: `launchChrome reference: "small phone test", width: 390, height: 844`,
		}),
	}}
}

type launchArgs struct {
	Reference        string   `is:"newPage" doc:"The name by which [on] finds it. One that is open is used as it is."`
	URL              *string  `is:"url" doc:"The page to open."`
	Width            int      `min:"1" max:"16384" doc:"The width of the page."`
	Height           int      `min:"1" max:"16384" doc:"The height of the page."`
	Profile          string   `doc:"The name of storage that lasts between runs."`
	ForceNewInstance bool     `doc:"Give it cookies and storage of its own."`
	ChromeArgs       []string `is:"chromium executable" doc:"Further switches for the browser."`
	Headless         bool     `is:"hidden" doc:"Accepted for devharness. Only --headed opens a window."`
	AutoConnect      bool     `is:"hidden" doc:"Accepted for devharness. seq always connects."`
	Port             *int     `is:"hidden" doc:"Accepted for devharness. seq needs no port."`
}

// launches remembers the browsers that steps launched, by their `port`; 0 stands for the latest.
type launches struct{ byPort map[int]interp.Page }

func launchChrome(ctx context.Context, call *interp.Call, args launchArgs) (interp.Answer, error) {
	name := args.Reference
	if call.HasPage(name) && name != "" {
		if args.ForceNewInstance {
			return interp.Done(fault.New(fault.BadArgs, "a browser or tab named `%s` is open already", name).
				WithNext("Choose another name, or leave out `forceNewInstance`."))
		}
		call.PreferPage(name)
		_, err := call.PageNamed(ctx, name)
		return interp.Done(err)
	}
	opened, err := openLaunched(ctx, call, args)
	if err != nil {
		return interp.Done(err)
	}
	call.PreferPage(name)
	launched := interp.RunState[launches](call)
	if launched.byPort == nil {
		launched.byPort = map[int]interp.Page{}
	}
	launched.byPort[0] = opened
	if args.Port != nil {
		launched.byPort[*args.Port] = opened
	}
	if args.URL == nil {
		return interp.Done(nil)
	}
	address, err := call.Address(ctx, *args.URL)
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(opened.Goto(ctx, address))
}

// openLaunched opens a browser or, as devharness does when one runs and nothing asks for another, a tab of that.
func openLaunched(ctx context.Context, call *interp.Call, args launchArgs) (interp.Page, error) {
	name := args.Reference
	spec := interp.BrowserSpec{Name: name, Profile: args.Profile, Args: args.ChromeArgs, Width: args.Width, Height: args.Height}
	if err := checkSwitches(spec.Args); err != nil {
		return nil, err
	}
	launched := interp.RunState[launches](call).byPort
	onNewPort := args.Port != nil && launched[*args.Port] == nil
	if !call.HasPage("") || args.ForceNewInstance || spec.Profile != "" || len(spec.Args) > 0 || onNewPort {
		return call.OpenBrowser(ctx, spec)
	}
	own, err := call.PageNamed(ctx, "")
	if args.Port != nil {
		own = launched[*args.Port]
	}
	tab, err := page.TabOf(own, err)
	if err == nil && name != "" {
		tab, err = tab.Context().NewTab(ctx)
		if err == nil {
			err = call.NamePage(name, tab)
		}
	}
	if err == nil && spec.Width+spec.Height > 0 {
		err = tab.Screen.SetViewport(ctx, cmp.Or(spec.Width, call.Settings().Width), cmp.Or(spec.Height, call.Settings().Height))
	}
	return tab, err
}

var unsafeSwitch = regexp.MustCompile(`^--?[\w-]*(launcher|cmd-prefix|subprocess-path|remote-debugging|user-data-dir)`)

// checkSwitches keeps a sequence from starting a program of its choice, or from taking the browser from seq.
func checkSwitches(switches []string) error {
	for _, arg := range switches {
		if !strings.HasPrefix(arg, "--") || unsafeSwitch.MatchString(strings.ToLower(arg)) {
			return fault.New(fault.BadArgs, "`chromeArgs` may not hold %q", arg).
				WithNext("Give switches that start with --, and none that names a program, a debugging port or a profile folder.")
		}
	}
	return nil
}

// preferringLaunched has `connectDebugger` name the browser that was launched on its port, if there is one.
func preferringLaunched(connect interp.Behaviour) interp.Behaviour {
	return func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
		args, err := interp.Decode[debugger.ConnectArgs](call.Args)
		launched := interp.RunState[launches](call).byPort[args.Port]
		if err != nil || launched == nil {
			return connect(ctx, call)
		}
		if named, _ := call.PageNamed(ctx, args.Reference); named == launched {
			return interp.Done(nil)
		}
		return interp.Done(call.NamePage(args.Reference, launched))
	}
}
