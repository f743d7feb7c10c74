//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// sample is one run of a whole process.
type sample struct {
	wall, cpu time.Duration
	// peakMB is the most memory that the process, or any one that it waited for, has held.
	peakMB int
}

func (s sample) ms() int64 { return s.wall.Milliseconds() }

// against says how many times faster s is than other.
func (s sample) against(other sample) float64 { return other.wall.Seconds() / s.wall.Seconds() }

// timed runs a command, which must succeed: a failure may be quick.
func timed(command *exec.Cmd) (sample, error) {
	started := time.Now()
	output, err := command.CombinedOutput()
	if err != nil {
		return sample{}, failure(command, string(output), err)
	}
	state := command.ProcessState
	measured := sample{wall: time.Since(started), cpu: state.UserTime() + state.SystemTime()}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		measured.peakMB = int(usage.Maxrss >> 10)
	}
	return measured, nil
}

func failure(command *exec.Cmd, output string, err error) error {
	const mostShown = 2000
	return fmt.Errorf("%s: %w\n%s", strings.Join(command.Args, " "), err, output[max(0, len(output)-mostShown):])
}

// contender makes the command for one of its turns.
type contender func() *exec.Cmd

func in(folder, program string, args ...string) contender {
	return func() *exec.Cmd {
		command := exec.Command(program, args...)
		command.Dir = folder
		return command
	}
}

// race gives each contender's median. They take turns, so that a change in the machine's load hits all alike.
func (b *bench) race(contenders ...contender) ([]sample, error) {
	samples := make([][]sample, len(contenders))
	for round := range b.rounds + 1 {
		for i, command := range contenders {
			measured, err := timed(command())
			if err != nil {
				return nil, err
			}
			if round > 0 {
				samples[i] = append(samples[i], measured)
			}
		}
	}
	medians := make([]sample, len(samples))
	for i, turns := range samples {
		slices.SortFunc(turns, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
		medians[i] = turns[len(turns)/2]
	}
	return medians, nil
}

// repeat joins the texts for 0 to n-1.
func repeat(n int, text func(i int) string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(text(i))
	}
	return all.String()
}
