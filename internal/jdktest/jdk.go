// Package jdktest gives tests the real JDKs that scripts/setup-jdks installs.
package jdktest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A Release is a JDK feature release, such as 8 or 25.
type Release int

// Releases are the ones that the tests cover.
var Releases = []Release{8, 11, 17, 21, 25}

// Newest is the current release. It is covered by the tests of WithNewest, and by all in make soak.
const Newest Release = 27

// Later is after every release, for what still holds in the newest.
const Later Release = 99

// JVMSA_RELEASES, such as "22 23 24", runs the tests of Each on other releases.
func init() {
	if others := strings.Fields(os.Getenv("JVMSA_RELEASES")); len(others) > 0 {
		Releases = make([]Release, len(others))
		for i, name := range others {
			number, _ := strconv.Atoi(name) // then it is a release that is not installed
			Releases[i] = Release(number)
		}
	}
}

// ReleasesAndNewest adds the current release, unless JVMSA_RELEASES chooses.
func ReleasesAndNewest() []Release {
	if os.Getenv("JVMSA_RELEASES") != "" {
		return Releases
	}
	return append(slices.Clone(Releases), Newest)
}

// A JDK is one installation.
type JDK struct {
	Release Release
	Home    string
}

// Tool returns the path of one of the JDK's programs.
func (j JDK) Tool(name string) string { return filepath.Join(j.Home, "bin", name) }

// CacheDir is where the setup scripts keep what they install.
func CacheDir() (string, error) {
	if dir := os.Getenv("JVMSA_CACHE"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "jvmsa"), err
}

// Find returns the installed JDK of a release.
func Find(release Release) (JDK, error) {
	cache, err := CacheDir()
	if err != nil {
		return JDK{}, err
	}
	// A conda prefix links to the real home, which is elsewhere from 9 on.
	javac, err := filepath.EvalSymlinks(filepath.Join(cache, "jdk", fmt.Sprint(release), "bin", "javac"))
	if err != nil {
		return JDK{}, fmt.Errorf("JDK %d is not installed; run make setup", release)
	}
	return JDK{Release: release, Home: filepath.Dir(filepath.Dir(javac))}, nil
}

// Require is Find for a test that cannot run without that JDK.
func Require(t testing.TB, release Release) JDK {
	t.Helper()
	Long(t)
	jdk, err := Find(release)
	if err != nil {
		Unavailable(t, err)
	}
	return jdk
}

// RequireProgram returns the path of a program that the test cannot run without.
func RequireProgram(t testing.TB, name string) string {
	t.Helper()
	Long(t)
	path, err := exec.LookPath(name)
	if err != nil {
		Unavailable(t, err)
	}
	return path
}

// Long leaves a test out of go test -short, which takes under a minute and needs nothing but Go.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is slow, or needs a JDK or another program")
	}
}

// Unavailable skips a test that lacks something on this machine. In CI it fails.
func Unavailable(t testing.TB, why error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
}
