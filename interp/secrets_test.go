package interp

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"seq/interp/value"
	"seq/lang/diag"
)

func TestMaskFindsEverySpelling(t *testing.T) {
	for _, secret := range []string{"plum-Zq81x", `p@ss "w/ord"&<é>\ 1`, "two\nlines here", "😀 smile+me%"} {
		inJSON, err := json.Marshal(secret)
		if err != nil {
			t.Fatal(err)
		}
		hidden := &secrets{}
		hidden.add(secret)
		for _, spelled := range []string{
			secret, strings.ToUpper(secret), url.QueryEscape(secret), url.PathEscape(secret), url.QueryEscape(url.QueryEscape(secret)),
			html.EscapeString(secret), value.Collapse(secret), base64.RawStdEncoding.EncodeToString([]byte(secret)),
			string(inJSON[1 : len(inJSON)-1]), unquoted(value.Show(secret)), unquoted(value.Show(unquoted(value.Show(secret)))),
		} {
			if got := hidden.mask("(" + spelled + ")"); got != "("+diag.Masked+")" {
				t.Errorf("%q spelled %q is shown as %q", secret, spelled, got)
			}
		}
	}
}

func TestMaskFindsASecretInTheBase64OfALongerText(t *testing.T) {
	const secret = "plum?>Zq81x???>>>"
	hidden := &secrets{}
	hidden.add(secret)
	for _, user := range []string{"a:", "ab:", "abc:"} {
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			encoded := encoding.EncodeToString([]byte(user + secret + "!"))
			before, after, found := strings.Cut(hidden.mask(encoded), diag.Masked)
			if !found || len(before) > 6 || len(after) > 5 {
				t.Errorf("%s is shown as %s", encoded, hidden.mask(encoded))
			}
		}
	}
}

func unquoted(text string) string { return text[1 : len(text)-1] }

func TestMaskHidesWhatWasCutShort(t *testing.T) {
	hidden := &secrets{}
	hidden.add("plum-Zq81x-otter")
	for text, want := range map[string]string{
		`holds "plum-Z"`:  "holds " + strconv.Quote(diag.Masked),
		`"Hi plum-Zq81…"`: `"Hi ` + diag.Masked + `…"`,
		"a plum tart":     "a plum tart",
	} {
		if got := hidden.mask(text); got != want {
			t.Errorf("%q is shown as %q, want %q", text, got, want)
		}
	}
}

func TestMaskReachesIntoValues(t *testing.T) {
	hidden := &secrets{}
	hidden.addValue(value.NewObject().Set("pin", 90210.0).Set("keys", []value.Value{"otter-key"}))
	shown := hidden.maskValue([]value.Value{90210.0, 7.0, value.NewObject().Set("otter-key", "is otter-key")})
	if got, want := value.Text(shown), strings.ReplaceAll(`["*",7,{"*":"is *"}]`, "*", diag.Masked); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMaskHidesWhatAFieldMadeOfASecret(t *testing.T) {
	hidden := &secrets{}
	for _, text := range []string{"4242424242429876", "555-010-9999", "supersecret", "password123"} {
		hidden.add(text)
	}
	for text, want := range map[string]string{
		`holds "4242 4242 4242 9876"`:        `holds "*"`,
		"/pay?card=4242+4242+4242+9876&go=1": "/pay?card=*&go=1",
		"Card 4242-4242-42 was declined":     "Card * was declined",
		"call (555) 010 9999 or 5550109999":  "call (* or *",
		"/in?p=supersec&u=ada":               "/in?p=*&u=ada",
		`label("Password") wants a password`: `label("Password") wants a password`,
		"42 items for 424":                   "42 items for 424",
	} {
		if got := hidden.mask(text); got != strings.ReplaceAll(want, "*", diag.Masked) {
			t.Errorf("%q is shown as %q, want %q", text, got, want)
		}
	}
}

func TestPasswordsAreSecretsWithoutBeingDeclared(t *testing.T) {
	hidden := &secrets{}
	hidden.addPasswordIn("https://ada:p%40ss-word@shop.test/a:b@c")
	hidden.addPasswordIn("https://shop.test:8080/mail@home")
	hidden.keep(secret{text: "x", undeclared: true})
	got := hidden.mask("https://ada:p%40ss-word@shop.test:8080/mail, p@ss-word, next x")
	if want := strings.ReplaceAll("https://ada:*@shop.test:8080/mail, *, next *", "*", diag.Masked); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
