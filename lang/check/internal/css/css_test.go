package css

import (
	"strings"
	"testing"
)

// The verdicts are those of Chromium's querySelector.
func TestValid(t *testing.T) {
	for _, selector := range []string{
		`*`, `a`, ` a > b + c ~ d e `, `a,b`, `#a.b[c]`, `#\31 a`, `#a\:b`, `.--x`, `.é`, `*|a`, `[*|href]`, `[a|=b]`, `[a="]" i]`, `[ a = b ]`,
		`a/**/.b`, `A:HOVER`, `:not(a b, .c)`, `:has(> a, + b)`, `:is()`, `:is(!!)`, `:where(a, :b)`, `:nth-child(even)`,
		`:nth-child( -n + 3 of .a, b)`,
		`:nth-last-of-type(+2N-1)`, `:lang(de)`, `:dir(rtl)`, `:host(.a)`, `a::before`, `a:after`, `::part(a):hover`, `:-webkit-autofill`,
		`u+a`, `.-->a`, `:h\6f ver`, `& a`, `:scope > a`,
		`:has-text("a)")`, `li:text-is('it\'s') a`,
	} {
		if problem := Check(selector, false); problem != nil {
			t.Errorf("%s: %s", selector, problem.Reason)
		}
	}
}

func TestInvalid(t *testing.T) {
	for selector, culprit := range map[string]string{
		``: ``, `a >`: ``, `> a`: `>`, `a,`: ``, `a)`: `)`, `#1`: `#1`, `.-1`: `.-1`, `a..b`: `.`, `a|b`: `a`, `[1]`: `1`, `[a=1]`: `1`,
		`[a=b c]`: `b c`,
		`[a!=b]`:  `!`, `[a="b"c]`: `c`, `a:b`: `:b`, `a::hover`: `::hover`, `:not()`: `)`, `:not`: `:not`, `:hover(a)`: `:hover(`,
		`:has(:has(a))`:  `:has(`,
		`:not(::before)`: `::before`, `::before a`: `a`, `:nth-child(n+)`: `+`, `:nth-of-type(1 of a)`: `o`, `:lang(1)`: `1`,
		`:text("a"`:                      `:text("a"`,
		strings.Repeat(":not(", 100_000): `:`,
	} {
		problem := Check(selector, false)
		if problem == nil || problem.Tolerated || selector[problem.Span.Start:problem.Span.End] != culprit {
			t.Errorf("%.40s: got %+v, want a problem at %q", selector, problem, culprit)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(`a:not([b="c" i], :nth-child(2n+1 of d)) > #e\31 :is(/**/`, true)
	f.Fuzz(func(t *testing.T, selector string, inLocator bool) {
		if p := Check(selector, inLocator); p != nil && (p.Span.Start > p.Span.End || p.Span.End > len(selector)) {
			t.Errorf("the span %v lies outside", p.Span)
		}
	})
}
