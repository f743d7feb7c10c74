package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/policy"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
)

func (s *server) connectionTools() []tool {
	launchesItsOwn := func(policy.Policy) bool { return !s.pools.connects() }
	return []tool{
		ownTool(tool{
			name: "browser_status", readOnly: true, doc: "Says what is open, who drives each tab of a shared browser, and the policy.",
		}, s.browserStatus),
		ownTool(tool{
			name: "browser_list_clients", readOnly: true, onlyRefuses: launchesItsOwn, doc: "Lists the running browsers that this server may use.",
		}, s.listShared),
		ownTool(tool{
			name: "browser_select_client", onlyRefuses: launchesItsOwn, doc: "Chooses the running browser in which connections open.",
		}, s.selectShared),
		ownTool(tool{
			name: "browser_force_claim", onlyRefuses: launchesItsOwn, doc: "Takes an adopted tab from another driver, whose next step fails.",
		}, s.forceClaim),
		ownTool(tool{name: "browser_release_client", doc: "Closes what this session opened, and frees the tabs that it adopted."}, s.releaseAll),
		ownTool(tool{name: "listConnections", readOnly: true, doc: "Lists this session's browsers and tabs."}, s.listConnections),
		ownTool(tool{name: "switchConnection", doc: "Selects the connection for the calls that name none."}, s.switchConnection),
	}
}

func (s *server) browserStatus(ctx context.Context, _ struct{}) (reply, error) {
	shared, link := s.pools.shared(ctx), "LAUNCHES; seq starts a browser of its own when a step needs one"
	if at := slices.IndexFunc(shared, func(b sharedBrowser) bool { return b.Selected }); at >= 0 {
		link = strings.TrimSpace(shared[at].Link + " " + shared[at].Problem)
	} else if shared != nil {
		link = fmt.Sprintf("WAITING; %s with remote debugging on, and `browser_select_client` chooses one", diag.Count(len(shared), "browser"))
	}
	name, rules := s.pools.name(""), s.settings().Policy
	answer := say("seq %s, as `%s`, in %s", s.Version, name, s.store.Root).and("link: %s", link).and("policy: %v", rules).
		with("version", s.Version).with("clientName", name).with("workspace", s.store.Root).with("link", link).with("policy", rules)
	connections, err := s.listConnections(ctx, struct{}{})
	answer.lines = append(answer.lines, connections.lines...)
	return s.withShared(answer.with("connections", connections.data["connections"]), shared), err
}

func (s *server) listShared(ctx context.Context, _ struct{}) (reply, error) {
	shared := s.pools.shared(ctx)
	if shared == nil {
		return say("This server launches its own browser. Start it with --connect to use a running one.").with("browsers", []sharedBrowser{}), nil
	}
	return s.withShared(say("%s.", diag.Count(len(shared), "running browser")), shared), nil
}

// withShared adds the running browsers. A tab that the policy keeps steps from is not described either.
func (s *server) withShared(answer reply, shared []sharedBrowser) reply {
	rules := s.settings().Policy
	for _, b := range shared {
		answer = answer.and("browser: %s", value.Collapse(strings.Join([]string{b.Version, b.Address, b.Profile, b.Link, b.Problem}, " ")))
		for i := range b.Tabs {
			tab := &b.Tabs[i]
			if fault.CodeOf(rules.CheckPage(tab.URL)) == fault.OriginBlocked {
				tab.URL, tab.Title = "(blocked by the policy)", ""
			}
			tab.URL, tab.Title = s.session.mask(tab.URL), s.session.mask(tab.Title)
			line := fmt.Sprintf("  %s %q", tab.URL, tab.Title)
			if tab.Private {
				line += " (private)"
			}
			if tab.Driver != "" {
				line += " driven by " + tab.Driver
			}
			answer = answer.and("%s", line)
		}
	}
	return answer.with("browsers", append([]sharedBrowser{}, shared...))
}

type selectArgs struct {
	ID      string `doc:"Its address."`
	Browser string `doc:"A part of its product's name."`
	Label   string `doc:"A part of its profile's folder."`
}

func (s *server) selectShared(ctx context.Context, args selectArgs) (reply, error) {
	chosen, err := chooseShared(s.pools.shared(ctx), args)
	if err != nil {
		return reply{}, err
	}
	answer := say("Connections open in %s from now on.", chosen.Address).with("id", chosen.Address)
	if chosen.Selected {
		return answer, nil
	}
	s.pools.choose(chosen.Address)
	return answer, s.session.change(func(named pages) { delete(named, "") })
}

