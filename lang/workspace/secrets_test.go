package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"seq/lang/diag"
	"seq/lang/workspace"
	"seq/stdlib"
)

// everyFormat checks one file beside a helper that has a secret, and gives the diagnostics as each format shows them.
func everyFormat(t *testing.T, name, text string) string {
	t.Helper()
	root := t.TempDir()
	files := map[string]string{
		"seq.toml": "", "_lib/login.seq": "helper login {\n  param user\n  secret pin: string\n  fill user, pin\n}\n",
		"ok.seq": "sequence ok {\n  expect title == 'a'\n}\n", name: text,
	}
	for path, text := range files {
		path = filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	loader := workspace.NewLoader(stdlib.Schemas())
	selection, err := loader.Select([]string{root})
	if err != nil {
		t.Fatal(err)
	}
	var found []diag.Diagnostic
	for _, d := range loader.Check(selection, workspace.CheckOptions{}).Diagnostics {
		if filepath.Base(d.Source.Path) == name {
			found = append(found, d)
		}
	}
	var out strings.Builder
	for _, err := range []error{
		diag.WriteText(&out, found, diag.Style{}), diag.WriteJSON(&out, found), diag.WriteGitHub(&out, found),
		diag.WriteSARIF(&out, found, "1", nil),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return strings.ReplaceAll(out.String(), root, "")
}

func TestNoDiagnosticShowsASecret(t *testing.T) {
	check := func(name, text string) {
		t.Helper()
		if shown := everyFormat(t, name, text); strings.Contains(shown, "7391") || !strings.Contains(shown, diag.Masked) {
			t.Errorf("%s gives:\n%s", text, shown)
		}
	}
	for _, lines := range []string{
		`secret key = "s7391"`,
		`secret key = "s7391`,
		`secret key = s7391`,
		`secret key = s7391!x y`,
		`secret key = “s7391”`,
		`secret key = "a"s7391"`,
		`secret key "s7391"`,
		`secret key: "s7391"`,
		`secrte key = "s7391"`,
		`secret key: number = "s7391"`,
		`secret key: string = 7391`,
		`secret key: strng = env("KEY", "s7391")`,
		`secret key = {a: ["s7391"]}`,
		`secret key: number = "7391` + strings.Repeat("x", 200) + `"`,
		"secret key = \"s7391\"\nsecret key = 'b'\nlog key",
		"secret key\nexamples [{key: \"s7391\", nope: 1}]\nlog key",
		`run login, usr: "a", pin: "s7391"`,
		`run login, user: "a", pinn: "s7391"`,
		`run login, user: "a", code: "s7391"`,
		`run login, user: "a" pin: "s7391"`,
		`run login, user: "a", pin: 7391`,
		`run login, "a", "s7391"`,
		`run logn, user: "a", pin: "s7391"`,
		`fill labl("Password"), "s7391"`,
		`fill "#password" "s7391"`,
		`got "https://ada:s7391@example.com/"`,
		`request "/", auth: {usr: "a", password: "s7391"}`,
		`request "/", header: {Authorization: "Bearer s7391"}`,
	} {
		check("a.seq", "sequence a {\n"+lines+"\nexpect title == 'a'\n}\n")
	}
	for _, text := range []string{
		"[vars]\npin = s7391\n",
		"[vars]\npin = \"s7391\n",
		"[vars]\npin = \"a\"\npin = \"s7391\"\n",
		"[origins.\"https://a.example\"]\nauth = {usr = \"qa\", password = \"s7391\"}\n",
		"[origins.\"https://a.example\"]\nheader = {x-api-key = \"s7391\"}\n",
		"baseURL = \"https://ada:s7391@example.com\"\n",
	} {
		check("seq.toml", text)
	}
}

func TestWhatIsNoSecretIsShown(t *testing.T) {
	for line, want := range map[string]string{
		`secret key = env("SHOP_KEY")`:                               `env("SHOP_KEY")`,
		`run login, user: "ada", pin: "x", nope: true`:               `user: "ada"`,
		`request "/", headers: {authorization: "Bearer {{tokenn}}"}`: "{{tokenn}}",
		`select labl("Size"), "large"`:                               `"large"`,
		`let token = text of "#token["`:                              `"#token["`,
	} {
		if shown := everyFormat(t, "a.seq", "sequence a {\n"+line+"\nexpect title == 'a'\n}\n"); !strings.Contains(shown, want) {
			t.Errorf("%s gives:\n%s", line, shown)
		}
	}
}
