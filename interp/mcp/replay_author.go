package mcp

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/shelf"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// recordedConnection is devharness's key for the connection that was taken off a sequence's steps.
const recordedConnection = "recordedConnection"

func (s *server) create(_ context.Context, args *value.Object) (reply, error) {
	entries, err := s.pickToWrite(args.List("indices"))
	if err != nil {
		return reply{}, err
	}
	declarations, err := describing(args)
	if err != nil {
		return reply{}, err
	}
	spread, name := s.spreadOf(entries), args.String("name")
	only := spread.only()
	if only != "" {
		declarations = append(declarations, "meta {"+recordedConnection+": "+syntax.Quote(only)+"}")
	}
	steps := s.stepsOf(entries, func(connection string) string {
		if connection == only {
			return ""
		}
		return connection
	})
	opened := s.shelf.Open(shelf.Entry{Name: name, Text: formatted(live.NewSequence(name, declarations, steps))})
	if err := opened.Check(); err != nil {
		return reply{}, err
	}
	earlier, err := s.shelf.Find(name, false)
	opened.Entry = s.shelf.Keep(opened.Entry)
	answer := warnOfEntries(s.show(say("Created `%s`, in memory until it is exported.", name), opened), entries)
	if err == nil && earlier.Path != "" {
		answer = answer.warn("%s has a sequence of this name, which other sequences go on calling", s.shelf.Below(earlier.Path))
	}
	if base := s.settings().BaseURL; base != "" && leavesSite(opened.Sequence, base) {
		answer = answer.warn("a run moves every absolute URL to the base URL %s; to keep one, put it in a variable, or pass `baseUrl`", base)
	}
	if spread.bare > 0 && len(spread.named) > 0 {
		answer = answer.warn("%s named no connection, and will go to whichever a run is given; to be sure, record again naming it on every step", live.Count(spread.bare, "step"))
	}
	if only == "" && len(spread.named) > 0 {
		answer = answer.warn("steps go to %s by name; a run needs them open, declared with `declare`, or mapped with `connections`", quoted(spread.named))
	}
	return answer, nil
}

// pickToWrite is pick for entries that are to go into a sequence.
func (s *server) pickToWrite(indices []value.Value) ([]live.Entry, error) {
	entries, err := s.pick(indices)
	if err != nil {
		return nil, err
	}
	return entries, live.Writable(entries)
}

// leavesSite reports whether a sequence spells out an address on another site than the base URL's.
func leavesSite(sequence *ir.Sequence, base string) bool {
	site, _ := url.Parse(base) // The settings have been checked.
	addresses := []ir.Expr{sequence.Start}
	for step := range ir.AllSteps(sequence.Steps) {
		if call, ok := step.(*ir.Call); ok {
			addresses = append(addresses, call.Args.Get("url"))
		}
	}
	return slices.ContainsFunc(addresses, func(e ir.Expr) bool {
		text, _ := ir.Text(e)
		address, err := url.Parse(text)
		return err == nil && site != nil && strings.HasPrefix(address.Scheme, "http") && address.Host != site.Host
	})
}

func formatted(text string) string {
	text, _ = syntax.Format(diag.NewSource("", text))
	return text
}

// describing returns the declarations that a call gives a new sequence.
func describing(args *value.Object) (lines []string, err error) {
	for _, pair := range [][2]string{{"description", "description"}, {"expectedOutcome", "outcome"}, {"startUrl", "start"}} {
		if text := args.String(pair[0]); text != "" {
			lines = append(lines, pair[1]+" "+syntax.Quote(text))
		}
	}
	tags, err := tagLines(args.Strings("tags"))
	return append(lines, tags...), err
}

func warnOfEntries(answer reply, entries []live.Entry) reply {
	for _, entry := range entries {
		if entry.Failed() {
			answer = answer.warn("entry %d did not pass when it was run: %s", entry.Index, entry.Shown)
		}
	}
	return answer
}

