package cdp

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/interp/fault"
)

func TestDiscoverGoesByWhatBrowsersAnnounce(t *testing.T) {
	listen := func() (string, net.Listener) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = listener.Close() })
		return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener
	}
	announce := func(port string) string {
		profile := filepath.Join(t.TempDir(), "User Data")
		if err := errors.Join(os.Mkdir(profile, 0o700), os.WriteFile(filepath.Join(profile, "DevToolsActivePort"), []byte(port+"\n/devtools/browser/1"), 0o600)); err != nil {
			t.Fatal(err)
		}
		return profile
	}
	usualPort, _ := listen()
	fixedPort, _ := listen()
	chosenPort, _ := listen()
	stalePort, stale := listen()
	_ = stale.Close()
	usual, chosen := announce(usualPort), announce(chosenPort)

	found := discover([]string{usual, announce(stalePort)}, []string{
		"chrome\x00--remote-debugging-port=" + fixedPort + "\x00",
		"chrome --type=renderer --remote-debugging-port=" + fixedPort,
		"chrome --remote-debugging-port=0 --user-data-dir=" + chosen + " --no-first-run",
	})
	want := []Running{
		{Address: "http://127.0.0.1:" + fixedPort},
		{"ws://127.0.0.1:" + usualPort + "/devtools/browser/1", usual},
		{"ws://127.0.0.1:" + chosenPort + "/devtools/browser/1", chosen},
	}
	if diff := cmp.Diff(want, found); diff != "" {
		t.Fatal(diff)
	}
	if address, err := theOne(found[:1]); address != want[0].Address {
		t.Errorf("of one it chose %q, %v", address, err)
	}
	_, err := theOne(found)
	if several, ok := errors.AsType[*fault.Error](err); !ok || len(several.Found) != 3 {
		t.Errorf("of three it made %v", err)
	}
	if _, err := theOne(nil); fault.CodeOf(err) != fault.NoBrowser {
		t.Errorf("of none it made %v", err)
	}
}

func TestCommandLinesHoldOurOwn(t *testing.T) {
	if !slices.ContainsFunc(commandLines(t.Context()), func(line string) bool { return strings.HasPrefix(line, os.Args[0]) }) {
		t.Error("this process is not listed")
	}
}
