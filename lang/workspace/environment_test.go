package workspace

import (
	"strings"
	"testing"
	"time"
)

const teamSettings = `
baseUrl = "http://localhost:3000"
jobs = "${SEQ_TEST_JOBS}"
timeouts = {step = "5s", run = "1m"}
vars = {user = "ada", note = "$${KEPT}"}
server.command = "npm start -- ${PORT}"

[projects.phone]
emulate.device = "Pixel 7"
tags = ["mobile"]
vars.user = "bo"

[projects.desk]

[env.staging]
baseUrl = "https://${SEQ_TEST_HOST}"
timeouts.step = "9s"
projects.desk.retries = 2

[env.ci]
retries = 1

[origins."https://staging.test"]
auth = {user = "qa", password = "${SEQ_TEST_PASSWORD}"}
`

func TestEnvironmentsAndProjectsReplaceKeys(t *testing.T) {
	t.Setenv("SEQ_TEST_JOBS", "3")
	t.Setenv("SEQ_TEST_HOST", "staging.test")
	l := project(t, map[string]string{"seq.toml": teamSettings})
	l.SetEnvironment("staging")
	w := l.WorkspaceOf("a.seq")
	wantEqual(t, nil, lines(w.Diagnostics))
	wantEqual(t, []string{"staging", "ci"}, w.Environments())

	staging := w.Config
	wantEqual(t, "https://staging.test", staging.BaseURL)
	wantEqual(t, 3, staging.Jobs)
	wantEqual(t, Timeouts{Step: 9 * time.Second, Run: time.Minute}, staging.Timeouts)
	wantEqual(t, "", staging.Server.Command)
	wantEqual(t, []string{"SEQ_TEST_PASSWORD"}, staging.UnsetVariables())

	phone, desk := staging.Projects[0], staging.Projects[1]
	wantEqual(t, []string{"mobile"}, phone.Tags)
	wantEqual(t, map[string]any{"user": "bo", "note": "${KEPT}"}, phone.Config.Vars)
	wantEqual(t, "https://staging.test", phone.Config.BaseURL)
	wantEqual(t, 2, desk.Config.Retries)
	wantEqual(t, nil, desk.Config.Emulate)

	ci := w.ConfigIn("ci")
	wantEqual(t, "npm start -- ${PORT}", ci.Server.Command)
	wantEqual(t, nil, ci.UnsetVariables())
}

func TestAVariableIsJudgedWhenItIsUsed(t *testing.T) {
	t.Setenv("SEQ_TEST_JOBS", "many")
	w := project(t, map[string]string{"seq.toml": teamSettings}).WorkspaceOf("a.seq")
	wantEqual(t, nil, lines(w.Diagnostics))
	unusable := w.ConfigIn("staging").Unusable
	wantEqual(t, "`baseUrl` in seq.toml: the environment variable SEQ_TEST_HOST is not set", unusable["baseUrl"].Error())
	wantEqual(t, true, strings.Contains(unusable["jobs"].Error(), "must be a whole number"))
}

func TestAShellDefaultIsRefused(t *testing.T) {
	t.Setenv("SEQ_TEST_HOST", "a")
	_, _, err := Expand("${SEQ_TEST_HOST:-b}")
	wantEqual(t, true, err != nil && strings.Contains(err.Error(), "write ${SEQ_TEST_HOST}"))
	text, _, _ := Expand("$${SEQ_TEST_HOST:-b}")
	wantEqual(t, "${SEQ_TEST_HOST:-b}", text)
}

func TestSettingsNameOnlyWhatExists(t *testing.T) {
	for text, want := range map[string]string{
		"[vars]\nusr = 1":                      "2:1: error[unknown-setting]: no sequence has the param `usr`; did you mean `user`?",
		"[env.a.projects.b.vars]\nusr = 1":     "2:1: error[unknown-setting]: no sequence has the param `usr`",
		"[projects.a]\ntags = ['moble']":       "no sequence has the tag `moble`; did you mean `mobile`?",
		"[suite]\nbefore = 'sed'":              "no helper is named `sed`; did you mean `seed`?",
		"[env.a]\njobs = 0":                    "`env.a.jobs` must be a whole number",
		"[env.a.env.b]":                        "has no key `env.a.env`",
		"[projects.a.server]":                  "has no key `projects.a.server`",
		"[guards]\nnearMiss = 'error'":         `must be one of "fail", "warn", "off"`,
		"[emulate]\ncolorScheme = 'drak'":      "did you mean `dark`?",
		"[origins.'https://a.test/x']":         "is not an origin",
		"[clickValidation]\nignore = ['(']":    "which is no regex",
		"vars.user = 1\nsuite.before = 'seed'": "",
	} {
		t.Run(want, func(t *testing.T) {
			l := project(t, map[string]string{
				"seq.toml": text, "a.seq": block("sequence", "a"),
				"b.seq": block("sequence", "b", "tags Mobile", "param user = 1", "log user") + block("helper", "seed"),
			})
			s := mustSelect(t, l, "a.seq")
			got := strings.Join(lines(append(s.CheckSettings(), l.Check(mustSelect(t, l), CheckOptions{}).Diagnostics...)), "\n")
			if !strings.Contains(got, want) || want == "" && got != "" || strings.Count(got, "error[") > 1 {
				t.Errorf("got %s", got)
			}
		})
	}
}
