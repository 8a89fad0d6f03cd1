// Package inspect evaluates paths such as com.x.Main.cache["key"].items[3], and says what values are.
package inspect

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/oops"
)

var (
	// head takes nearly any character, since the name of a hidden class has a slash.
	head = regexp.MustCompile(`^[^.\[\s]+(\.[^.\[\s]+)*`)
	step = regexp.MustCompile(`^(?:\.([^.\[\s]+)|\[\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^\]\s"']+)\s*\])`)
)

// A Finder returns the class with a name. Its error is of kind NotFound if there is none.
type Finder func(name string) (*oops.Klass, error)

// Evaluate follows a path from an address, or from a class's static fields.
func Evaluate(u *oops.Universe, find Finder, path string) (oops.Value, error) {
	path = strings.TrimSpace(path)
	value, done, err := start(u, find, path)
	for rest := path[len(done):]; rest != "" && err == nil; {
		match := step.FindStringSubmatch(rest)
		if match == nil {
			return value, debugger.Errorf(debugger.Usage, `cannot read the path at %q; a step is .field, [3] or ["key"]`, rest)
		}
		var o oops.Object
		switch o, err = value.Object(); {
		case err != nil:
		case o.IsNull():
			err = debugger.Errorf(debugger.NotFound, "%s is null", done)
		case match[1] != "":
			value = Field(o, match[1])
		default:
			value = Index(o, match[2])
		}
		done, rest, err = done+match[0], rest[len(match[0]):], cmp.Or(err, value.Err())
	}
	return value, err
}

// start also returns the part of the path that it has used.
func start(u *oops.Universe, find Finder, path string) (oops.Value, string, error) {
	name := head.FindString(path)
	if name == "" {
		return oops.Value{}, "", debugger.Errorf(debugger.Usage,
			"a path starts with an address or a class, as in com.x.Main.cache")
	}
	if first, _, _ := strings.Cut(name, "."); first[0] >= '0' && first[0] <= '9' {
		addr, err := debugger.ParseAddress(first)
		if err != nil {
			return oops.Value{}, "", err
		}
		o, err := ObjectAt(u, addr)
		return oops.ValueOf(o, err), first, err
	}
	// The class is the longest prefix that names one.
	for whole := name; ; name = name[:strings.LastIndexByte(name, '.')] {
		k, err := find(name)
		if err == nil {
			mirror, err := k.Mirror()
			return oops.ValueOf(mirror, err), name, err
		}
		if debugger.KindOf(err) != debugger.NotFound {
			return oops.Value{}, "", err
		}
		if !strings.Contains(name, ".") {
			return oops.Value{}, "",
				debugger.Errorf(debugger.NotFound,
					"no loaded class starts the path %s; `classes` lists them, with their packages", whole)
		}
	}
}

// ObjectAt is for an address that a person gave, which may be anything.
func ObjectAt(u *oops.Universe, addr debugger.Address) (oops.Object, error) {
	o, err := u.Object(addr)
	if debugger.KindOf(err) == debugger.Interrupted {
		return o, err
	}
	if !o.IsNull() {
		if live, _ := o.Klass.IsLive(); live {
			if _, err := o.Size(); err == nil {
				return o, nil
			}
		}
	}
	return oops.Object{}, debugger.Errorf(debugger.NotFound,
		"there is no object at %v; a collection moves objects, so in a live JVM use the shell's `freeze`, or a snapshot", addr)
}

// Field takes the step .name.
func Field(o oops.Object, name string) oops.Value {
	if o.Klass.IsArray() && name == "length" {
		if length, err := o.Length(); err == nil {
			return oops.Primitive(oops.Int, uint64(length))
		}
	}
	if k, _ := o.Mirrored(); k != nil {
		// The statics of the class come before the fields of java.lang.Class.
		if value := k.Static(name); debugger.KindOf(value.Err()) != debugger.NotFound || !o.Has(name) {
			return value
		}
	}
	return o.Get(name)
}

// Index takes the step [key].
func Index(o oops.Object, key string) oops.Value {
	fail := func(format string, args ...any) oops.Value {
		return oops.Unreadable(debugger.Errorf(debugger.NotFound, format, args...))
	}
	position, notNumber := strconv.Atoi(key)
	switch {
	case !o.Klass.IsArray() && !o.IsCollection():
		return fail("a %s has no elements that sa knows; name one of its fields", o.Klass.Name)
	case !o.IsMap() && notNumber != nil:
		return fail("a %s is indexed by number, and not by %s", o.Klass.Name, key)
	case o.Klass.IsArray():
		return o.At(position)
	}
	text := unquote(key)
	var found *oops.Value
	var keyErr error
	count := 0
	err := o.Entries(func(e oops.Entry) bool {
		if o.IsMap() && keyMatches(e.Key, text) || !o.IsMap() && count == position {
			found = &e.Value
		}
		count, keyErr = count+1, cmp.Or(keyErr, e.Key.Err())
		return found == nil
	})
	switch {
	case found != nil:
		return *found
	case err != nil || keyErr != nil:
		return oops.Unreadable(cmp.Or(err, keyErr))
	}
	return fail("%s is not among the %d entries of that %s", key, count, o.Klass.Name)
}

// unquote takes a key in double quotes with escapes, in single quotes, or bare.
func unquote(key string) string {
	if text, err := strconv.Unquote(key); err == nil {
		return text
	}
	if key[0] == '\'' {
		return key[1 : len(key)-1]
	}
	return key
}

// keyMatches compares a string by its characters, a box or an enum by its value, and anything by its address.
func keyMatches(key oops.Value, text string) bool {
	o, err := key.Object()
	if err != nil || o.IsNull() {
		return err == nil && text == "null"
	}
	if addr, err := debugger.ParseAddress(text); err == nil && addr == o.Address {
		return true
	}
	value, _, ok := Plain(o, len(text)+1)
	return ok && value == text
}
