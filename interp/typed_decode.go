package interp

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"

	"seq/interp/fault"
	"seq/interp/value"
)

// Decode fills a struct from arguments that conform to its parameters, and passes over any others.
// A field whose argument is not there stays zero. It fails with BAD_ARGS for a number that is out of its bounds.
func Decode[Args any](given *value.Object) (Args, error) {
	var args Args
	err := decodeFields(reflect.ValueOf(&args).Elem(), given)
	return args, err
}

func decodeFields(to reflect.Value, given *value.Object) error {
	for field := range fieldsOf(to.Type()) {
		name := paramName(field)
		v, ok := given.Lookup(name)
		if !ok {
			continue
		}
		if err := cmp.Or(checkBounds(name, v, field.Tag), decodeValue(to.FieldByName(field.Name), v)); err != nil {
			return err
		}
	}
	return nil
}

func decodeValue(to reflect.Value, v value.Value) error {
	t := to.Type()
	number, _ := v.(float64)
	switch {
	case t.Kind() == reflect.Pointer && t != objectType:
		to.Set(reflect.New(t.Elem()))
		return decodeValue(to.Elem(), v)
	case v == nil:
	case reflect.TypeOf(v).AssignableTo(t):
		to.Set(reflect.ValueOf(v))
	case t == targetType:
		to.Set(reflect.ValueOf(value.Target(v)))
	case t == durationType:
		to.SetInt(int64(Milliseconds(number)))
	case to.CanInt():
		const largest = 1 << 53 // Go does not define the conversion of a number that overflows.
		to.SetInt(int64(max(-largest, min(number, largest))))
	case to.CanFloat():
		to.SetFloat(number)
	case t.Kind() == reflect.Bool:
		to.SetBool(v == true)
	case t.Kind() == reflect.String:
		to.SetString(value.Text(v))
	default:
		return decodeCompound(to, v)
	}
	return nil
}

func decodeCompound(to reflect.Value, v value.Value) error {
	t := to.Type()
	object, _ := v.(*value.Object)
	var errs []error
	switch {
	case t.Kind() == reflect.Slice:
		items, isList := v.([]value.Value)
		if !isList {
			items = []value.Value{v}
		}
		to.Set(reflect.MakeSlice(t, len(items), len(items)))
		for i, item := range items {
			errs = append(errs, decodeValue(to.Index(i), item))
		}
	case t.Kind() == reflect.Map:
		to.Set(reflect.MakeMap(t))
		for key, item := range object.All() {
			elem := reflect.New(t.Elem()).Elem()
			errs = append(errs, decodeValue(elem, item))
			to.SetMapIndex(reflect.ValueOf(key), elem)
		}
	case t.Implements(typedType):
		return decodeValue(to.Field(0), v)
	default:
		return decodeFields(to, object)
	}
	return cmp.Or(errs...)
}

// bounds are those of a number's `min` and `max` tags.
type bounds struct{ least, most float64 }

func boundsOf(tag reflect.StructTag) (bounds, error) {
	if !strings.Contains(string(tag), `min:"`) && !strings.Contains(string(tag), `max:"`) {
		return bounds{math.Inf(-1), math.Inf(1)}, nil
	}
	least, badLeast := strconv.ParseFloat(cmp.Or(tag.Get("min"), "-Inf"), 64)
	most, badMost := strconv.ParseFloat(cmp.Or(tag.Get("max"), "Inf"), 64)
	return bounds{least, most}, errors.Join(badLeast, badMost)
}

func checkBounds(name string, v value.Value, tag reflect.StructTag) error {
	n, isNumber := v.(float64)
	if !isNumber {
		return nil
	}
	b, err := boundsOf(tag)
	whole := hasMark(tag, "whole")
	if err != nil || b.least <= n && n <= b.most && (!whole || n == math.Trunc(n)) {
		return err
	}
	var due string
	hasLeast, hasMost := !math.IsInf(b.least, 0), !math.IsInf(b.most, 0)
	switch {
	case hasLeast && hasMost:
		due = " from " + value.Text(b.least) + " to " + value.Text(b.most)
	case hasLeast:
		due = " at least " + value.Text(b.least)
	case hasMost:
		due = " at most " + value.Text(b.most)
	}
	if whole {
		due = " a whole number" + due
	}
	return fault.New(fault.BadArgs, "`%s` must be%s, not %s", name, due, value.Text(n))
}