// chooseShared returns the one browser that fits. It never guesses.
func chooseShared(shared []sharedBrowser, args selectArgs) (sharedBrowser, error) {
	if shared == nil {
		return sharedBrowser{}, fault.New(fault.NoBrowser, "this server may use no running browser").
			WithNext("Ask the user to start it with --connect.")
	}
	holds := func(text, part string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) }
	fits := slices.DeleteFunc(slices.Clone(shared), func(b sharedBrowser) bool {
		return cmp.Or(args.ID, b.Address) != b.Address || !holds(b.Version, args.Browser) || !holds(b.Profile, args.Label)
	})
	if len(fits) == 1 {
		return fits[0], nil
	}
	refusal := fault.New(fault.Ambiguous, "%d running browsers fit", len(fits))
	if len(fits) == 0 {
		refusal, fits = fault.New(fault.NoBrowser, "no running browser fits"), shared
	}
	for _, b := range fits {
		refusal.Found = append(refusal.Found, value.Collapse(b.Address+" "+b.Version+" "+b.Profile))
	}
	return sharedBrowser{}, refusal.WithNext("Give the `id` of one.")
}

// reachable returns the connections that a step by hand can go to: the session's, and those of paused runs.
func (s *server) reachable() pages {
	all := s.session.connections()
	for _, j := range slices.Backward(s.jobs.list()) {
		if pause := j.pause(); pause != nil {
			named, _ := pause.Pages(nil)
			maps.Copy(all, named)
			if named[""] != nil {
				all[j.connection] = named[""]
			}
		}
	}
	return all
}

func (s *server) listConnections(ctx context.Context, _ struct{}) (reply, error) {
	all, listed := s.reachable(), []fields{}
	names := namesOf(all)
	if all[""] != nil && nameOf(all, all[""]) == "" {
		names = append(names, "")
	}
	answer := say("%s.", diag.Count(len(names), "connection"))
	for _, name := range names {
		page := all[name]
		selected, leased, address := unwrap(page) == unwrap(all[""]), isLeased(page), s.session.mask(addressOf(ctx, page))
		line := fmt.Sprintf("  %s %s", cmp.Or(name, "(unnamed)"), address)
		if selected {
			line += " (selected)"
		}
		if leased {
			line += " (in use by a run)"
		}
		answer, listed = answer.and("%s", line), append(listed, fields{"reference": name, "url": address, "selected": selected, "busy": leased})
	}
	return answer.with("connections", listed), nil
}

type switchArgs struct {
	Reference string `is:"required" doc:"Its name."`
}

func (s *server) switchConnection(_ context.Context, args switchArgs) (reply, error) {
	key, found := ir.PageKey(args.Reference), false
	err := s.session.change(func(named pages) {
		found = key != "" && named[key] != nil
		if !found {
			return
		}
		// A browser that never had a name gets one, rather than be closed.
		if old := named[""]; old != nil && nameOf(named, old) == "" {
			named[freeName(named, "unnamed")] = old
		}
		named[""] = named[key]
	})
	if !found {
		return reply{}, s.session.noSuchConnection(key)
	}
	return say("Calls that name no connection go to `%s`, unless a run is paused.", key).with("reference", key), err
}

type claimArgs struct {
	ConnectionReason string `doc:"The tab. Without one, every tab of this session."`
}

func (s *server) forceClaim(_ context.Context, args claimArgs) (reply, error) {
	all := s.reachable()
	if key := ir.PageKey(args.ConnectionReason); key != "" {
		if all[key] == nil {
			return reply{}, fault.New(fault.TabGone, "this session has no tab named `%s`%s", key, diag.DidYouMean(key, namesOf(all))).
				WithNext("Name it first: `tab` with the action `adopt`.")
		}
		all = pages{key: all[key]}
	}
	maps.DeleteFunc(all, func(_ string, page interp.Connection) bool { return tabOf(page) == nil })
	var errs []error
	for _, page := range all {
		errs = append(errs, tabOf(page).Seize())
	}
	if len(all) == 0 {
		return reply{}, fault.New(fault.TabGone, "this session has no tab to claim").WithNext("Name one first: `tab` with the action `adopt`.")
	}
	claimed := namesOf(all)
	return say("This session drives: %s", cmp.Or(strings.Join(claimed, ", "), "its tab")).with("claimed", claimed), errors.Join(errs...)
}

func (s *server) releaseAll(context.Context, struct{}) (reply, error) {
	released := []string{}
	err := s.session.change(func(named pages) {
		before := namesOf(named)
		maps.DeleteFunc(named, func(_ string, page interp.Connection) bool { return !isLeased(page) })
		released = append(released, slices.DeleteFunc(before, func(name string) bool { return named[name] != nil })...)
	})
	answer := say("Released. %s", strings.Join(released, ", ")).with("released", released)
	for _, j := range s.jobs.inState(running, paused) {
		answer = answer.warn("the run `%s` keeps its browsers until it ends", j.id)
	}
	return answer, err
}
