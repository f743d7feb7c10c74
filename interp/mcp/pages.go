package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"seq/interp"
	"seq/interp/page"
)

// pages holds connections by key. One may be leased, and may be a Node process, which has no tab.
type pages = map[string]interp.Connection

// unwrap returns the page itself, leased or not.
func unwrap(page interp.Connection) interp.Connection {
	if withheld, ok := page.(*interp.Withheld); ok {
		return withheld.Connection
	}
	return page
}

func isLeased(page interp.Connection) bool { return unwrap(page) != page }

// nameOf returns the first name that leads to a page, or "".
func nameOf(named pages, page interp.Connection) string {
	for _, name := range namesOf(named) {
		if unwrap(named[name]) == unwrap(page) {
			return name
		}
	}
	return ""
}

func namesOf(named pages) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(named)), func(name string) bool { return name == "" })
}

func freeName(named pages, stem string) string {
	name := stem
	for n := 2; named[name] != nil; n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}

// browserOf returns the browser that holds a page, or nil for a process.
func browserOf(page interp.Connection) *page.Context {
	if tab := tabOf(page); tab != nil {
		return tab.Context()
	}
	return nil
}

func isDead(page interp.Connection) bool {
	tab := tabOf(page)
	return tab != nil && tab.Err() != nil
}

// addressOf does not ask a tab, which may be busy or leased.
func addressOf(ctx context.Context, page interp.Connection) string {
	if tab := tabOf(page); tab != nil {
		return tab.URL()
	}
	address, _, _ := unwrap(page).Location(ctx)
	return address
}

// tabOf returns the tab behind a page, or nil for a process.
func tabOf(given interp.Connection) *page.Tab {
	tab, _ := unwrap(given).(*page.Tab)
	return tab
}
