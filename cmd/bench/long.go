//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

// parts is how many equal parts a long run is cut into, by a request at the start and after each.
const parts = 10

const (
	markStep = "  request \"/mark\"\n"
	longPage = "  goto \"/notes.html?keep=20\"\n"
)

// mark is the state of a run between two parts.
type mark struct {
	at               time.Time
	seqMB, browserMB int
}

func (b *bench) longSequence() error {
	const notes = 10_000/parts/3 + 1
	text := "sequence long {\n" + longPage + markStep + repeat(parts, func(i int) string { return seqNotes(i*notes, notes) + markStep }) +
		"}\n"
	return b.long(text, 3*notes, "step")
}

func (b *bench) longSuite() error {
	const sequences = 1000
	return b.long(repeat(sequences, func(i int) string {
		steps := longPage + seqNotes(0, 1)
		if i == 0 || (i+1)%(sequences/parts) == 0 {
			steps += markStep
		}
		return fmt.Sprintf("sequence notes%d {\n%s}\n", i, steps)
	}), sequences/parts, "sequence")
}

// long runs a file once, and shows the cost of one unit and the memory in each part.
func (b *bench) long(text string, unitsInPart int, unit string) error {
	folder, err := b.project(map[string]string{"long.seq": text, "seq.toml": "timeouts.run = '1h'"})
	if err != nil {
		return err
	}
	var mu sync.Mutex
	var marks []mark
	var pid int
	site := serve(func() {
		mu.Lock()
		defer mu.Unlock()
		marks = append(marks, mark{time.Now(), megabytes(pid, "status", "VmHWM:"), descendantsMB(pid)})
	})
	defer site.Close()
	var output bytes.Buffer
	command := b.seqRun(folder, site.URL, 1)
	command.Stdout, command.Stderr = &output, &output
	mu.Lock()
	err = command.Start()
	if err == nil {
		pid = command.Process.Pid
	}
	mu.Unlock()
	if err == nil {
		err = command.Wait()
	}
	if err != nil {
		return failure(command, output.String(), err)
	}
	mu.Lock()
	defer mu.Unlock()
	printMarks(marks, unitsInPart, unit)
	return nil
}

func printMarks(marks []mark, unitsInPart int, unit string) {
	last := marks[len(marks)-1]
	fmt.Printf("%.0f s; seq's memory peaks at %d MB\n", last.at.Sub(marks[0].at).Seconds(), last.seqMB)
	fmt.Printf("  ms for a %s, in each tenth:%s\n", unit, repeat(len(marks)-1, func(i int) string {
		return fmt.Sprintf(" %.1f", marks[i+1].at.Sub(marks[i].at).Seconds()*1000/float64(unitsInPart))
	}))
	fmt.Printf("  MB of the browser, after each:%s\n", repeat(len(marks)-1, func(i int) string {
		return " " + strconv.Itoa(marks[i+1].browserMB)
	}))
}

// procField reads a number from a file about a process; 0 if the process has gone.
func procField(pid int, file, label string) (n int) {
	data, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), file))
	if _, rest, found := strings.Cut(string(data), "\n"+label); found {
		n, _ = strconv.Atoi(strings.Fields(rest)[0])
	}
	return n
}

func megabytes(pid int, file, label string) int { return procField(pid, file, label) >> 10 }

// descendantsMB adds up proportional sizes, so that what the browser's processes share counts once.
func descendantsMB(root int) int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			parent := procField(pid, "status", "PPid:")
			children[parent] = append(children[parent], pid)
		}
	}
	total := 0
	for left := children[root]; len(left) > 0; left = append(left[1:], children[left[0]]...) {
		total += megabytes(left[0], "smaps_rollup", "Pss:")
	}
	return total
}
