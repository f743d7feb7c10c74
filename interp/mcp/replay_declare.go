package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/lang/ir"
	"seq/lang/syntax"
)

func (s *server) declareNeeds(_ context.Context, args replayArgs) (reply, error) {
	opened, err := s.chosen(args, false)
	if err != nil {
		return reply{}, err
	}
	tags, badTags := tagLines(args.Tags)
	browsers, badBrowsers := browserLines(args.RequiredConnections)
	sockets, badSockets := socketLines(args.RequiredSockets)
	if err := cmp.Or(badTags, badBrowsers, badSockets); err != nil {
		return reply{}, err
	}
	var changes []store.Change
	if args.Tags != nil {
		changes = append(changes, store.Declare("tags", tags))
	}
	if args.RequiredConnections != nil {
		changes = append(changes, store.Declare("browser", browsers))
	}
	if args.RequiredSockets != nil {
		changes = append(changes, store.Declare("socket", sockets))
	}
	if changes == nil {
		return reply{}, fault.New(fault.BadArgs, "`declare` needs `requiredConnections`, `requiredSockets` or `tags`")
	}
	entry, err := s.store.Edit(opened, "", changes...)
	if err != nil {
		return reply{}, err
	}
	return s.edited(entry, "Changed the declarations of `%s`", entry.Name), nil
}

func tagLines(given []string) ([]string, error) {
	var tags []string
	for _, tag := range given {
		tag = strings.ToLower(strings.TrimSpace(tag))
		if tag == "" || strings.ContainsFunc(tag, unicode.IsSpace) {
			return nil, fault.New(fault.BadArgs, "a tag is one word, and %q is not", tag).WithNext("Join words with `-`.")
		}
		tag = live.Spell(tag)
		if !slices.Contains(tags, tag) {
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

func browserLines(declared []requiredConnection) (lines []string, err error) {
	var names, profiles []string
	for _, browser := range declared {
		name, profile := ir.PageKey(browser.Reference), valueOr(browser.Profile, "")
		if err := interp.CheckProfile(profile); err != nil && browser.Profile != nil {
			return nil, err
		}
		switch {
		case name == "" || slices.Contains(names, name):
			return nil, fault.New(fault.BadArgs, "the reference `%s` is empty, or declared twice", name)
		case profile != "" && slices.Contains(profiles, profile):
			return nil, fault.New(fault.BadArgs, "two references have the profile `%s`, and would be one browser", profile)
		}
		names, profiles = append(names, name), append(profiles, profile)
		lines = append(lines, "browser "+live.Spell(name)+option("profile", browser.Profile)+option("url", browser.URL)+
			option("role", browser.Role)+option("forceNewInstance", browser.ForceNewInstance))
	}
	return lines, nil
}

// option spells a named argument with the comma before it, or nothing if it was not given.
func option[T any](name string, given *T) string {
	if given == nil {
		return ""
	}
	return ", " + name + ": " + ir.PrintExpr(&ir.Literal{Value: *given})
}
