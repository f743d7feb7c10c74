package stdlib

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/schema"
)

// LaunchChrome opens a browser in the middle of a run.
func (library) LaunchChrome() interp.Tool {
	return interp.Tool{Name: "launchChrome", Doc: "Opens a browser.", Actions: []interp.Action{{Action: schema.Action{
		Effect: schema.Navigates, Launches: true, Hidden: true,
		Doc:     "Opens the run's own browser, or a further tab of it, as devharness does. A `browser` declaration is the shorter way to a second user.",
		Example: `launchChrome reference: "small phone test", width: 390, height: 844`,
		Params: schema.Params{
			holding(schema.NewPage, may("reference", schema.String, "The name by which `on` finds it. One that is open is used as it is.")),
			holding(schema.URL, may("url", schema.String, "The page to open.")),
			may("width", schema.Number, "The width of the page."),
			may("height", schema.Number, "The height of the page."),
			may("profile", schema.String, "The name of storage that lasts between runs."),
			may("forceNewInstance", schema.Boolean, "Give it cookies and storage of its own."),
			executable(may("chromeArgs", schema.ListOf(schema.String), "Further switches for the browser.")),
			hidden(may("headless", schema.Boolean, "Accepted for devharness. Only --headed opens a window.")),
			hidden(may("autoConnect", schema.Boolean, "Accepted for devharness. seq always connects.")),
			hidden(may("port", schema.Number, "Accepted for devharness. seq needs no port.")),
		},
	}, Run: launchChrome}}}
}

// launches remembers the browsers that steps launched, by their `port`; 0 stands for the latest.
type launches struct{ byPort map[int]interp.Page }

func launchChrome(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	if err := cmp.Or(inRange(call, "width", 1, largestViewport), inRange(call, "height", 1, largestViewport)); err != nil {
		return interp.Done(err)
	}
	name := call.Args.String("reference")
	if call.HasPage(name) && name != "" {
		if call.Args.Bool("forceNewInstance") {
			return interp.Done(fault.New(fault.BadArgs, "a browser or tab named `%s` is open already", name).WithNext("Choose another name, or leave out `forceNewInstance`."))
		}
		call.Launched(name)
		_, err := call.PageNamed(ctx, name)
		return interp.Done(err)
	}
	opened, err := openLaunched(ctx, call, name)
	if err != nil {
		return interp.Done(err)
	}
	call.Launched(name)
	launched := interp.RunState[launches](call)
	if launched.byPort == nil {
		launched.byPort = map[int]interp.Page{}
	}
	launched.byPort[0], launched.byPort[call.Args.Int("port")] = opened, opened
	if !call.Args.Has("url") {
		return interp.Done(nil)
	}
	address, err := call.URL(ctx, "url")
	if err != nil {
		return interp.Done(err)
	}
	return interp.Done(opened.Goto(ctx, address))
}

// openLaunched opens a browser or, as devharness does when one runs and nothing asks for another, a tab of that.
func openLaunched(ctx context.Context, call *interp.Call, name string) (interp.Page, error) {
	args := call.Args
	spec := interp.BrowserSpec{Name: name, Profile: args.String("profile"), Args: args.Strings("chromeArgs"), Width: args.Int("width"), Height: args.Int("height")}
	if err := checkSwitches(spec.Args); err != nil {
		return nil, err
	}
	launched := interp.RunState[launches](call).byPort
	if !call.HasPage("") || args.Bool("forceNewInstance") || spec.Profile != "" || len(spec.Args) > 0 || args.Has("port") && launched[args.Int("port")] == nil {
		return call.OpenBrowser(ctx, spec)
	}
	own, err := call.PageNamed(ctx, "")
	if args.Has("port") {
		own = launched[args.Int("port")]
	}
	tab, err := page.TabOf(own, err)
	if err == nil && name != "" {
		if tab, err = tab.Context().NewTab(ctx); err == nil {
			err = call.NamePage(name, tab)
		}
	}
	if err == nil && spec.Width+spec.Height > 0 {
		err = tab.SetViewport(ctx, cmp.Or(spec.Width, call.Settings().Width), cmp.Or(spec.Height, call.Settings().Height))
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
