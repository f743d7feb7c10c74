package value

import "seq/interp/fault"

// The limits of one value, with all that it holds at any depth.
const (
	// MaxItems counts the items of lists and the fields of objects.
	MaxItems = 1_000_000
	// MaxText counts the bytes of text.
	MaxText = 64 << 20
)

// CheckItems fails with LIMIT if a list of that length is too long. Call it before making one.
func CheckItems(count float64) error {
	if count > MaxItems {
		return fault.New(fault.Limit, "a value has grown past %d items", MaxItems)
	}
	return nil
}

// CheckText fails with LIMIT if a text of that many bytes is too long.
func CheckText(size int) error {
	if size > MaxText {
		return fault.New(fault.Limit, "a text has grown past %d MiB", MaxText>>20)
	}
	return nil
}

// Bounded returns v, or fails with LIMIT if it is too large. A part that it holds twice counts twice, so a list that
// doubles in a loop is stopped while it can still be compared and printed.
func Bounded(v Value) (Value, error) {
	var total Size
	if err := total.Add(v); err != nil {
		return nil, err
	}
	return v, nil
}

// Size totals values that are being put together.
type Size struct{ items, text int }

// Add counts a value, and fails with LIMIT once the total is too large.
func (s *Size) Add(v Value) error {
	switch v := v.(type) {
	case string:
		s.text += len(v)
		return CheckText(s.text)
	case *Instance:
		return s.Add(v.Source)
	case []Value:
		s.items += len(v)
		for _, item := range v {
			if err := s.Add(item); err != nil {
				return err
			}
		}
	case *Object:
		s.items += v.Len()
		for key, item := range v.All() {
			s.text += len(key)
			if err := s.Add(item); err != nil {
				return err
			}
		}
	}
	return CheckItems(float64(s.items))
}