func (s *server) insert(_ context.Context, args *value.Object) (reply, error) {
	j, opened, err := s.insertionTarget(args)
	if err != nil {
		return reply{}, err
	}
	if len(args.List("insertIndices")) == 0 {
		since := s.history.All()
		if j != nil {
			since = since[j.firstIndex:]
		}
		return describeEntries(say("%s can be inserted into `%s` with `insertIndices`.", live.Count(len(since), "step"), opened.Name), since), nil
	}
	entries, err := s.pickToWrite(args.List("insertIndices"))
	if err != nil {
		return reply{}, err
	}
	pause, here := (*live.Pause)(nil), len(opened.Sequence.Steps)
	if j != nil {
		if pause = j.pause(); pause != nil {
			here = j.numberOf(pause) - 1
		}
	}
	after, err := placeOf(args, opened, here)
	if err != nil {
		return reply{}, err
	}
	newName := ""
	if !args.Bool("overwrite") {
		newName = cmp.Or(args.String("newName"), opened.Name+"-modified")
	}
	_, unknown := s.shelf.Find(newName, false)
	entry, err := s.shelf.Edit(opened, newName, s.insertion(opened, j, entries, after)...)
	if err != nil {
		return reply{}, err
	}
	answer := warnOfEntries(s.edited(entry, "Inserted %s after step %d of `%s`", live.Count(len(entries), "step"), after, entry.Name), entries)
	if newName != "" && unknown == nil {
		answer = answer.warn("the copy takes the place of an earlier `%s` in this session; to add to that one, name it and pass `overwrite: true`", newName)
	}
	if pause == nil || newName != "" {
		return answer, nil
	}
	if entry.Path == "" {
		j.opened.Loader.SetText(j.opened.File.Path, entry.Text)
	}
	if after <= here {
		err = pause.Inserted(after, len(entries))
	}
	return answer, err
}

// insertionTarget returns the sequence to insert into, and its paused job if it has one.
func (s *server) insertionTarget(args *value.Object) (*job, *shelf.Opened, error) {
	j, _, err := s.pausedJob(args)
	if args.Has("name") || args.Has("sequenceId") {
		opened, failure := s.chosen(args, false)
		if failure != nil || err != nil || j.opened.Name != opened.Name {
			return nil, opened, failure
		}
		return j, opened, nil
	}
	if err != nil {
		return nil, nil, err
	}
	opened, err := s.chosen(value.NewObject().Set("name", j.opened.Name), false)
	return j, opened, err
}

func placeOf(args *value.Object, opened *shelf.Opened, otherwise int) (int, error) {
	if !args.Has("insertAfterStep") {
		return otherwise, nil
	}
	after, steps := args.Int("insertAfterStep"), len(opened.Sequence.Steps)
	if after > steps {
		return 0, fault.New(fault.BadArgs, "`insertAfterStep` is %d, and `%s` has %s", after, opened.Name, live.Count(steps, "step"))
	}
	return after, nil
}

// insertion keeps a sequence portable if the steps come from its own browser. If any comes from another, every step names its own.
func (s *server) insertion(opened *shelf.Opened, j *job, entries []live.Entry, after int) []shelf.Change {
	recorded := ir.PageKey(opened.Meta(recordedConnection))
	own := []string{"", recorded}
	if j != nil {
		own = append(own, j.connection)
	}
	var pinned []string
	for step := range ir.AllSteps(opened.Sequence.Steps) {
		if on, ok := step.(*ir.On); ok {
			name, _ := ir.Text(on.Page)
			pinned = append(pinned, ir.PageKey(name))
		}
	}
	isOwn := func(connection string) bool {
		return slices.Contains(own, connection) && !slices.Contains(pinned, connection)
	}
	changes := []shelf.Change{shelf.InsertAfter(after, s.stepsOf(entries, func(connection string) string {
		if isOwn(connection) {
			return ""
		}
		return connection
	}))}
	if recorded != "" && slices.ContainsFunc(s.spreadOf(entries).named, func(connection string) bool { return !isOwn(connection) }) {
		changes = append(changes, shelf.Pin(recorded, usesPage))
	}
	return changes
}

// edited says what was done to a sequence, and where that is kept.
func (s *server) edited(entry shelf.Entry, format string, args ...any) reply {
	where := "in memory until it is exported."
	if entry.Path != "" {
		where = "and wrote " + s.shelf.Below(entry.Path) + "."
	}
	return s.show(say(format+", %s", append(args, where)...), s.shelf.Open(entry))
}

