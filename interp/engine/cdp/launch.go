package cdp

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/engine/internal/link"
	"seq/interp/fault"
	"seq/interp/internal/process"
)

// Launch starts a browser. ctx bounds the start only; Close ends the browser.
func Launch(ctx context.Context, options engine.LaunchOptions) (*Browser, error) {
	var err error
	if options.Profile != "" {
		options.Profile, err = filepath.Abs(options.Profile)
		if err != nil {
			return nil, fault.New(fault.NoBrowser, "the profile folder cannot be used: %w", err)
		}
	}
	candidates := []string{options.Executable}
	if options.Executable == "" {
		candidates, err = findAll(options.Headed)
		if err != nil {
			return nil, err
		}
	}
	var first *fault.Error
	for i, executable := range candidates {
		options.Executable = executable
		b, failure := launchWithin(ctx, options, len(candidates)-i)
		switch {
		case failure == nil:
			return b, nil
		case errors.Is(ctx.Err(), context.Canceled):
			return nil, engine.ContextFault(ctx)
		case first == nil:
			first = failure
		default:
			first.Found = append(first.Found, "also tried: "+failure.Message)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return nil, first
}

// launchWithin leaves the candidates that follow a part of the time, should this one hang.
func launchWithin(ctx context.Context, options engine.LaunchOptions, candidatesLeft int) (*Browser, *fault.Error) {
	if deadline, ok := ctx.Deadline(); ok && candidatesLeft > 1 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	started, err := process.Start(options.Executable, options.Profile, switches(options, os.Geteuid() == 0))
	if err != nil {
		return nil, startFailure(options, err, nil)
	}
	transport := wire.Pipe(started.From, started.To)
	if options.Wrap != nil {
		transport = options.Wrap(transport)
	}
	b := newBrowser(transport)
	b.Process = started
	if options.Profile != "" {
		b.Quit = b.quitInOrder
	}
	product, err := b.Version(ctx)
	if err == nil {
		// Only the headless shell calls itself so.
		b.isFull = !strings.HasPrefix(product, "HeadlessChrome")
		b.promptsForPasswords = b.isFull && !options.Headed
		err = b.watchTargets(ctx)
	}
	if err != nil {
		_ = b.Close() // The failure to start is the one to report.
		return nil, startFailure(options, err, started.Output())
	}
	return b, nil
}

func startFailure(options engine.LaunchOptions, err error, output []string) *fault.Error {
	advice := "Run it by hand to see what it lacks."
	switch {
	case strings.Contains(strings.Join(output, " "), "sandbox"):
		advice = "Its sandbox cannot start. Allow user namespaces, or install your system's chromium-sandbox package."
	case options.Headed:
		advice = "A headed browser needs a display and a full Chromium; try without --headed."
	case options.Profile != "":
		advice = "Close any other browser that uses the profile " + options.Profile + "."
	}
	return fault.New(fault.NoBrowser, "%s did not start: %w", options.Executable, err).WithFound(output...).
		WithNext("%s Or set SEQ_BROWSER to another Chromium, Chrome or Edge.", advice)
}

// switches returns the command line. None of it changes what a page does for a person.
func switches(options engine.LaunchOptions, root bool) []string {
	args := []string{
		"--no-first-run", "--no-default-browser-check", "--no-startup-window", "--disable-search-engine-choice-screen",
		"--password-store=basic", "--use-mock-keychain", "--force-color-profile=srgb",
		// The browser itself calls nobody.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--disable-default-apps", "--disable-component-extensions-with-background-pages", "--disable-domain-reliability",
		"--disable-client-side-phishing-detection", "--disable-field-trial-config", "--metrics-recording-only", "--no-pings",
		// Every tab runs as the one in front does.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		// Steps come faster than a person's, and no one is there to answer the browser's own questions.
		"--allow-pre-commit-input", "--disable-ipc-flooding-protection", "--disable-popup-blocking",
		"--disable-hang-monitor", "--disable-prompt-on-repost", "--disable-back-forward-cache",
		// The headless shell would keep frames from other sites in process, unlike the browsers that people use.
		"--site-per-process",
	}
	if !options.Headed {
		args = append(args, "--headless", "--hide-scrollbars", "--mute-audio", "--disable-gpu",
			"--deny-permission-prompts", // As the headless shell does. Full Chromium would wait for an answer.
			"--window-size=1280,720",    // The usual viewport, which then needs no second layout.
			// A mouse is there, though no window system says so.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	} else {
		args = append(args, "--window-size=1290,860") // Room for the usual viewport, which a smaller window would cut off.
	}
	if !options.Headed && runtime.GOOS == "linux" {
		args = append(args, "--in-process-gpu", "--no-unsandboxed-zygote") // The latter is there to start the GPU process.
	}
	if runtime.GOOS == "windows" {
		// Chrome and Edge would hand over to a second process, which has neither the pipe nor our process id.
		args = append(args, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch", "--disable-features=AutoDeElevate")
	}
	if process.SharedMemoryIsSmall() {
		args = append(args, "--disable-dev-shm-usage")
	}
	if options.Proxy != "" {
		args = append(args, "--proxy-server="+options.Proxy, "--proxy-bypass-list="+proxyEverything)
	}
	if options.Profile == "" {
		args = append(args, "--v8-cache-options=none") // Code would be stored for the next run, which starts with an empty cache.
	}
	if root {
		args = append(args, "--no-sandbox") // Chromium refuses to run as root with it.
	}
	return mergeFeatures(slices.Concat(args, []string{
		"--enable-features=NetworkServiceInProcess2",
		// No driver can intercept a speculative prefetch, so it would pass mocks and the policy. This leaves no room to start one.
		"--enable-features=PrefetchSchedulerTesting:kPrefetchSchedulerTestingActiveSetSizeLimitForBase/0/" +
			"kPrefetchSchedulerTestingActiveSetSizeLimitForBurst/0",
		"--disable-features=RenderDocument,SpareRendererForSitePerProcess,PaintHolding,Translate,MediaRouter,OptimizationHints," +
			"AutofillServerCommunication,HttpsUpgrades,NetworkTimeServiceQuerying," +
			"Prerender2FallbackPrefetchSpecRules," + // It would fetch a prerendered page as a prefetch.
			"WebUIOmniboxPopup,WebUIOmniboxAimPopup," + // Each window would load two pages of the browser's own.
			"ScriptStreaming," + // It compiles a script as it arrives, though a warm renderer has the result already.
			"IsolateSandboxedIframes," + // A srcdoc frame in a process of its own would run before its mocks and its policy are set.
			"DeferRendererTasksAfterInput", // It lets the next step's input overtake what this one's queued, such as hashchange.
	}, options.Args))
}

// mergeFeatures joins the lists of features, since Chromium heeds only the last switch of a name.
func mergeFeatures(args []string) []string {
	var merged []string
	at := map[string]int{}
	for _, arg := range args {
		name, list, _ := strings.Cut(arg, "=")
		if i, seen := at[name]; seen {
			merged[i] += "," + list
			continue
		}
		if name == "--enable-features" || name == "--disable-features" {
			at[name] = len(merged)
		}
		merged = append(merged, arg)
	}
	return merged
}

// Connect links to a running browser by its ws(s) address, or by the http(s) address of its
// debugging port. Closing the result leaves that browser running.
func Connect(ctx context.Context, address string, header http.Header) (*Browser, error) {
	transport, err := wire.Dial(ctx, address, header)
	if err == nil {
		b := newBrowser(transport)
		err = b.watchTargets(ctx)
		if err == nil {
			return b, nil
		}
		b.conn.Close()
	}
	return nil, link.Unanswered(ctx, "browser", address, err, "Start one with --remote-debugging-port, and give the address that it prints.")
}
