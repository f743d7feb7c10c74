package httpbody

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes an uncompressed body by its Content-Type. What is not text is an error, whose message can follow
// "the body cannot be read: ".
func Text(body []byte, contentType string) (string, error) { return text(body, contentType, 0) }

func text(body []byte, contentType string, depth int) (string, error) {
	if len(body) == 0 {
		return "", nil
	}
	// A malformed header says nothing, and the body must then be UTF-8.
	mediaType, params, _ := mime.ParseMediaType(contentType)
	if strings.HasPrefix(mediaType, "multipart/") && params["boundary"] != "" {
		return multipartText(body, params["boundary"], depth)
	}
	label := cmp.Or(params["charset"], declaredCharset(body, mediaType), "utf-8")
	named, name := charset.Lookup(label)
	if named == nil || name == "replacement" {
		return "", fmt.Errorf("its charset, %q, is unknown", label)
	}
	if name == "utf-8" {
		named = encoding.Nop // Its decoder would replace the bytes that are not UTF-8.
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(named.NewDecoder()), body)
	replaced := name != "utf-8" && !strings.HasPrefix(name, "utf-16") && bytes.ContainsRune(decoded, utf8.RuneError)
	if err != nil || replaced || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		return "", fmt.Errorf("its %d bytes of %s are not text in %s", len(body), cmp.Or(mediaType, "no stated type"), name)
	}
	return string(decoded), nil
}

var xmlCharset = regexp.MustCompile(`^<\?xml[^>]*\sencoding=["']([\w.:-]+)["']`)

// declaredCharset returns the charset that an XML or HTML document gives itself, or "".
func declaredCharset(body []byte, mediaType string) string {
	if utf8.Valid(body) {
		return ""
	}
	if found := xmlCharset.FindSubmatch(body); found != nil {
		return string(found[1])
	}
	if mediaType == "text/html" {
		_, name, _ := charset.DetermineEncoding(body, mediaType)
		return name
	}
	return ""
}

// multipartText keeps the form of a multipart body, with each part decoded. A part that is a file's bytes is described.
func multipartText(body []byte, boundary string, depth int) (string, error) {
	const deepest = 8
	if depth == deepest {
		return "", fmt.Errorf("its parts are nested over %d deep", deepest)
	}
	var out strings.Builder
	parts := multipart.NewReader(bytes.NewReader(body), boundary)
	for {
		part, err := parts.NextPart()
		// Only the bare io.EOF is the closing boundary: a body that is cut short gives a wrapped one.
		if errors.Is(err, io.EOF) && errors.Unwrap(err) == nil {
			return out.String() + "--" + boundary + "--\r\n", nil
		}
		var content string
		if err == nil {
			content, err = partText(part, depth)
		}
		if err != nil {
			return "", fmt.Errorf("one of its parts is broken: %w", err)
		}
		out.WriteString("--" + boundary + "\r\n")
		for _, name := range slices.Sorted(maps.Keys(part.Header)) {
			out.WriteString(name + ": " + strings.ToValidUTF8(strings.Join(part.Header[name], ", "), "\ufffd") + "\r\n")
		}
		out.WriteString("\r\n" + content + "\r\n")
	}
}

func partText(part *multipart.Part, depth int) (string, error) {
	var content io.Reader = part
	if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
		content = base64.NewDecoder(base64.StdEncoding, part)
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return "", err
	}
	contentType := cmp.Or(part.Header.Get("Content-Type"), "text/plain")
	decoded, err := text(data, contentType, depth+1)
	meantAsText := strings.HasPrefix(contentType, "text/") || strings.HasPrefix(contentType, "multipart/")
	if err != nil && (part.FileName() != "" || !meantAsText) {
		return fmt.Sprintf("(%d bytes of %s)", len(data), contentType), nil
	}
	return decoded, err
}
