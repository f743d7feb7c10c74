package chromerecorder_test

import (
	"os"
	"strings"
	"testing"

	"seq/lang/convert/internal/chromerecorder"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/stdlib"
)

func read(text string) chromerecorder.Recording {
	return chromerecorder.Read(diag.NewSource("flow.json", text), stdlib.Schemas())
}

// cases maps recordings to the sequences that they become.
func cases(t testing.TB) map[string]string {
	t.Helper()
	text, err := os.ReadFile("testdata/steps.txt")
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, paragraph := range strings.Split(string(text), "\n\n")[1:] {
		var steps, want []string
		for line := range strings.Lines(paragraph) {
			if strings.HasPrefix(line, "{") {
				steps = append(steps, line)
			} else {
				want = append(want, line)
			}
		}
		all[`{"title": "Buy / pay", "steps": [`+"\n"+strings.Join(steps, ",")+"]}"] = `sequence buy-pay { description "Buy / pay" ` +
			strings.Join(want, " ") + " }"
	}
	return all
}

func TestSteps(t *testing.T) {
	bare := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for text, want := range cases(t) {
		got := read(text)
		if got.File == nil {
			t.Fatalf("%s: %v", text, got.Diagnostics)
		}
		if printed := ir.Print(got.File); bare(printed) != bare(want) {
			t.Errorf("got\n%s\nwant\n%s", printed, want)
		}
		if missed := strings.Count(want, "fail "); got.Total-got.Converted != missed || len(got.Diagnostics) != missed {
			t.Errorf("converted %d of %d, with %v", got.Converted, got.Total, got.Diagnostics)
		}
	}
}

func TestAMissedStepIsReportedOnItsLine(t *testing.T) {
	found := read("{\"title\": \"a\", \"steps\": [\n{\"type\": \"fly\"},\n{\"type\": \"fly\"}]}").Diagnostics
	if len(found) != 2 || !strings.HasPrefix(found[1].String(), "flow.json:3:1: warning") {
		t.Errorf("got %v", found)
	}
}

func TestAMalformedRecordingIsRefused(t *testing.T) {
	if got := read(`{"title": "a", "steps": {}}`); got.File != nil || !strings.Contains(got.Diagnostics[0].Message, "steps") {
		t.Errorf("got %v", got)
	}
}

func FuzzRead(f *testing.F) {
	for text := range cases(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := read(text)
		if got.File == nil {
			return
		}
		if _, found := ir.Parse(diag.NewSource("", ir.Print(got.File)), stdlib.Schemas()); diag.HasErrors(found) {
			t.Errorf("%v in\n%s", found, ir.Print(got.File))
		}
	})
}
