package interp

import (
	"context"
	"regexp"
	"slices"

	"seq/interp/fault"
	"seq/interp/locator"
)

// nearMisses holds the checks for absence that seem to have passed by a slip. Only the end of the run can tell:
// a target that matches at any moment was spelt as it was meant.
type nearMisses struct {
	suspects []suspect
	// matched holds the links, and the names in the selectors, of all that has matched.
	matched map[string]bool
}

type suspect struct {
	// key is what would clear it, by being among the matched.
	key     string
	scope   *Scope
	failure *fault.Error
}

var nameInSelector = regexp.MustCompile(`[\w-]+`)

func (n *nearMisses) noteMatch(target locator.Locator) {
	if n.matched == nil {
		n.matched = map[string]bool{}
	}
	for _, link := range target {
		n.matched[link.String()] = true
		if link.Kind == locator.TestID {
			n.matched[link.Match.Text] = true
		}
		for _, name := range nameInSelector.FindAllString(link.Selector, -1) {
			n.matched[name] = true
		}
		if link.Kind != locator.Without {
			n.noteMatch(link.Inner)
		}
	}
}

// lookForNearMisses asks the page about the targets that matched nothing when an expectation held.
func (l *look) lookForNearMisses(ctx context.Context) error {
	misses := &l.session.nearMisses
	if l.session.settings.Guards.NearMiss == Off {
		return nil
	}
	for _, target := range l.unmatched {
		if !slices.ContainsFunc(target, misses.mayBeSlip) {
			continue
		}
		miss, err := l.page.NearMiss(ctx, target)
		if err != nil {
			return err
		}
		if miss == nil || slices.ContainsFunc(misses.suspects, func(s suspect) bool { return s.key == miss.Key() }) {
			continue
		}
		failure := fault.New(fault.NearMiss, "%v matched nothing in the whole run, and %s", target, miss.Reason).
			WithNext("Correct the target. If it is meant as it stands, set nearMiss = \"off\" under [guards] in seq.toml.")
		if miss.Meant != "" {
			failure = failure.WithFound(miss.Meant)
		}
		misses.suspects = append(misses.suspects, suspect{miss.Key(), l.Scope, failure})
	}
	return nil
}

var idInSelector = regexp.MustCompile(`#|\[[^]]*=`)

// mayBeSlip spares the page the question where the answer is known.
func (n *nearMisses) mayBeSlip(link locator.Link) bool {
	named := link.Kind == locator.Role && link.Match != nil
	mayBe := named || link.Kind == locator.TestID || link.Kind == locator.Frame || idInSelector.MatchString(link.Selector)
	return mayBe && !n.matched[link.String()]
}

func (s *Session) checkNearMisses() error {
	for _, suspect := range s.nearMisses.suspects {
		if s.nearMisses.matched[suspect.key] {
			continue
		}
		place := suspect.scope.step.Place
		if err := suspect.scope.guard(place, s.settings.Guards.NearMiss, suspect.failure); err != nil {
			return suspect.scope.failureAt(place.Span, err)
		}
	}
	return nil
}
