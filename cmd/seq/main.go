// Command seq checks, runs, formats and converts browser sequences.
package main

import "os"

func main() { os.Exit(run(os.Args[1:], console{in: os.Stdin, out: os.Stdout, err: os.Stderr})) }
