package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/lang/fileio"
)

// historyLog is the file of the newest steps by hand, one JSON object a line and the newest first.
type historyLog struct {
	folder string
	mu     sync.Mutex
}

type logLine struct {
	Step       string `json:"step"`
	Connection string `json:"connectionReason,omitempty"`
	// Masked is set when a secret was taken out of the step.
	Masked bool `json:"masked,omitempty"`
}

func (l *historyLog) path() string { return filepath.Join(l.folder, "history.log") }

func (l *historyLog) lines() ([][]byte, error) {
	data, err := os.ReadFile(l.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.Collect(bytes.Lines(data)), err
}

func (l *historyLog) add(entry live.Entry) error {
	const most = 500
	l.mu.Lock()
	defer l.mu.Unlock()
	older, err := l.lines()
	if err != nil {
		return err
	}
	line, err := json.Marshal(logLine{Step: entry.Shown, Connection: entry.Connection, Masked: entry.Shown != entry.Text})
	if err != nil {
		return err
	}
	return fileio.WriteAtomic(l.path(), slices.Concat(line, []byte("\n"), bytes.Join(older[:min(len(older), most-1)], nil)))
}

func (l *historyLog) pick(numbers []int) ([]live.Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines, err := l.lines()
	if err != nil {
		return nil, err
	}
	var entries []live.Entry
	for _, number := range numbers {
		var line logLine
		switch {
		case number < 1 || number > len(lines):
			return nil, fault.New(fault.BadArgs, "%s has no line %d; it has %d, counted from 1", l.path(), number, len(lines))
		case json.Unmarshal(lines[number-1], &line) != nil || line.Step == "":
			return nil, fault.New(fault.BadArgs, "line %d of %s holds no step", number, l.path())
		case line.Masked:
			return nil, fault.New(fault.BadArgs, "line %d of %s held a secret, which was not written", number, l.path())
		}
		entries = append(entries, live.Entry{Text: line.Step, Shown: line.Step, Connection: line.Connection})
	}
	return entries, nil
}
