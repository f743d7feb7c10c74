package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// interruptible returns a context that the first SIGINT or SIGTERM cancels, so that teardown and
// reports still happen. The second ends the program at once; its browsers follow when their pipes close.
func interruptible(c console) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	signals, finished := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// With its reader gone, as after `| head`, a write must fail rather than end the program before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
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
			c.notef("\nStopping, and tidying up. Interrupt again to end at once.\n")
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(finished)
		cancel()
	}
}
