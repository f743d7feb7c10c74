//go:build linux

// Command bench times whole processes of seq beside its peers, on this machine. Run it from the
// project's root; docs/benchmarks.md has the method.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const usage = `Usage: go run ./cmd/bench [FLAGS] check|run|firefox [WORKLOAD…]

  check  seq check beside tsc --noEmit: one, thousand, ten-thousand
  run    seq run beside Playwright Test and bare protocol calls: cold, flow, app, suite;
         and seq alone on long runs: long-sequence, long-suite
  firefox  seq run beside Puppeteer, on the same Firefox: flow, suite

Flags:
`

// peers are the npm packages that seq is compared with.
var peers = []string{"typescript@7", "@playwright/test@1", "@types/node@20", "puppeteer-core@24"}

// bench is what every workload needs.
type bench struct {
	rounds  int
	seq     string
	scratch string
	// modules is the node_modules folder of the peers.
	modules string
}

// workload is one named measurement, which prints its own line.
type workload struct {
	name    string
	measure func() error
}

func main() {
	if err := start(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func start(args []string) error {
	if len(args) > 0 && args[0] == floorCommand {
		return driveFloor(args[1:])
	}
	b := &bench{}
	flags := pflag.NewFlagSet("bench", pflag.ContinueOnError)
	flags.IntVar(&b.rounds, "rounds", 5, "how many timed rounds follow the one that warms the caches")
	flags.StringVar(&b.seq, "seq", "", "the executable to time; by default ./cmd/seq, built afresh")
	flags.Usage = func() { fmt.Fprint(os.Stderr, usage, flags.FlagUsages()) }
	if err := flags.Parse(args); errors.Is(err, pflag.ErrHelp) {
		return nil
	} else if err != nil {
		return err
	}
	all := map[string][]workload{"check": b.checkWorkloads(), "run": b.runWorkloads(), "firefox": b.firefoxWorkloads()}[flags.Arg(0)]
	if all == nil || b.rounds < 1 {
		flags.Usage()
		return errors.New("say check, run or firefox, with at least one round")
	}
	chosen, err := choose(all, flags.Args()[1:])
	if err != nil {
		return err
	}
	return b.measureAll(chosen)
}

func choose(all []workload, names []string) ([]workload, error) {
	if len(names) == 0 {
		return all, nil
	}
	var chosen []workload
	for _, name := range names {
		at := slices.IndexFunc(all, func(w workload) bool { return w.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no workload %q", name)
		}
		chosen = append(chosen, all[at])
	}
	return chosen, nil
}

func (b *bench) measureAll(workloads []workload) (err error) {
	b.scratch, err = os.MkdirTemp("", "seq-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if err := errors.Join(b.buildSeq(), b.installPeers()); err != nil {
		return err
	}
	for _, w := range workloads {
		fmt.Printf("%-14s ", w.name)
		if err := w.measure(); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

func (b *bench) buildSeq() (err error) {
	if b.seq != "" {
		b.seq, err = filepath.Abs(b.seq)
		return err
	}
	b.seq = filepath.Join(b.scratch, "seq")
	_, err = timed(exec.Command("go", "build", "-o", b.seq, "./cmd/seq"))
	return err
}

// installPeers keeps them in the user's cache, apart from the versions that the project's tests use.
func (b *bench) installPeers() error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	home := filepath.Join(cache, "seq-bench")
	b.modules = filepath.Join(home, "node_modules")
	if _, err := os.Stat(filepath.Join(b.modules, "puppeteer-core")); err == nil {
		return nil
	}
	fmt.Println("Installing", strings.Join(peers, ", "), "in", home)
	_, err = timed(exec.Command("npm", slices.Concat([]string{"install", "--ignore-scripts", "--prefix", home}, peers)...))
	return err
}

// project writes files into a new folder, in which the peers' packages resolve.
func (b *bench) project(files map[string]string) (string, error) {
	folder, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return "", err
		}
	}
	return folder, os.Symlink(b.modules, filepath.Join(folder, "node_modules"))
}
