package jdktest

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

// Jars returns a class path of the jars that scripts/setup-servers has unpacked, by their names without a version.
func Jars(t testing.TB, names ...string) string {
	t.Helper()
	var path []string
	for _, name := range names {
		var jars []string
		for _, dir := range []string{"servers", "pools", "databases", "debuggers"} {
			found, _ := filepath.Glob(filepath.Join(Must(CacheDir())(t), dir, "usr/share/java", name+".jar"))
			jars = append(jars, found...)
		}
		if len(jars) == 0 {
			Unavailable(t, errors.New(name+" is not installed; run make setup"))
		}
		path = append(path, jars[0])
	}
	return strings.Join(path, ":")
}

// Compile builds the programs in a directory of testdata against a class path, and returns where they are.
func (j JDK) Compile(t testing.TB, dir, classPath string) string {
	t.Helper()
	return j.compile(t, dir, classPath)
}
