package jsregex_test

import (
	"strings"
	"testing"

	"seq/lang/jsregex"
)

func TestMatchesAsJavaScriptDoes(t *testing.T) {
	for _, c := range []struct {
		pattern, flags, text string
		want                 bool
	}{
		{`^order`, "i", "Order", true},
		{`^b`, "", "a\nb", false},
		{`^b`, "m", "a\nb", true},
		{`a$`, "", "a\n", false},
		{`a.b`, "s", "a\nb", true},
		{`b`, "y", "ab", false},
		{`\d`, "", "٣", false},
		{`(?<=\$)\d+`, "g", "$12", true},
		{`^\p{L}+$`, "u", "żółć", true},
	} {
		regex, err := jsregex.Compile(c.pattern, c.flags)
		if err != nil {
			t.Fatal(err)
		}
		if groups, err := regex.Find(c.text); (groups != nil) != c.want || err != nil {
			t.Errorf("/%s/%s on %q: %q, %v", c.pattern, c.flags, c.text, groups, err)
		}
	}
}

func TestRunningOutOfTimeIsAnError(t *testing.T) {
	regex, err := jsregex.Compile(`^(a+)+\1$`, "")
	if err != nil {
		t.Fatal(err)
	}
	if groups, err := regex.Find(strings.Repeat("a", 60) + "!"); err == nil {
		t.Errorf("gave %q", groups)
	}
}

func TestGroupsAreThoseOfJavaScript(t *testing.T) {
	for pattern, valid := range map[string]bool{
		`(?i)a`: false, `(?>a)`: false, `(?#a)b`: false, `(?'a'b)`: false, `(?x:a)`: false, `(?`: false,
		`(?i:a)(?:b)(?=c)(?<!d)(?<e>f)`: true, `\(?i\)`: true, `[(?i)]`: true,
	} {
		if _, err := jsregex.Compile(pattern, ""); (err == nil) != valid {
			t.Errorf("/%s/: %v", pattern, err)
		}
	}
}
