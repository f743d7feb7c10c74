package diag

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Masked stands in a secret's place.
const Masked = "••••••"

// secrets is what a source must not show. Most is found in the text alone, by secretScanner, since the
// line that a diagnostic shows is often the very one that does not parse.
type secrets struct {
	mu sync.Mutex
	// names and known are what other files have told about this one.
	names map[string]bool
	known map[Span]bool
	// spans is sorted, and nil until it is needed.
	spans []Span
}

// KeepSecret tells the source the names of secrets that other files declare, and further spans that hold one.
func (s *Source) KeepSecret(names []string, spans []Span) {
	s.secrets.mu.Lock()
	defer s.secrets.mu.Unlock()
	if s.secrets.names == nil {
		s.secrets.names, s.secrets.known = map[string]bool{}, map[Span]bool{}
	}
	for _, name := range names {
		if !s.secrets.names[name] {
			s.secrets.names[name], s.secrets.spans = true, nil
		}
	}
	for _, span := range spans {
		if !s.secrets.known[span] {
			s.secrets.known[span], s.secrets.spans = true, nil
		}
	}
}

// secretsIn returns, in order and apart from each other, the secrets that touch a span.
func (s *Source) secretsIn(within Span) []Span {
	s.secrets.mu.Lock()
	defer s.secrets.mu.Unlock()
	if s.secrets.spans == nil {
		s.secrets.spans = joinSpans(slices.AppendSeq(scanSecrets(s, s.secrets.names), maps.Keys(s.secrets.known)))
	}
	all := s.secrets.spans
	first, _ := slices.BinarySearchFunc(all, within.Start, func(span Span, at int) int { return cmp.Compare(span.End, at) })
	end, _ := slices.BinarySearchFunc(all, within.End+1, func(span Span, at int) int { return cmp.Compare(span.Start, at) })
	return all[first:max(first, end)]
}

func joinSpans(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	joined := []Span{}
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else if span.Start < span.End {
			joined = append(joined, span)
		}
	}
	return joined
}

// widen returns the span grown to hold all of each secret that it starts or ends in.
func (s *Source) widen(span Span) Span {
	for _, secret := range s.secretsIn(span) {
		if secret.Start < span.Start && span.Start < secret.End {
			span.Start = secret.Start
		}
		if secret.Start < span.End && span.End < secret.End {
			span.End = secret.End
		}
	}
	return span
}

// Shown is Slice with the secrets masked.
func (s *Source) Shown(span Span) string {
	var out strings.Builder
	done := span.Start
	for _, secret := range s.secretsIn(span) {
		if secret.End > span.Start && secret.Start < span.End {
			out.WriteString(s.Slice(Span{done, secret.Start}) + Masked)
			done = secret.End
		}
	}
	out.WriteString(s.Slice(Span{done, span.End}))
	return out.String()
}

// WithoutSecrets returns the diagnostic with its words masked wherever they quote a secret of its span.
// The edits of its fix stay as they are.
func (d Diagnostic) WithoutSecrets() Diagnostic {
	const mostMasked = 32
	src := d.Source
	secrets := src.secretsIn(d.Span)
	if len(secrets) == 0 {
		return d
	}
	mask := func(text string) string {
		for _, secret := range secrets[:min(len(secrets), mostMasked)] {
			text = maskQuoted(text, src.Slice(secret))
			text = maskQuoted(text, src.Slice(Span{max(secret.Start, d.Span.Start), min(secret.End, d.Span.End)}))
		}
		return text
	}
	d.Message, d.Advice = mask(d.Message), mask(d.Advice)
	if d.Fix != nil && d.revealsSecret() {
		d.Fix = &Fix{Title: "Correct how the value is written", Edits: d.Fix.Edits}
	}
	return d
}

// maskQuoted masks a secret where a message has it between backticks or quotes, whole or cut short.
// A long one is masked anywhere; a short one may also be an ordinary word of the message.
func maskQuoted(text, secret string) string {
	const distinctive = 8
	secret, _, _ = strings.Cut(strings.TrimSpace(secret), "\n")
	secret = strings.TrimSpace(secret)
	if secret == "" {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		same := 0
		for same < len(secret) && i+same < len(text) && text[i+same] == secret[same] {
			same++
		}
		rest := text[i+same:]
		whole := same == len(secret) && (same >= distinctive || isDelimited(text[:i], rest))
		if whole || same >= distinctive || same > 0 && strings.HasPrefix(rest, "…") {
			out.WriteString(Masked)
			i += same
			continue
		}
		out.WriteByte(text[i])
		i++
	}
	return strings.ToValidUTF8(out.String(), "")
}

// isDelimited reports whether what stands between two texts is a whole word, and is quoted or ends the message.
func isDelimited(before, after string) bool {
	if before != "" && isWordByte(before[len(before)-1]) || after != "" && isWordByte(after[0]) {
		return false
	}
	return after == "" || strings.Count(before, "`")%2 == 1 || strings.ContainsAny(after[:1], `"'`)
}

// revealsSecret reports whether the edits of the diagnostic's fix may spell a secret out.
func (d Diagnostic) revealsSecret() bool {
	return slices.ContainsFunc(d.Fix.Edits, func(edit Edit) bool { return d.Source.Shown(edit.Span) != d.Source.Slice(edit.Span) })
}
