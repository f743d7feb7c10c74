package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/policy"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/interp/suite/batch"
	"seq/lang/ir"
	"seq/lang/jsregex"
	"seq/lang/schema"
	"seq/lang/workspace"
	"seq/stdlib"
)

// choiceFlags say which sequences are meant.
type choiceFlags struct {
	request batch.Request
	grep    string
}

func (f *choiceFlags) declare(flags *pflag.FlagSet) {
	choice := &f.request.Choice
	declareEnvironment(flags, &f.request.Environment)
	flags.StringSliceVar(&choice.Projects, "project", nil, "only these `projects` of seq.toml")
	flags.StringSliceVar(&choice.Tags, "tag", nil, "only sequences with any of these `tags`")
	flags.StringSliceVar(&choice.NotTags, "not-tag", nil, "no sequence with any of these `tags`")
	flags.StringArrayVar(&choice.Names, "name", nil, "only the sequence of this `name`; may be repeated")
	flags.StringArrayVar(&f.request.IDs, "id", nil, "only the file, sequence, row or run with this `id`; may be repeated")
	flags.StringVar(&f.grep, "grep", "", "only sequences whose title or description this `regex` matches")
	flags.BoolVar(&f.request.LastFailed, "last-failed", false, "only what failed when it last ran")
	flags.StringVar(&f.request.Shard, "shard", "", "only part `I/N` of the suite")
	flags.StringVar(&f.request.ShardTimings, "shard-timings", "", "balance the shards by the times in this JSON `report`")
	flags.StringVar(&choice.Overrides.Output, "output", "", "the `folder` for screenshots and other files (default "+interp.DefaultOutput+")")
}

// declareEnvironment refuses an empty name: an unset variable in a script must not send a run to the default site.
func declareEnvironment(flags *pflag.FlagSet, name *string) {
	flags.Func("env", "use the settings of [env.`NAME`] in seq.toml", func(given string) error {
		if given == "" {
			*name = " " // No environment has this name, so the refusal counts as that of an unknown one.
			return errors.New("it names no environment")
		}
		*name = given
		return nil
	})
}

func (f *choiceFlags) parse(args []string) (batch.Request, error) {
	request := f.request
	request.Args = args
	if f.grep == "" {
		return request, nil
	}
	var err error
	request.Choice.Grep, err = jsregex.Compile(f.grep, "")
	if err != nil {
		return request, fmt.Errorf("--grep takes a regex: %w", err)
	}
	return request, nil
}

// settingFlags say how each sequence runs.
type settingFlags struct {
	settings          interp.Settings
	vars, connections []string
	baseURLs          []string
	rules             policyFlags
}

func (f *settingFlags) declare(flags *pflag.FlagSet) {
	s := &f.settings
	flags.StringArrayVar(&f.baseURLs, "base-url", nil, "the site to run against, as a `URL`; OLD=NEW moves another origin too")
	flags.StringArrayVar(&f.vars, "var", nil, "set a param: `NAME=VALUE`; may be repeated")
	flags.StringVar(&s.Engine, "engine", "", "run in this `engine`, chromium or firefox, whatever seq.toml says")
	flags.StringVar(&s.StartURL, "start-url", "", "open this `URL` in place of start")
	flags.IntVar(&s.From, "from", 0, "begin at top-level step `N`")
	flags.IntVar(&s.To, "to", 0, "stop after top-level step `N`")
	flags.StringArrayVar(&f.connections, "connection", nil, "give a browser another name: `OLD=NEW`")
	flags.StringVar(&s.Strict, "strict", "", "fail on console messages from this `level` up: errors or warnings")
	flags.BoolVar(&s.RequireSockets, "require-sockets", false, "fail if any WebSocket breaks")
	flags.BoolVar(&s.Cold, "cold", false, "give each run a new renderer, rather than one that was cleaned after an earlier run")
	flags.DurationVar(&s.Slow, "slow", 0, "pause this long before each action, to follow it by eye")
	flags.DurationVar(&s.Timeouts.Target, "target-timeout", 0, "how long an action waits for its element (default 10s)")
	flags.DurationVar(&s.Timeouts.Step, "step-timeout", 0, "how long a step may take (default 30s)")
	flags.DurationVar(&s.Timeouts.Run, "run-timeout", 0, "how long a sequence may take (default 5m)")
	flags.DurationVar(&s.Timeouts.Teardown, "teardown-timeout", 0, "how long its teardown may take (default 1m)")
	f.rules.declare(flags)
}

