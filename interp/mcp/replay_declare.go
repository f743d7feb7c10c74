package mcp

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/syntax"
)

func (s *server) declareNeeds(_ context.Context, args *value.Object) (reply, error) {
	opened, err := s.chosen(args, false)
	if err != nil {
		return reply{}, err
	}
	var changes []store.Change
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
			changes = append(changes, store.Declare(kind.keyword, lines))
		}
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

func browserLines(declared []value.Value) (lines []string, err error) {
	var names, profiles []string
	for _, item := range declared {
		browser := item.(*value.Object)
		name, profile := ir.PageKey(browser.String("reference")), browser.String("profile")
		if err := interp.CheckProfile(profile); err != nil && browser.Has("profile") {
			return nil, err
		}
		switch {
		case name == "" || slices.Contains(names, name):
			return nil, fault.New(fault.BadArgs, "the reference `%s` is empty, or declared twice", name)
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
