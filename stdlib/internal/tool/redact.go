package tool

import (
	"seq/interp"
	"seq/interp/value"
)

// Redacted stands for a value in what a step shows.
const Redacted = "(redacted)"

// Reveal is the argument that turns redaction off.
type Reveal struct {
	RevealValues bool `doc:"Show cookie, storage and credential values in the output. [let] captures them either way."`
}

// Redaction returns a result as it may be shown.
type Redaction = func(value.Value) value.Value

// GivesRedacted gives a result that `let` captures whole, and that is shown as hide leaves it.
func GivesRedacted[T any](reveal Reveal, result T, err error, hide Redaction) (interp.Answer, error) {
	answer, err := interp.Gives(result, err)
	if err != nil || reveal.RevealValues {
		return answer, err
	}
	return answer.ShownAs(hide), nil
}

// RedactAll keeps the shape of a value, and none of its contents.
func RedactAll(v value.Value) value.Value { return redactWhere(v, true, nil) }

// RedactCookies hides the values in a list of cookies.
func RedactCookies(v value.Value) value.Value {
	return redactWhere(v, false, func(key string) bool { return key == "value" })
}

// RedactHeaders hides the credentials among the headers of a request or a response.
func RedactHeaders(v value.Value) value.Value {
	shown := v.(*value.Object).Clone()
	for _, key := range []string{"headers", "requestHeaders"} {
		if shown.Has(key) {
			shown.Set(key, redactWhere(shown.Get(key), false, interp.CredentialName.MatchString))
		}
	}
	return shown
}

// redactWhere hides what lies under the chosen keys, or with hidden set, everything.
func redactWhere(v value.Value, hidden bool, chosen func(key string) bool) value.Value {
	switch v := v.(type) {
	case []value.Value:
		items := make([]value.Value, len(v))
		for i, item := range v {
			items[i] = redactWhere(item, hidden, chosen)
		}
		return items
	case *value.Object:
		object := value.NewObject()
		for key, item := range v.All() {
			object.Set(key, redactWhere(item, hidden || chosen(key), chosen))
		}
		return object
	}
	if hidden && v != nil {
		return Redacted
	}
	return v
}
