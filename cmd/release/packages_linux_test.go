package main

import (
	"archive/zip"
	"bufio"
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// TestPackages builds one release, and installs each of its files far from the checkout.
func TestPackages(t *testing.T) {
	platform := target{system: runtime.GOOS, arch: runtime.GOARCH}
	out := t.TempDir()
	if err := build(options{root: "../..", out: out, kinds: kinds, platforms: []string{runtime.GOOS + "/" + runtime.GOARCH}}); err != nil {
		t.Fatal(err)
	}
	run(t, out, "sha256sum", "--check", "SHA256SUMS")
	m, err := readManifest(filepath.Join("../..", extensionFolder))
	if err != nil {
		t.Fatal(err)
	}

	t.Run("archive", func(t *testing.T) {
		folder := t.TempDir()
		run(t, folder, "tar", "-xzf", filepath.Join(out, "seq-"+platform.system+"-"+platform.arch+".tar.gz"))
		seq := filepath.Join(folder, "seq")
		if got := run(t, folder, seq, "version"); strings.Fields(got)[1] != m.Version {
			t.Errorf("the packages have version %s, and the program says %s", m.Version, got)
		}
		isStripped(t, seq)
		noticesCoverAllModules(t, seq, filepath.Join(folder, "NOTICES"))
		runsASequence(t, folder, seq)
	})

	t.Run("npm", func(t *testing.T) {
		project := t.TempDir()
		t.Setenv("npm_config_offline", "true")
		t.Setenv("npm_config_cache", t.TempDir())
		write(t, filepath.Join(project, "package.json"), "{}")
		run(t, project, "npm", "install", "-D", "--ignore-scripts", filepath.Join(out, npmFile("seq")))
		runsASequence(t, project, "npx", "seq")
		run(t, project, "npx", "seq", "doctor", "--only", "path")
		if got := run(t, project, "npx", "seq", "2", "3"); got != "2\n3\n" {
			t.Errorf("a script that wants coreutils' seq gets %q", got)
		}
		tidiesUpWhenItsGroupIsStopped(t, project, filepath.Join(project, "node_modules", ".bin", "seq"))

		finder, _ := filepath.Abs(filepath.Join("../..", extensionFolder, "find.js"))
		const find = `require(process.argv[1]).findSeq("", {}, [process.cwd() + "/tests"]).then(console.log)`
		if got := run(t, project, "node", "-e", find, finder); !strings.Contains(got, platform.npmName()+"/bin/seq") {
			t.Errorf("the extension finds %s", got)
		}
	})

	t.Run("deb", func(t *testing.T) {
		root, deb := t.TempDir(), filepath.Join(out, debName+"_"+m.Version+"_"+platform.arch+".deb")
		write(t, filepath.Join(root, "var/lib/dpkg/status"), "")
		dpkg := []string{"--root", root, "--log", filepath.Join(root, "log"), "--force-not-root", "--force-bad-path"}
		run(t, root, "dpkg", append(dpkg, "--install", deb)...)
		if listed := run(t, root, "dpkg-deb", "--contents", deb); strings.Contains(listed, "usr/bin/seq\n") {
			t.Errorf("it takes the place of coreutils' seq:\n%s", listed)
		}
		runsASequence(t, t.TempDir(), filepath.Join(root, "usr/bin", debName))
		run(t, root, "dpkg", append(dpkg, "--remove", debName)...)
		if _, err := os.Stat(filepath.Join(root, "usr/lib/seq")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("it is not removed whole: %v", err)
		}
	})

	// testdata/apps/vscode installs it in the real editor, which is too heavy for every change.
	t.Run("vsix", func(t *testing.T) {
		archive, err := zip.OpenReader(filepath.Join(out, "seq.vsix"))
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		folder := t.TempDir()
		if err := os.CopyFS(folder, archive); err != nil {
			t.Fatal(err)
		}
		script, _ := filepath.Abs("testdata/load_extension.cjs")
		run(t, filepath.Join(folder, "extension"), "node", script)
	})
}

func isStripped(t *testing.T, program string) {
	t.Helper()
	binary, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	for _, section := range []string{".symtab", ".debug_info", ".interp"} {
		if binary.Section(section) != nil {
			t.Errorf("the program has the section %s", section)
		}
	}
}

func noticesCoverAllModules(t *testing.T, program, path string) {
	t.Helper()
	info, err := buildinfo.ReadFile(program)
	notices, unread := os.ReadFile(path)
	if err != nil || unread != nil || len(info.Deps) == 0 {
		t.Fatal(err, unread)
	}
	for _, module := range info.Deps {
		if !strings.Contains(string(notices), "==== "+module.Path+" "+module.Version) {
			t.Errorf("NOTICES lacks %s", module.Path)
		}
	}
}

// tidiesUpWhenItsGroupIsStopped sends the signal that reaches the program twice: by itself, and from its launcher.
func tidiesUpWhenItsGroupIsStopped(t *testing.T, folder, launcher string) {
	t.Helper()
	write(t, filepath.Join(folder, "slow.seq"), "sequence slow {\n  wait 1m\n  teardown {\n    wait 300ms\n    log \"tidied\"\n  }\n}\n")
	cmd := exec.Command(launcher, "run", "slow.seq", "--events")
	cmd.Dir, cmd.SysProcAttr = folder, &syscall.SysProcAttr{Setpgid: true}
	pipe, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	events := bufio.NewReader(pipe)
	for line := ""; !strings.Contains(line, `"event":"step"`); {
		var err error
		line, err = events.ReadString('\n')
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(events)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || !strings.Contains(string(rest), "log: tidied") {
		t.Errorf("it ended with %v, after %s", err, rest)
	}
}
