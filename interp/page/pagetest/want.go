package pagetest

import (
	"strings"
	"testing"

	"seq/interp/fault"
	"seq/interp/page"
)

// WantFault fails the test unless err has the code, and the text in its message or findings.
func WantFault(t *testing.T, err error, code fault.Code, text string) *fault.Error {
	t.Helper()
	failure, ok := err.(*fault.Error) //nolint:errorlint // The package promises the fault itself.
	if !ok || failure.Code != code || !strings.Contains(failure.Message+"\n"+strings.Join(failure.Found, "\n"), text) {
		t.Fatalf("got %#v, want %s with %q", err, code, text)
	}
	return failure
}

// Succeed ends the test on an error.
func Succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%#v", err)
	}
}

// WantValue fails the test unless the script gives that JSON.
func WantValue(t *testing.T, tab *page.Tab, code, want string) {
	t.Helper()
	got, err := tab.Scripts.Evaluate(Deadline(t), code, nil)
	if err != nil || strings.TrimSpace(string(got)) != want {
		t.Errorf("%s: got %s, %v; want %s", code, got, err, want)
	}
}
