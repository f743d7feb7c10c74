package interp

import (
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"seq/interp/value"
	"seq/lang/ir"
)

// secrets is the texts that no output may show. Reports read it while the run goes on.
type secrets struct {
	mu      sync.Mutex
	known   []secret
	pattern *regexp.Regexp
}

type secret struct {
	text string
	// undeclared is set for a text that is secret only for having been used as a password.
	undeclared bool
}

// addWritten takes note of the secrets that stand in the source, before any step can show its own text.
func (s *secrets) addWritten(sequences []*ir.Sequence, resolver ir.Resolver) {
	addArgs := func(callee *ir.Sequence, args ir.Args) {
		for _, arg := range args {
			if param := callee.Param(arg.Name.Text); param != nil && param.Secret {
				s.addLiteral(arg.Value)
			}
		}
	}
	for _, sequence := range sequences {
		s.addWrittenPasswords(sequence)
		for _, param := range sequence.Params {
			if param.Secret {
				s.addLiteral(param.Default)
			}
		}
		givens := slices.Clone(sequence.Givens)
		for _, browser := range sequence.Browsers {
			if browser.Given != nil {
				givens = append(givens, browser.Given)
			}
		}
		for _, given := range givens {
			if callee := resolver.Resolve(sequence.File, given.Name.Text); callee != nil {
				addArgs(callee, given.Args)
			}
		}
		ir.Inspect(sequence.Examples, func(e ir.Expr) bool {
			row, isRow := e.(*ir.Object)
			if isRow {
				addArgs(sequence, row.Fields)
			}
			return !isRow
		})
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			if run, ok := step.(*ir.Run); ok {
				if callee := resolver.Resolve(sequence.File, run.Name.Text); callee != nil {
					addArgs(callee, run.Args)
				}
			}
		}
	}
}

// addWrittenPasswords takes note of those in the addresses that a sequence spells out.
func (s *secrets) addWrittenPasswords(sequence *ir.Sequence) {
	for _, root := range sequence.Exprs() {
		ir.Inspect(root, func(e ir.Expr) bool {
			text, _ := ir.Text(e)
			if template, ok := e.(*ir.Template); ok && len(template.Parts) > 0 {
				text = template.Parts[0].Text
			}
			s.addPasswordIn(text)
			return true
		})
	}
}

func (s *secrets) addLiteral(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Literal:
		s.addValue(e.Value)
	case *ir.List:
		for _, item := range e.Items {
			s.addLiteral(item)
		}
	case *ir.Object:
		for _, field := range e.Fields {
			s.addLiteral(field.Value)
		}
	case *ir.Apply:
		if name, ok := ir.Text(e.Args.Get("name")); ok && e.Name.Text == "env" {
			s.add(os.Getenv(name))
		}
		s.addLiteral(e.Args.Get("default"))
	}
}

func (s *secrets) addValue(v value.Value) {
	switch v := value.Plain(v).(type) {
	case nil, bool:
	case []value.Value:
		for _, item := range v {
			s.addValue(item)
		}
	case *value.Object:
		for _, item := range v.All() {
			s.addValue(item)
		}
	default:
		s.add(value.Text(v))
	}
}

func (s *secrets) add(text string) { s.keep(secret{text: text}) }

var passwordPattern = regexp.MustCompile(`(?i)^\s*[a-z][a-z0-9+.-]*://[^/?#:\s]*:([^/?#]+)@`)

// addPasswordIn takes note of the password of an address, if it has one.
func (s *secrets) addPasswordIn(address string) {
	found := passwordPattern.FindStringSubmatch(address)
	if found == nil {
		return
	}
	password, err := url.PathUnescape(found[1])
	if err != nil {
		password = found[1]
	}
	s.keep(secret{text: password, undeclared: true})
}

func (s *secrets) keep(more ...secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, each := range more {
		each.text = strings.ToValidUTF8(each.text, "\ufffd")
		isKnown := slices.Contains(s.known, each) || slices.Contains(s.known, secret{text: each.text})
		if strings.TrimSpace(each.text) != "" && !isKnown {
			s.known = append(s.known, each)
			s.pattern = nil
		}
	}
}

func (s *secrets) list() []secret {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.known)
}

func (s *secrets) all() (texts []string) {
	for _, each := range s.list() {
		texts = append(texts, each.text)
	}
	return texts
}

func (s *secrets) declared() (texts []string) {
	for _, each := range s.list() {
		if !each.undeclared {
			texts = append(texts, each.text)
		}
	}
	return texts
}

// KeepSecretsOf masks another run's secrets in this one too. Any goroutine may call it.
func (sc *Scope) KeepSecretsOf(other *Scope) {
	sc.session.secrets.keep(other.session.secrets.list()...)
}

// KeepSecretsIn masks the secrets that are written in a sequence, or in what it calls.
func (sc *Scope) KeepSecretsIn(sequence *ir.Sequence, resolver ir.Resolver) {
	sc.session.secrets.addWritten(ir.Reachable(resolver, sequence), resolver)
}

// MaskOf returns what hides the secrets that are written in a sequence, or in what it calls.
func MaskOf(sequence *ir.Sequence, resolver ir.Resolver) func(string) string {
	written := &secrets{}
	written.addWritten(ir.Reachable(resolver, sequence), resolver)
	return written.mask
}
