package main

import (
	"encoding/json"
	"io"
	"sync"

	"seq/interp/report"
	"seq/lang/diag"
)

// streamingTo returns a console whose output, too, goes into the stream, so that it keeps its place among the events.
func (c console) streamingTo(send func(report.Event)) console {
	stream := &report.Stream{Send: send}
	return console{in: c.in, out: stream, err: stream, events: stream}
}

// ended closes a run in the stream, if there is one, and returns the status.
func (c console) ended(status int) int {
	if c.events != nil {
		c.events.End(status)
	}
	return status
}

func linesOfJSON(out io.Writer) func(report.Event) {
	var writing sync.Mutex
	return func(event report.Event) {
		line, _ := json.Marshal(event) // Records are plain data.
		writing.Lock()
		defer writing.Unlock()
		_, _ = out.Write(append(diag.EscapeCommandsInJSON(line), '\n')) // If the reader has gone, the run still has to tidy up.
	}
}