// addTo sets a choice's overrides and params.
func (f *settingFlags) addTo(choice *suite.Choice) (err error) {
	f.settings.Output = choice.Overrides.Output
	choice.Overrides, choice.Vars, err = f.parse()
	return err
}

// parse returns the settings that take the place of a workspace's, and the values of --var.
func (f *settingFlags) parse() (settings interp.Settings, vars map[string]string, err error) {
	s := f.settings
	for _, text := range f.baseURLs {
		if err := setBaseURL(&s, text); err != nil {
			return s, nil, err
		}
	}
	switch t := s.Timeouts; {
	case s.Strict != "" && s.Strict != "errors" && s.Strict != "warnings":
		return s, nil, fmt.Errorf("--strict takes errors or warnings, not %q", s.Strict)
	case s.Engine != "" && s.Engine != schema.Chromium && s.Engine != schema.Firefox:
		return s, nil, fmt.Errorf("--engine takes chromium or firefox, not %q", s.Engine)
	case s.From < 0 || s.To < 0:
		return s, nil, errors.New("--from and --to count steps from 1")
	case s.Slow < 0:
		return s, nil, errors.New("--slow cannot be negative")
	case min(t.Target, t.Step, t.Run, t.Teardown) < 0:
		return s, nil, errors.New("a timeout cannot be negative")
	}
	s.Policy, err = f.rules.parse()
	if err != nil {
		return s, nil, err
	}
	renamed, err := pairs("--connection", "OLD=NEW", f.connections)
	if err != nil {
		return s, nil, err
	}
	s.Connections = map[string]string{}
	for old, name := range renamed {
		s.Connections[ir.PageKey(old)] = name
		if ir.PageKey(name) == "" {
			return s, nil, fmt.Errorf("--connection %s= lacks the new name", old)
		}
	}
	vars, err = pairs("--var", "NAME=VALUE", f.vars)
	return s, vars, err
}

// setBaseURL reads one --base-url. An `=` in an address's path or query makes no pair.
func setBaseURL(s *interp.Settings, text string) error {
	from, to, isPair := strings.Cut(text, "=")
	if !isPair || !workspace.IsOrigin(from) {
		s.BaseURL = text
		return checkBaseURL(text)
	}
	if !workspace.IsOrigin(to) {
		return fmt.Errorf("--base-url OLD=NEW takes two origins with no path, such as http://localhost:3000, not %q", to)
	}
	if s.MovedOrigins == nil {
		s.MovedOrigins = map[string]string{}
	}
	s.MovedOrigins[interp.OriginOf(from)] = interp.OriginOf(to)
	return nil
}

func checkBaseURL(text string) error {
	base, err := url.Parse(text)
	if text == "" || err == nil && (base.Scheme == "file" || interp.OriginOf(text) != "") {
		return nil
	}
	return fmt.Errorf("--base-url takes a full address such as http://localhost:3000, not %q", text)
}

func pairs(flag, shape string, texts []string) (map[string]string, error) {
	found := map[string]string{}
	for _, text := range texts {
		name, v, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			// The text may be a secret that lost its name.
			return nil, fmt.Errorf("%s takes %s, and one lacks its name or its `=`", flag, shape)
		}
		found[name] = v
	}
	return found, nil
}

// policyFlags say what a run may reach and do.
type policyFlags struct {
	allow, deny      []string
	readOnly, noEval bool
}