func (s *server) addConditional(_ context.Context, args *value.Object) (reply, error) {
	opened, err := s.chosen(args, false)
	if err != nil {
		return reply{}, err
	}
	after, err := placeOf(args, opened, len(opened.Sequence.Steps))
	if err != nil {
		return reply{}, err
	}
	then, err := s.shelf.Find(args.String("thenSequence"), false)
	if err != nil {
		return reply{}, err
	}
	if then.Name == opened.Name {
		return reply{}, fault.New(fault.BadArgs, "`%s` would call itself", then.Name)
	}
	condition := args.String("condition")
	if _, pattern, ok := strings.Cut(condition, "url:matches:"); ok && len(pattern)-len("}}") > cmp.Or(s.settings().RegexLength, 500) {
		return reply{}, fault.New(fault.BadArgs, "the condition's regex is too long, at %d characters", len(pattern)-len("}}"))
	}
	step, err := s.spell("conditional", value.NewObject().Set("if", condition).Set("then", then.Name))
	if err != nil {
		return reply{}, err
	}
	for _, line := range slices.Backward(strings.FieldsFunc(args.String("comment"), func(r rune) bool { return r == '\n' || r == '\r' })) {
		step = "# " + line + "\n" + step
	}
	entry, err := s.shelf.Edit(opened, "", shelf.InsertAfter(after, []string{step}))
	if err != nil {
		return reply{}, err
	}
	return s.edited(entry, "Added the condition after step %d of `%s`", after, entry.Name), nil
}

func (s *server) declareNeeds(_ context.Context, args *value.Object) (reply, error) {
	opened, err := s.chosen(args, false)
	if err != nil {
		return reply{}, err
	}
	var changes []shelf.Change
	for _, kind := range []struct {
		param, keyword string
		spell          func() ([]string, error)
	}{
		{"tags", "tags", func() ([]string, error) { return tagLines(args.Strings("tags")) }},
		{"requiredConnections", "browser", func() ([]string, error) { return browserLines(args.List("requiredConnections")) }},
		{"requiredSockets", "socket", func() ([]string, error) { return socketLines(args.Strings("requiredSockets")) }},
	} {
		lines, err := kind.spell()
		if err != nil {
			return reply{}, err
		}
		if args.Has(kind.param) {
			changes = append(changes, shelf.Declare(kind.keyword, lines))
		}
	}
	if changes == nil {
		return reply{}, fault.New(fault.BadArgs, "`declare` needs `requiredConnections`, `requiredSockets` or `tags`")
	}
	entry, err := s.shelf.Edit(opened, "", changes...)
	if err != nil {
		return reply{}, err
	}
	return s.edited(entry, "Changed the declarations of `%s`", entry.Name), nil
}

func tagLines(given []string) ([]string, error) {
	var tags []string
	for _, tag := range given {
		if tag = strings.ToLower(strings.TrimSpace(tag)); tag == "" || strings.ContainsFunc(tag, unicode.IsSpace) {
			return nil, fault.New(fault.BadArgs, "a tag is one word, and %q is not", tag).WithNext("Join words with `-`.")
		}
		if tag = live.Spell(tag); !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if tags == nil {
		return nil, nil
	}
	return []string{"tags " + strings.Join(tags, ", ")}, nil
}

func socketLines(parts []string) (lines []string, err error) {
	for _, part := range parts {
		if strings.TrimSpace(part) == "" {
			return nil, fault.New(fault.BadArgs, "an empty socket would match every one")
		}
		lines = append(lines, "socket "+syntax.Quote(part))
	}
	return lines, nil
}

var profilePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

func browserLines(declared []value.Value) (lines []string, err error) {
	var names, profiles []string
	for _, item := range declared {
		browser := item.(*value.Object)
		name, profile := ir.PageKey(browser.String("reference")), browser.String("profile")
		switch {
		case name == "" || slices.Contains(names, name):
			return nil, fault.New(fault.BadArgs, "the reference `%s` is empty, or declared twice", name)
		case browser.Has("profile") && !profilePattern.MatchString(profile):
			return nil, fault.New(fault.BadArgs, "the profile %q is no safe name for a folder", profile).WithNext("Use letters, digits, `.`, `_` and `-`.")
		case profile != "" && slices.Contains(profiles, profile):
			return nil, fault.New(fault.BadArgs, "two references have the profile `%s`, and would be one browser", profile)
		}
		names, profiles = append(names, name), append(profiles, profile)
		line := "browser " + live.Spell(name)
		for key, v := range browser.All() {
			if key != "reference" {
				line += ", " + key + ": " + ir.PrintExpr(&ir.Literal{Value: v})
			}
		}
		lines = append(lines, line)
	}
	return lines, nil
}
