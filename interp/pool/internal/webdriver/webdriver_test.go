package webdriver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"
)

// grid answers as Selenium Grid does, from a container whose own address nobody outside can reach.
func grid(t *testing.T, granted string) (address string, requests chan string) {
	requests = make(chan string, 1000)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Capabilities struct{ AlwaysMatch map[string]any }
		}
		_ = json.NewDecoder(r.Body).Decode(&body)
		if key := r.Header.Get("Authorization"); key != "Bearer right-key" {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"value": {"error": "unauthorized", "message": "no such key: %s for %v\nstack"}}`, key, body.Capabilities.AlwaysMatch)
			return
		}
		requests <- strings.TrimSuffix(fmt.Sprint(r.Method, " ", r.URL.Path, " ", body.Capabilities.AlwaysMatch["browserName"]), " <nil>")
		fmt.Fprintf(w, `{"value": {"sessionId": "s1", "capabilities": %s}}`, granted)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/wd/hub", requests
}

func bearer(key string) http.Header { return http.Header{"Authorization": {"Bearer " + key}} }

func TestAGridsSessionIsKeptAliveAndReleased(t *testing.T) {
	address, requests := grid(t, `{"se:cdp": "ws://node.invalid:4444/session/s1/se/cdp", `+
		`"goog:chromeOptions": {"debuggerAddress": "localhost:1"}}`)
	edge := Wanted{Capabilities: object{"browserName": "MicrosoftEdge"}}
	session, err := open(t.Context(), address, edge, bearer("right-key"), 5*time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	if want := "ws" + strings.TrimPrefix(strings.TrimSuffix(address, "/wd/hub"), "http") + "/session/s1/se/cdp"; session.CDP != want {
		t.Errorf("the debugging address is %s, want %s", session.CDP, want)
	}
	for _, want := range []string{"POST /wd/hub/session MicrosoftEdge", "GET /wd/hub/session/s1/timeouts"} {
		if got := <-requests; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if err := session.Close(); err != nil {
		t.Fatal(err)
	}
	for got := range requests {
		if got == "DELETE /wd/hub/session/s1" {
			break
		}
	}
}

func TestASessionThatCannotBeDrivenIsReleased(t *testing.T) {
	address, requests := grid(t, `{"browserName": "safari"}`)
	if _, err := Open(t.Context(), address, Wanted{}, bearer("right-key")); err == nil || !strings.Contains(err.Error(), "neither se:cdp") {
		t.Fatal(err)
	}
	if first, second := <-requests, <-requests; second != "DELETE /wd/hub/session/s1" {
		t.Errorf("got %s, then %s", first, second)
	}
}

func TestARefusalShowsNoCredential(t *testing.T) {
	address, _ := grid(t, `{}`)
	capabilities := map[string]any{"vendor:options": map[string]any{"accessKey": "capability-key"}}
	_, err := Open(t.Context(), address+"?token=url-key", Wanted{Capabilities: capabilities}, bearer("wrong-key"))
	if err == nil || !strings.Contains(err.Error(), "401 Unauthorized: no such key") || strings.Contains(err.Error(), "-key") {
		t.Error(err)
	}
}

func TestGridRoutesKeepTheEndpointsPrefix(t *testing.T) {
	const route = "/session/s/se/bidi"
	for _, c := range []struct{ endpoint, given, want string }{
		{"https://grid.example", "ws://10.0.0.2:4444" + route, "wss://grid.example" + route},
		{"http://grid.example/wd/hub", "ws://10.0.0.2:4444" + route, "ws://grid.example" + route},
		{"http://grid.example/team/wd/hub/", "ws://10.0.0.2:4444" + route, "ws://grid.example/team" + route},
		{"http://grid.example/team", "ws://10.0.0.2:4444/team" + route, "ws://grid.example/team" + route},
		{"http://localhost:4444", "ws://127.0.0.1:9222/session/s", "ws://127.0.0.1:9222/session/s"},
	} {
		endpoint, err := url.Parse(c.endpoint)
		if err != nil {
			t.Fatal(err)
		}
		if got := (&Session{endpoint: endpoint, id: "s"}).viaEndpoint(c.given, "bidi"); got != c.want {
			t.Errorf("%s: got %s, want %s", c.endpoint, got, c.want)
		}
	}
}

func TestNoCapabilityLetsFirefoxRunACallTwice(t *testing.T) {
	options := object{"prefs": object{"remote.retry-on-abort": true, "own": 1}, "args": []any{"-private"}}
	for _, given := range []object{
		{firefoxOptions: options, "webSocketUrl": false},
		{"alwaysMatch": object{firefoxOptions: options}, "firstMatch": []any{object{"platformName": "linux"}}},
	} {
		body, err := json.Marshal(Wanted{Capabilities: given, Firefox: true}.request(&url.URL{}))
		for _, want := range []string{`"remote.retry-on-abort":false`, `"own":1`, `"-private"`, `"webSocketUrl":true`} {
			if err != nil || !strings.Contains(string(body), want) {
				t.Errorf("%s is not in %s: %v", want, body, err)
			}
		}
	}
}