func (f *policyFlags) declare(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.allow, "allow-origin", nil, "reach only these `origins`, such as https://example.com or *.example.com")
	flags.StringSliceVar(&f.deny, "deny-origin", nil, "never reach these `origins`")
	flags.BoolVar(&f.readOnly, "read-only", false, "allow only navigation and reading")
	flags.BoolVar(&f.noEval, "no-eval", false, "run no JavaScript that a sequence brings")
}

func (f *policyFlags) parse() (policy.Policy, error) {
	// An empty variable in a script must not turn into no restriction at all.
	if f.allow != nil && len(f.allow) == 0 {
		return policy.Policy{}, errors.New("--allow-origin names no origin")
	}
	return policy.New(f.allow, f.deny, f.readOnly, f.noEval)
}

// browserFlags say where browsers come from.
type browserFlags struct {
	options      stdlib.PoolOptions
	capabilities string
	headers      []string
}

func (f *browserFlags) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&f.options.Headed, "headed", false, "show the browser's window")
	flags.BoolVar(&f.options.ShowInput, "show-input", false, "draw a cursor, a ripple for each press and the keys over the page")
	f.declareConnect(flags)
	flags.BoolVar(&f.options.SignedIn, "signed-in", false, "with --connect, use that browser's own cookies and storage")
	flags.BoolVar(&f.options.ForceClaim, "force-claim", false, "with --connect, take a tab over from another driver")
	flags.StringVar(&f.options.ClientName, "client-name", os.Getenv("SEQ_CLIENT_NAME"), "the `name` by which other drivers know this one")
	flags.StringVar(&f.options.WebDriver, "webdriver", "", "get browsers from the Selenium Grid, chromedriver or geckodriver at this `URL`")
	flags.StringVar(&f.capabilities, "capabilities", "", "what to ask --webdriver for, as `JSON`")
}

func (f *browserFlags) declareConnect(flags *pflag.FlagSet) {
	flags.StringVar(&f.options.Connect, "connect", "", "use the running browser at this debugging `URL`; auto finds the one on this machine")
	flags.StringArrayVar(&f.headers, "connect-header", nil,
		"send a secret `header` (Name: value) to a remote browser; SEQ_CONNECT_HEADERS holds more, one a line")
}

func (f *browserFlags) parse() (stdlib.PoolOptions, error) {
	options := f.options
	if options.Connect != "" && options.WebDriver != "" {
		return options, errors.New("give --connect or --webdriver, not both")
	}
	if options.SignedIn && options.Connect == "" {
		return options, errors.New("--signed-in goes with --connect")
	}
	if f.capabilities != "" && options.WebDriver == "" {
		return options, errors.New("--capabilities goes with --webdriver")
	}
	if f.capabilities != "" && json.Unmarshal([]byte(f.capabilities), &options.Capabilities) != nil {
		return options, errors.New(`--capabilities takes a JSON object, such as {"browserName": "chrome"}`)
	}
	options.Header = http.Header{}
	for _, line := range append(strings.Split(os.Getenv("SEQ_CONNECT_HEADERS"), "\n"), f.headers...) {
		name, text, ok := strings.Cut(line, ":")
		if strings.TrimSpace(line) == "" {
			continue
		}
		if !ok || strings.TrimSpace(name) == "" {
			return options, errors.New("a header for --connect or --webdriver is written `Name: value`")
		}
		options.Header.Add(strings.TrimSpace(name), strings.TrimSpace(text))
	}
	return options, nil
}

// reportFlags say which report files to write.
type reportFlags struct{ written []string }

func (f *reportFlags) declare(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.written, "report", nil, "write a report: `KIND=FILE`, where KIND is junit, json or html; may be repeated")
}

// destinations returns them all, also with an error.
func (f *reportFlags) destinations() ([]report.Destination, error) {
	var destinations []report.Destination
	var errs []error
	for _, text := range f.written {
		destination, err := report.ParseDestination(text)
		destinations, errs = append(destinations, destination), append(errs, err)
	}
	return destinations, errors.Join(errs...)
}
