package ir

// BeganAsJSON reports whether a sequence was imported from devharness, which leaves an `id` in its
// `meta`. It may then call others by the names of their files, as it did there.
func (s *Sequence) BeganAsJSON() bool { return s.Meta != nil && s.Meta.Fields.Get("id") != nil }
