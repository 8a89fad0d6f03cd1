package launcher

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/jvmsa/vm/internal/config"
)

// featureRelease is the one class library that the VM runs.
const featureRelease = "25"

// FindJDK returns the JDK 25 in explicit, if that is not empty. Otherwise it tries the JDK
// that this program is in, JAVA_HOME, each java on PATH, and where JDKs are usually installed.
func FindJDK(explicit string, getenv func(string) string) (config.JDK, error) {
	if explicit != "" {
		jdk, err := inspectJDK(explicit)
		if err != nil {
			return config.JDK{}, errorf("Error: --java-home %s %v", explicit, err)
		}
		return jdk, nil
	}
	if home := enclosingHome(); home != "" {
		jdk, err := inspectJDK(home)
		if err != nil {
			return config.JDK{}, errorf("Error: this program is in %s, which %v", home, err)
		}
		return jdk, nil
	}
	note := ""
	if home := getenv("JAVA_HOME"); home != "" {
		jdk, err := inspectJDK(home)
		if err == nil {
			return jdk, nil
		}
		note = fmt.Sprintf(" (JAVA_HOME %v)", err)
	}
	for _, home := range usualHomes(getenv) {
		if jdk, err := inspectJDK(home); err == nil {
			return jdk, nil
		}
	}
	return config.JDK{}, errorf("Error: found no JDK %s%s. Install one, and name it with --java-home DIR or JAVA_HOME.",
		featureRelease, note)
}

// enclosingHome returns the JDK in whose bin directory the running program is, or "".
func enclosingHome() string {
	program, _ := os.Executable() // without /proc there is none
	home := filepath.Dir(filepath.Dir(program))
	if filepath.Base(filepath.Dir(program)) == "bin" && exists(filepath.Join(home, "release")) &&
		exists(filepath.Join(home, "lib")) {
		return home
	}
	return ""
}

func usualHomes(getenv func(string) string) (homes []string) {
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		if java, err := filepath.EvalSymlinks(filepath.Join(dir, "java")); err == nil && filepath.IsAbs(dir) {
			homes = append(homes, filepath.Dir(filepath.Dir(java)))
		}
	}
	parents := []string{"/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt", "/usr/local"}
	if user := getenv("HOME"); user != "" {
		for _, dir := range []string{".sdkman/candidates/java", ".jdks", ".asdf/installs/java", ".cache/jvmsa/jdk"} {
			parents = append(parents, filepath.Join(user, dir))
		}
	}
	for _, parent := range parents {
		entries, _ := os.ReadDir(parent)                 // most of these do not exist
		for _, entry := range slices.Backward(entries) { // later updates sort last
			homes = append(homes, filepath.Join(parent, entry.Name()))
		}
	}
	return homes
}

// inspectJDK's error reads on from the name of the directory.
func inspectJDK(dir string) (config.JDK, error) {
	if conda := filepath.Join(dir, "lib", "jvm"); exists(filepath.Join(conda, "release")) {
		dir = conda
	}
	release, err := os.ReadFile(filepath.Join(dir, "release"))
	if err != nil {
		return config.JDK{}, message("is not a JDK: it has no release file")
	}
	version, runtimeVersion := "of unknown version", ""
	for line := range strings.Lines(string(release)) {
		switch key, value, _ := strings.Cut(line, "="); key {
		case "JAVA_VERSION":
			version = strings.Trim(value, "\"\r\n")
		case "JAVA_RUNTIME_VERSION":
			runtimeVersion = strings.Trim(value, "\"\r\n")
		}
	}
	if feature, _, _ := strings.Cut(version, "."); feature != featureRelease {
		return config.JDK{}, errorf("is a JDK %s, and the VM needs a JDK %s", version, featureRelease)
	}
	if !exists(filepath.Join(dir, "lib", "modules")) {
		return config.JDK{}, message("is not a whole JDK: it has no lib/modules")
	}
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return config.JDK{Home: dir, Version: version, FullVersion: cmp.Or(runtimeVersion, version)}, err
}
