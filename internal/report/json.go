package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"
)

// schema changes only if a key changes its meaning, which is never meant to happen.
const schema = 1

// JSON writes a pointer to a struct as one object, with the schema first.
func JSON(w io.Writer, result any) error {
	emptyNotNull(reflect.ValueOf(result))
	data, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "{\n  \"schema\": %d,", schema)
	// The encoder leaves alone some characters that act on a terminal.
	for data = data[1:]; ; {
		i := bytes.IndexFunc(data, func(r rune) bool { return r != '\n' && unsafe(r) })
		if i < 0 {
			break
		}
		r, size := utf8.DecodeRune(data[i:])
		fmt.Fprintf(out, `%s\u%04x`, data[:i], r)
		data = data[i+size:]
	}
	fmt.Fprintf(out, "%s\n", data)
	return out.Flush()
}

// JSONLine is JSON on one line, for a command that prints many.
func JSONLine(w io.Writer, result any) error {
	var indented, line bytes.Buffer
	if err := cmp.Or(JSON(&indented, result), json.Compact(&line, indented.Bytes())); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w, line.String())
	return err
}

// emptyNotNull spares readers of the JSON a test for null before each loop.
func emptyNotNull(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		emptyNotNull(v.Elem())
	case reflect.Slice:
		if v.IsNil() && v.CanSet() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		if kind := v.Type().Elem().Kind(); kind == reflect.Struct || kind == reflect.Pointer {
			for i := range v.Len() {
				emptyNotNull(v.Index(i))
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() &&
				(field.Kind() != reflect.Slice || !field.IsNil() || !omitted(v.Type().Field(i))) {
				emptyNotNull(field)
			}
		}
	}
}

func omitted(field reflect.StructField) bool {
	return strings.HasSuffix(field.Tag.Get("json"), ",omitzero")
}
