package interp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/schema"
)

// NewAction makes an action whose parameters are the exported fields of the struct Args, and of those that it embeds.
// The field BaseURL is the parameter `baseUrl`. docs/go.md lists the types and tags that a field may have.
// NewToolbox reports a mistake in them.
func NewAction[Args any](run func(context.Context, *Call, Args) (Answer, error), declared schema.Action) Action {
	params, mistake := ParamsOf[Args]()
	declared.Params = append(params, declared.Params...)
	for _, name := range slices.Concat(declared.OneOf...) {
		if mistake == nil && declared.Params.Named(name) == nil {
			mistake = fmt.Errorf("OneOf names %q, which is no parameter", name)
		}
	}
	behaviour := func(ctx context.Context, call *Call) (Answer, error) {
		args, err := Decode[Args](call.Args)
		if err != nil {
			return Done(err)
		}
		return run(ctx, call, args)
	}
	return Action{Action: declared, Run: behaviour, mistake: mistake}
}

// Typed is a Go type that states its type in the language, for one that its Go form cannot tell.
// If it is a struct, its one field gets the value.
type Typed interface {
	Type() *schema.Type
}

// ParamsOf declares a parameter for each field of a struct.
func ParamsOf[Args any]() (schema.Params, error) {
	t := reflect.TypeFor[Args]()
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("its arguments are a %v, not a struct", t)
	}
	params := make(schema.Params, 0, t.NumField())
	for field := range fieldsOf(t) {
		param, err := paramOf(field)
		if params.Named(param.Name) != nil {
			err = errors.New("another has its name")
		}
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		params = append(params, param)
	}
	return params, nil
}

// ResultOf returns the type of what Gives makes of a T, whose fields have the names of their JSON form.
func ResultOf[T any]() *schema.Type {
	t, err := typeReader{isResult: true}.typeOf(reflect.TypeFor[T](), "")
	if err != nil {
		return schema.Any
	}
	return t
}

// fieldsOf yields a struct's exported fields in order, with those of an embedded struct in its place.
func fieldsOf(t reflect.Type) iter.Seq[reflect.StructField] {
	return func(yield func(reflect.StructField) bool) { yieldFields(t, yield) }
}

func yieldFields(t reflect.Type, yield func(reflect.StructField) bool) (more bool) {
	more = true
	for i := 0; i < t.NumField() && more; i++ {
		if field := t.Field(i); field.Anonymous && field.Type.Kind() == reflect.Struct {
			more = yieldFields(field.Type, yield)
		} else if field.IsExported() {
			more = yield(field)
		}
	}
	return more
}

// paramName lowers the first letter of a field's name, and each other capital that begins no word.
func paramName(field reflect.StructField) string {
	name := []rune(field.Name)
	followsCapital := false
	for i, letter := range name {
		endsInitials := i+1 < len(name) && unicode.IsLower(name[i+1])
		if i == 0 || followsCapital && !endsInitials {
			name[i] = unicode.ToLower(letter)
		}
		followsCapital = unicode.IsUpper(letter)
	}
	return string(name)
}

// usesByMark holds the marks in an `is` tag that say what a text stands for.
var usesByMark = map[string]schema.Use{
	"url": schema.URL, "css": schema.CSS, "key": schema.Key, "regex": schema.RegexSource, "file": schema.InputFile,
	"newPage": schema.NewPage, "knownPage": schema.KnownPage, "sequence": schema.SequenceName, "outline": schema.Outline,
}

func paramOf(field reflect.StructField) (schema.Param, error) {
	t, err := typeReader{}.typeOf(field.Type, field.Tag)
	param := schema.Param{Name: paramName(field), Type: t, Doc: docOf(field.Tag)}
	if err != nil {
		return param, err
	}
	if field.Type == scriptType || field.Type == reflect.TypeFor[*value.Script]() {
		param.Use = schema.Script
	}
	for mark := range strings.FieldsSeq(field.Tag.Get("is")) {
		switch mark {
		case "required":
			param.Required = true
		case "nullable":
			param.TakesNull = true
		case "executable":
			param.Executable = true
		case "hidden":
			param.Hidden = true
		case "chromium":
			param.ChromiumOnly, param.Portable = true, portableOf(field)
		case "chromiumByDefault":
			param.ChromiumByDefault = true
		case "whole": // Decode reads it.
		default:
			param.Use = usesByMark[mark]
			if param.Use == schema.Plain {
				return param, fmt.Errorf("there is no mark %q", mark)
			}
		}
	}
	param.Default, err = defaultOf(field.Tag, t)
	_, badBounds := boundsOf(field.Tag)
	return param, cmp.Or(err, badBounds)
}

