package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// passedOver lists the copies of this program that have already handed over, and what they
// handed over to, so that two of them on PATH, or one and its launcher, do not call each other for ever.
const passedOver = "SEQ_PASSED_OVER"

// meantForCoreutils reports whether the arguments are those of the system's seq:
// numbers, perhaps after its options. None of our commands starts that way.
func meantForCoreutils(args []string) bool {
	return isNumber(args[0]) || strings.HasPrefix(args[0], "-") && slices.ContainsFunc(args, isNumber)
}

func isNumber(word string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
	_, hexErr := strconv.ParseInt(word, 0, 64)
	return err == nil || errors.Is(err, strconv.ErrRange) || hexErr == nil
}

// handOver runs the next seq on PATH in our place.
func handOver(c console, args []string) int {
	self, err := os.Executable()
	if err != nil {
		return c.refuse(err)
	}
	ours := append(filepath.SplitList(os.Getenv(passedOver)), self)
	next := nextSeq(ours)
	if next == "" {
		return c.refuse(fmt.Errorf("`seq %s` is meant for the seq that prints numbers, and there is none on PATH", strings.Join(args, " ")))
	}
	if err := os.Setenv(passedOver, strings.Join(append(ours, next), string(os.PathListSeparator))); err != nil {
		return c.refuse(err)
	}
	status, err := become(next, args)
	if err != nil {
		return c.refuse(fmt.Errorf("cannot run %s: %w", next, err))
	}
	return status
}

func nextSeq(ours []string) string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		path, err := exec.LookPath(filepath.Join(dir, "seq"))
		if err == nil && !slices.ContainsFunc(ours, func(own string) bool { return sameFile(own, path) }) {
			return path
		}
	}
	return ""
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
