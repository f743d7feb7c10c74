package prompt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"seq/lang/diag"
)

// errAbandoned is Ctrl-C at the prompt, which drops what was typed.
var errAbandoned = errors.New("the input was abandoned")

// editor reads lines from a terminal, which is raw only meanwhile: while a step runs, Ctrl-C is a signal.
type editor struct {
	file     *os.File
	out      io.Writer
	keys     *keys
	terminal *term.Terminal
	width    int
}

func newEditor(file *os.File, out io.Writer) *editor {
	e := &editor{file: file, out: out, keys: &keys{in: file}}
	e.terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{e.keys, out}, "")
	return e
}

func (e *editor) read(ctx context.Context, prompt string, complete completion) (string, error) {
	descriptor := int(e.file.Fd())
	cooked, err := term.MakeRaw(descriptor)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(descriptor, cooked) }() // A terminal that is gone needs no restoring.
	if width, height, err := term.GetSize(descriptor); err == nil && width > 0 && width != e.width {
		e.width = width
		_ = e.terminal.SetSize(width, height) // It fails only as the read that follows does.
	}
	e.terminal.SetPrompt(prompt)
	e.terminal.AutoCompleteCallback = func(line string, offset int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		return e.tab(line, offset, complete)
	}
	return untilEnded(ctx, func() (string, error) {
		line, err := e.terminal.ReadLine()
		if errors.Is(err, io.EOF) {
			_, _ = io.WriteString(e.out, "\r\n")
		}
		if e.keys.abandoned {
			e.keys.abandoned, err = false, errAbandoned
		}
		return line, err
	})
}

// tab writes as much as all the offers share, and lists them if that adds nothing.
func (e *editor) tab(line string, offset int, complete completion) (string, int, bool) {
	start, texts := complete(line, offset)
	if len(texts) == 0 {
		return line, offset, true
	}
	shared := texts[0]
	for _, text := range texts {
		for !strings.HasPrefix(text, shared) || !utf8.ValidString(shared) {
			shared = shared[:len(shared)-1]
		}
	}
	if len(texts) == 1 || len(shared) > offset-start {
		return line[:start] + shared + line[offset:], start + len(shared), true
	}
	const most = 30
	listed := diag.Printable(strings.Join(texts[:min(len(texts), most)], "  "))
	if len(texts) > most {
		listed += fmt.Sprintf("  and %d more", len(texts)-most)
	}
	_, _ = e.terminal.Write([]byte(listed + "\n"))
	return line, offset, true
}

// keys turns Ctrl-C, which the line editor takes for the end of the input, into the keys that clear a line and end it.
type keys struct {
	in        io.Reader
	pending   []byte
	abandoned bool
}

func (k *keys) Read(p []byte) (int, error) {
	const ctrlC, endClearEnter = "\x03", "\x05\x15\r"
	if len(k.pending) == 0 {
		n, err := k.in.Read(p)
		if n == 0 {
			return 0, err
		}
		k.pending = bytes.Clone(p[:n])
		if before, after, found := bytes.Cut(k.pending, []byte(ctrlC)); found {
			k.pending, k.abandoned = bytes.Join([][]byte{before, after}, []byte(endClearEnter)), true
		}
	}
	n := copy(p, k.pending)
	k.pending = k.pending[n:]
	return n, nil
}