// portableOf lists the values of a parameter that every engine takes: those of its type's Portable method, or else of its tag.
func portableOf(field reflect.StructField) []string {
	if typed, ok := reflect.Zero(field.Type).Interface().(interface{ Portable() []string }); ok {
		return typed.Portable()
	}
	return strings.Fields(field.Tag.Get("portable"))
}

// docOf reads a `doc` tag, in which [name] stands for the backquotes that a tag cannot hold.
func docOf(tag reflect.StructTag) string {
	doc := ""
	for rest := tag.Get("doc"); ; {
		before, opened, _ := strings.Cut(rest, "[")
		name, after, closed := strings.Cut(opened, "]")
		switch {
		case !closed:
			return doc + rest
		case name == "" || strings.ContainsAny(name, " ,"):
			doc += before + "[" + name + "]"
		default:
			doc += before + "`" + name + "`"
		}
		rest = after
	}
}

func defaultOf(tag reflect.StructTag, t *schema.Type) (value.Value, error) {
	text, ok := tag.Lookup("default")
	switch {
	case !ok:
		return nil, nil
	case t.Kind == schema.KindNumber:
		return strconv.ParseFloat(text, 64)
	case t.Kind == schema.KindBoolean:
		return strconv.ParseBool(text)
	}
	return text, Conform(text, t, "default")
}

var (
	typedType    = reflect.TypeFor[Typed]()
	scriptType   = reflect.TypeFor[value.Script]()
	targetType   = reflect.TypeFor[locator.Locator]()
	objectType   = reflect.TypeFor[*value.Object]()
	durationType = reflect.TypeFor[time.Duration]()
)

// typeReader gives Go types their types in the language.
type typeReader struct {
	isResult bool
	// within lists the types that are being read, so that one which holds itself comes to an end.
	within []reflect.Type
}

func (r typeReader) typeOf(t reflect.Type, tag reflect.StructTag) (*schema.Type, error) {
	kind := t.Kind()
	switch {
	case t == objectType:
		return schema.Object, nil
	case t == targetType:
		return schema.Target, nil
	case t == scriptType:
		return schema.String, nil
	case kind == reflect.Interface && t.NumMethod() == 0, slices.Contains(r.within, t):
		return schema.Any, nil
	case t.PkgPath() != "" && kind != reflect.Interface && t.Implements(typedType):
		return reflect.Zero(t).Interface().(Typed).Type(), nil
	case kind == reflect.String && tag.Get("enum") != "":
		return schema.Enum(strings.Fields(tag.Get("enum"))...), nil
	case kind == reflect.String:
		return schema.String, nil
	case kind == reflect.Bool:
		return schema.Boolean, nil
	case kind == reflect.Int, kind == reflect.Int64, kind == reflect.Float64:
		return schema.Number, nil
	case r.isResult && t.Implements(reflect.TypeFor[interface{ MarshalJSON() ([]byte, error) }]()):
		return schema.Any, nil
	}
	r.within = append(r.within, t)
	return r.compoundTypeOf(t, tag)
}

func (r typeReader) compoundTypeOf(t reflect.Type, tag reflect.StructTag) (*schema.Type, error) {
	kind := t.Kind()
	if kind == reflect.Struct {
		return r.recordOf(t)
	}
	isMap := kind == reflect.Map && t.Key() == reflect.TypeFor[string]()
	if !isMap && kind != reflect.Slice && kind != reflect.Pointer {
		return nil, errors.New("the language has no " + t.String())
	}
	elem, err := r.typeOf(t.Elem(), tag)
	switch {
	case err != nil:
		return nil, err
	case isMap:
		return schema.MapOf(elem), nil
	case kind == reflect.Slice:
		return schema.ListOf(elem), nil
	case r.isResult:
		return elem.Or(schema.KindNull), nil
	}
	return elem, nil
}

func (r typeReader) recordOf(t reflect.Type) (*schema.Type, error) {
	var fields []schema.Field
	for field := range fieldsOf(t) {
		declared := schema.Field{Doc: docOf(field.Tag)}
		if r.isResult {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			declared.Name = cmp.Or(name, field.Name)
			declared.Optional = strings.Contains(options, "omit")
		} else {
			declared.Name = paramName(field)
			declared.Optional = !hasMark(field.Tag, "required")
		}
		if declared.Name == "-" {
			continue
		}
		var err error
		declared.Type, err = r.typeOf(field.Type, field.Tag)
		if err != nil {
			return nil, err
		}
		fields = append(fields, declared)
	}
	return schema.Record(fields...), nil
}

func hasMark(tag reflect.StructTag, mark string) bool {
	return slices.Contains(strings.Fields(tag.Get("is")), mark)
}
