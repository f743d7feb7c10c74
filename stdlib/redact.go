package stdlib

import (
	"regexp"

	"seq/interp"
	"seq/interp/value"
	"seq/lang/schema"
)

// redacted stands for a value in what a step shows.
const redacted = "(redacted)"

var revealParam = may("revealValues", schema.Boolean, "Show cookie, storage and credential values in the output. `let` captures them either way.")

// givesRedacted gives a result that `let` captures whole, and that is shown as hide leaves it.
func givesRedacted[T any](call *interp.Call, result T, err error, hide func(value.Value) value.Value) (interp.Answer, error) {
	answer, err := interp.Gives(result, err)
	if err != nil || call.Args.Bool("revealValues") {
		return answer, err
	}
	return answer.ShownAs(hide), nil
}

// redactAll keeps the shape of a value, and none of its contents.
func redactAll(v value.Value) value.Value { return redactWhere(v, true, nil) }

func redactCookies(v value.Value) value.Value {
	return redactWhere(v, false, func(key string) bool { return key == "value" })
}

var credentialHeader = regexp.MustCompile(`cookie|auth|token|secret|session|password|api-?key|csrf|xsrf|signature`)

func redactHeaders(v value.Value) value.Value {
	shown := v.(*value.Object).Clone()
	for _, key := range []string{"headers", "requestHeaders"} {
		if shown.Has(key) {
			shown.Set(key, redactWhere(shown.Get(key), false, credentialHeader.MatchString))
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
		return redacted
	}
	return v
}
