// Package httpbody turns the body of a request or a response into text that can be searched.
package httpbody

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// encodings is an Accept-Encoding header that names all that Decompress undoes.
const encodings = "gzip, deflate, br, zstd"

// Decompress undoes the codings that a Content-Encoding header lists. The caller bounds what it reads.
func Decompress(body io.Reader, contentEncoding string) (io.Reader, error) {
	for _, coding := range slices.Backward(strings.Split(strings.ToLower(contentEncoding), ",")) {
		buffered := bufio.NewReader(body)
		// The answer to HEAD, and a 304, name the coding of a body that they do not have.
		if _, err := buffered.Peek(1); errors.Is(err, io.EOF) {
			return buffered, nil
		} else if err != nil {
			return nil, err
		}
		var err error
		body, err = decompressor(buffered, strings.TrimSpace(coding))
		if err != nil {
			return nil, fmt.Errorf("its Content-Encoding is %q: %w", contentEncoding, err)
		}
	}
	return body, nil
}

func decompressor(body *bufio.Reader, coding string) (io.Reader, error) {
	switch coding {
	case "", "identity", "none", "utf-8", "utf8", "binary": // All but the first two are common slips, which browsers pass over.
		return body, nil
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		// The standard means zlib's format, and some servers leave its header out.
		const zlibMethod = 8
		if first, err := body.Peek(1); err == nil && first[0]&0x0f != zlibMethod {
			return flate.NewReader(body), nil
		}
		return zlib.NewReader(body)
	case "br":
		return brotli.NewReader(body), nil
	case "zstd":
		// With one decoder it starts no goroutine, and needs no closing.
		return zstd.NewReader(body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	}
	return nil, errors.New("seq reads only " + encodings)
}
