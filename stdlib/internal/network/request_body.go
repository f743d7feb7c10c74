package network

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"iter"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/pool"
	"seq/interp/value"
	"seq/lang/schema"
)

const scalarKinds = schema.KindString | schema.KindNumber | schema.KindBoolean

// formValueKinds are those of a form's field. It is one value or a list of them, and null leaves it out.
const formValueKinds = scalarKinds | schema.KindNull | schema.KindList

type form struct{ Fields *value.Object }

func (form) Type() *schema.Type {
	return schema.MapOf(&schema.Type{Kind: formValueKinds, Elem: &schema.Type{Kind: scalarKinds}})
}

type multipartForm struct{ Fields *value.Object }

func (multipartForm) Type() *schema.Type {
	return schema.MapOf(&schema.Type{Kind: formValueKinds | schema.KindObject})
}

var multipartFile = schema.Record(
	schema.Field{Name: "file", Type: schema.String, Optional: true},
	schema.Field{Name: "text", Type: schema.String, Optional: true},
	schema.Field{Name: "name", Type: schema.String, Optional: true},
	schema.Field{Name: "contentType", Type: schema.String, Optional: true},
)

// atMostOne fails if more than one of these arguments is given.
func atMostOne(call *interp.Call, names ...string) error {
	given := slices.DeleteFunc(names, func(name string) bool { return !call.Args.Has(name) })
	if len(given) > 1 {
		return fault.New(fault.BadArgs, "`%s` and `%s` both give the body; keep one", given[0], given[1])
	}
	return nil
}

// requestBody reads the one argument that gives a request's body, and its headers. The body is nil if there is none.
func requestBody(call *interp.Call, args requestArgs) ([]byte, http.Header, error) {
	if err := atMostOne(call, "json", "body", "form", "multipart"); err != nil {
		return nil, nil, err
	}
	text, headers, err := payloadOf(args.Body, args.JSON, args.Headers)
	switch {
	case err != nil:
		return nil, nil, err
	case args.Form.Fields != nil:
		headers.Set("Content-Type", cmp.Or(headers.Get("Content-Type"), "application/x-www-form-urlencoded"))
		return []byte(formBody(args.Form.Fields)), headers, nil
	case args.Multipart.Fields != nil:
		body, boundary, err := multipartBody(call, args.Multipart.Fields)
		// A type that the step gives cannot know the boundary.
		mediaType, _, _ := strings.Cut(cmp.Or(headers.Get("Content-Type"), "multipart/form-data"), ";")
		headers.Set("Content-Type", mediaType+"; boundary="+boundary)
		return body, headers, err
	case text != nil:
		return []byte(*text), headers, nil
	}
	return nil, headers, nil
}

// formEntries yields a form's fields in order, with one entry for each item of a list.
func formEntries(form *value.Object) iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		for name, v := range form.All() {
			items, isList := v.([]value.Value)
			if !isList {
				items = []value.Value{v}
			}
			for _, item := range items {
				if item != nil && !yield(name, item) {
					return
				}
			}
		}
	}
}

func formBody(form *value.Object) string {
	var pairs []string
	for name, v := range formEntries(form) {
		pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(value.Text(v)))
	}
	return strings.Join(pairs, "&")
}

// inDisposition escapes a name as a browser does in a part's header.
var inDisposition = strings.NewReplacer("\r", "%0D", "\n", "%0A", `"`, "%22")

func multipartBody(call *interp.Call, fields *value.Object) (body []byte, boundary string, err error) {
	var out bytes.Buffer
	parts := multipart.NewWriter(&out)
	for name, v := range formEntries(fields) {
		header := textproto.MIMEHeader{}
		disposition := `form-data; name="` + inDisposition.Replace(name) + `"`
		content := []byte(value.Text(v))
		if described, isFile := v.(*value.Object); isFile {
			file, err := filePart(call, described, "multipart."+name)
			if err != nil {
				return nil, "", err
			}
			content = file.content
			disposition += `; filename="` + inDisposition.Replace(file.name) + `"`
			header.Set("Content-Type", file.contentType)
		}
		header.Set("Content-Disposition", disposition)
		part, err := parts.CreatePart(header)
		if err == nil {
			_, err = part.Write(content)
		}
		if err := cmp.Or(err, value.CheckText(out.Len())); err != nil {
			return nil, "", err
		}
	}
	err = parts.Close()
	return out.Bytes(), parts.Boundary(), err
}

type attachedFile struct {
	name, contentType string
	content           []byte
}

// filePart reads a field of `multipart` that describes a file. Messages call the field by its label.
func filePart(call *interp.Call, described *value.Object, label string) (file attachedFile, err error) {
	if err := interp.Conform(described, multipartFile, label); err != nil {
		return file, err
	}
	file.name = described.String("name")
	switch {
	case described.Has("file") && !described.Has("text"):
		file.name = cmp.Or(file.name, filepath.Base(call.Path(described.String("file"))))
		file.content, err = call.ReadFile("multipart", described.String("file"))
	case described.Has("text") && described.Has("name") && !described.Has("file"):
		file.content = []byte(described.String("text"))
	default:
		return file, fault.New(fault.BadArgs, "`%s` needs either `file`, or `name` and `text`", label)
	}
	file.contentType = cmp.Or(described.String("contentType"), mime.TypeByExtension(filepath.Ext(file.name)), "application/octet-stream")
	if strings.ContainsAny(file.contentType, "\r\n\x00") {
		return file, fault.New(fault.BadArgs, "`%s.contentType` holds a line break", label)
	}
	return file, err
}

func basicAuth(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// payloadOf reads `headers`, and `body` or `json`. The body is nil if neither is given.
func payloadOf(body *string, json *value.Value, given map[string]string) (*string, http.Header, error) {
	headers := http.Header{}
	if json != nil && body != nil {
		return nil, nil, fault.New(fault.BadArgs, "`json` and `body` both give the body; keep one")
	}
	if json != nil {
		body = new(string(value.JSON(*json)))
		headers.Set("Content-Type", "application/json")
	}
	for name, text := range given {
		headers.Set(name, text)
	}
	return body, headers, pool.CheckHeaders(given)
}
