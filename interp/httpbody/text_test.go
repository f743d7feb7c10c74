package httpbody_test

import (
	"strings"
	"testing"

	"seq/interp/httpbody"
)

const parts = "--b\r\nContent-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: base64\r\n\r\nZ/xsdGln\r\n" +
	"--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a.png\"\r\nContent-Type: image/png\r\n\r\n\x89PNG\r\n--b--\r\n"

func TestTextIsDecoded(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"", "gültig \ufffd", "gültig \ufffd"},
		{"text/plain; charset=ISO-8859-1", "g\xfcltig", "gültig"},
		{"text/plain; charset=shift_jis", "\x93\xfa\x96\x7b", "日本"},
		{"text/plain; charset=utf-16", "g\x00\xfc\x00", "gü"},
		{"text/csv; charset=utf-8", "\xfe\xff\x00g\x00\xfc", "gü"},
		{"text/html", "<meta charset=koi8-r>\xc4\xc1", "да"},
		{"text/html", strings.Repeat(" ", 2000) + "gültig", "gültig"},
		{"application/xml", "<?xml version='1.0' encoding='latin1'?>g\xfc", "gü"},
		{"multipart/mixed; boundary=b", parts, "\r\n\r\ngültig\r\n--b\r\n"},
		{"multipart/mixed; boundary=b", parts, "\r\n\r\n(4 bytes of image/png)\r\n--b--\r\n"},
	} {
		if got, err := httpbody.Text([]byte(c.body), c.contentType); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%s %q: got %q, %v", c.contentType, c.body, got, err)
		}
	}
}

func TestWhatIsNoTextIsAnError(t *testing.T) {
	for _, c := range []struct{ contentType, body string }{
		{"text/plain", "g\xfcltig"},
		{"application/json; charset=utf-8", "\"g\xfcltig\""},
		{"text/plain", "\xef\xbb\xbfg\xfcltig"},
		{"text/plain", "n\x00o\x00"},
		{"text/plain; charset=klingon", "text"},
		{"text/plain; charset=shift_jis", "\x93"},
		{"multipart/mixed; boundary=b", parts[:len(parts)-9]},
		{"multipart/mixed; boundary=other", parts},
	} {
		if got, err := httpbody.Text([]byte(c.body), c.contentType); err == nil {
			t.Errorf("%s %q: got %q", c.contentType, c.body, got)
		}
	}
}
