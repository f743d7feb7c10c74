package debugger

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/fault"
)

// loadedScript is Debugger.scriptParsed. The scripts inside a page share its address, and count its lines.
type loadedScript struct {
	ScriptID, URL      string
	StartLine, EndLine int
	StartColumn        int

	link *wire.Session
}

func (d *Debugger) addScript(link *wire.Session, script loadedScript) {
	script.link = link
	if script.URL != "" {
		d.change(func() { d.scripts = append(d.scripts, &script) })
	}
}

// scriptPattern matches an address that is the name, with or without a query, or that ends in it.
func scriptPattern(name string) string {
	name, _, _ = strings.Cut(filepath.ToSlash(name), "?")
	return `(^|/)` + regexp.QuoteMeta(strings.TrimPrefix(strings.TrimPrefix(name, "./"), "/")) + `([?#].*)?$`
}

// scriptsWhere returns the program's own scripts, without the runtime's.
func (d *Debugger) scriptsWhere(wanted func(address string) bool) []*loadedScript {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.scripts), func(s *loadedScript) bool {
		return strings.HasPrefix(s.URL, "node:") || s.URL == idleScript || !wanted(s.URL)
	})
}

func (d *Debugger) scriptsAt(name string) ([]*loadedScript, error) {
	pattern, err := regexp.Compile(scriptPattern(name))
	if err != nil {
		return nil, fault.New(fault.BadArgs, "%q is not the address of a script", name)
	}
	if found := d.scriptsWhere(pattern.MatchString); len(found) > 0 {
		return found, nil
	}
	return nil, d.notLoaded(fault.NotFound, name)
}

func (d *Debugger) notLoaded(code fault.Code, name string) error {
	var loaded []string
	for _, script := range d.scriptsWhere(func(string) bool { return true }) {
		if !slices.Contains(loaded, script.URL) && len(loaded) < 8 {
			loaded = append(loaded, script.URL)
		}
	}
	return fault.New(code, "no script %q has loaded", name).WithFound(loaded...).
		WithNext("Name it as the program loads it; seq does not follow source maps.")
}

// checkLine refuses a line that a loaded script file does not have. A page may still bring more scripts.
func (d *Debugger) checkLine(place Place) error {
	if place.Line < 1 {
		return fault.New(fault.BadArgs, "lines count from 1, so there is no line %d", place.Line)
	}
	scripts, _ := d.scriptsAt(place.URL)
	mayHave := func(s *loadedScript) bool { return s.StartLine+s.StartColumn > 0 || place.Line <= s.EndLine+1 }
	if len(scripts) == 0 || slices.ContainsFunc(scripts, mayHave) {
		return nil
	}
	return fault.New(fault.BadArgs, "%s has %d lines, so there is no line %d", scripts[0].URL, scripts[0].EndLine+1, place.Line)
}

// AwaitScript waits until a script whose address holds the text has loaded.
func (d *Debugger) AwaitScript(ctx context.Context, text string) error {
	err := d.until(ctx, func() bool {
		return slices.ContainsFunc(d.scripts, func(s *loadedScript) bool { return strings.Contains(s.URL, text) })
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return d.notLoaded(fault.WaitTimeout, text)
	}
	return err
}

// SourceLine is a line of a loaded script. Number counts from 1.
type SourceLine struct {
	URL, Text string
	Number    int
}

// Source returns the lines of the script that a name means, as for a Place.
func (d *Debugger) Source(ctx context.Context, name string) ([]SourceLine, error) {
	scripts, err := d.scriptsAt(name)
	if err != nil {
		return nil, err
	}
	latest := scripts[len(scripts)-1].URL
	return d.Sources(ctx, func(address string) bool { return address == latest })
}

// Sources returns the lines of all the scripts whose address is wanted.
func (d *Debugger) Sources(ctx context.Context, wanted func(address string) bool) ([]SourceLine, error) {
	var lines []SourceLine
	read := map[loadedScript]bool{}
	for _, script := range d.scriptsWhere(wanted) {
		place := loadedScript{URL: script.URL, StartLine: script.StartLine, StartColumn: script.StartColumn}
		if read[place] {
			continue
		}
		var reply struct{ ScriptSource string }
		err := d.await(ctx, script.link.Send(proto.DebuggerGetScriptSource{ScriptID: proto.RuntimeScriptID(script.ScriptID)}), &reply)
		if fault.CodeOf(err) == fault.ToolFailed {
			continue // It went with its frame.
		} else if err != nil {
			return nil, err
		}
		read[place] = true
		for i, text := range strings.Split(strings.TrimSuffix(reply.ScriptSource, "\n"), "\n") {
			lines = append(lines, SourceLine{script.URL, strings.TrimSuffix(text, "\r"), script.StartLine + i + 1})
		}
	}
	return lines, nil
}
