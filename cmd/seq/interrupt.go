package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stopAtEOF names the variable that makes the end of standard input count as the first interrupt.
const stopAtEOF = "SEQ_STOP_AT_EOF"

// interruptible returns a context that the first SIGINT or SIGTERM cancels, so that teardown and
// reports still happen. The second ends the program at once; its browsers follow when their pipes close.
func interruptible(c console) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	signals, finished := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// With its reader gone, as after `| head`, a write must fail rather than end the program before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// An editor has no signal to send on Windows, and none at all once it has crashed.
	if os.Getenv(stopAtEOF) != "" && c.in != nil {
		_ = os.Unsetenv(stopAtEOF) // The programs of `exec` must not inherit it.
		go func() {
			_, _ = io.Copy(io.Discard, c.in)
			cancel()
		}()
	}
	go func() {
		for first := true; ; first = false {
			select {
			case <-finished:
				return
			case <-signals:
			}
			if !first {
				os.Exit(exitCancelled)
			}
			cancel()
			// A signal to a process group comes again from each launcher, such as npx, that passes it on.
			time.Sleep(100 * time.Millisecond)
			for len(signals) > 0 {
				<-signals
			}
			c.notef("\nStopping, and tidying up. Interrupt again to end at once.\n")
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(finished)
		cancel()
	}
}
