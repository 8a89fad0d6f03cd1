package instrument

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"example.com/jvmsa/vm/internal/obj"
	"example.com/jvmsa/vm/internal/rt"
)

// An entry is a way in which an agent starts.
type entry struct{ attribute, starter string }

var (
	atStart   = entry{"Premain-Class", "loadClassAndCallPremain"}
	attached  = entry{"Agent-Class", "loadClassAndCallAgentmain"}
	inMainJar = entry{"Launcher-Agent-Class", "loadClassAndCallAgentmain"}
)

// A failure is why an agent did not start. The numbers are those that the Attach API knows.
type failure int

const (
	started        failure = 0
	badJar         failure = 100
	notOnClassPath failure = 101
	agentFailed    failure = 102
)

// Start runs the premain of an agent, given JAR or JAR=OPTIONS.
func Start(t *rt.Thread, argument string) error {
	_, err := load(t, argument, atStart)
	return err
}

// Attach runs the agentmain of an agent in a running VM, and returns the reply for the tool that asked.
func Attach(t *rt.Thread, argument string) string {
	if !t.VM.Options.DynamicAgents {
		return "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.\n"
	}
	t.LoadModule("java.instrument")
	code, err := load(t, argument, attached)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	return fmt.Sprintf("return code: %d\n", code)
}

//nolint:staticcheck // the errors have HotSpot's wording
func load(t *rt.Thread, argument string, how entry) (failure, error) {
	defer t.Release(t.Mark())
	jar, options, hasOptions := strings.Cut(argument, "=")
	if how == inMainJar {
		jar, options, hasOptions = argument, "", true
	}
	manifest, err := readManifest(jar)
	if err != nil {
		return badJar, fmt.Errorf("Error opening zip file or JAR manifest missing : %s", jar)
	}
	if manifest.get(how.attribute) == "" {
		return badJar, fmt.Errorf("Failed to find %s manifest attribute in %s", how.attribute, jar)
	}
	if how != inMainJar && !appendToClassPath(t, jar) {
		return notOnClassPath, fmt.Errorf("Unable to add %s to system class path - the system class loader "+
			"does not define the appendToClassPathForInstrumentation method or the method failed", jar)
	}
	for _, path := range bootClassPath(jar, manifest.get("Boot-Class-Path")) {
		t.VM.AppendToBootPath(path)
	}
	a := &agent{jar: jar, canRetransform: manifest.is("Can-Retransform-Classes")}
	warns := how == attached && !t.VM.Options.Given("EnableDynamicAgentLoading")
	thrown := t.Try(func() {
		a.object = t.VM.Boot.Keep(t.Construct(implementation, "(JZZZ)V", obj.Long(int64(add(a))),
			obj.Bool(manifest.is("Can-Redefine-Classes")),
			obj.Bool(manifest.is("Can-Set-Native-Method-Prefix")), obj.Bool(warns)))
		given := obj.Null
		if hasOptions {
			given = t.NewText(options)
		}
		t.CallMethod(a.object, how.starter, "(Ljava/lang/String;Ljava/lang/String;)V",
			t.NewText(manifest.get(how.attribute)).Value(), given.Value())
	})
	if thrown != obj.Null {
		t.Describe(thrown)
		return agentFailed, fmt.Errorf("The agent in %s failed to start", jar)
	}
	return started, nil
}

func appendToClassPath(t *rt.Thread, jar string) (done bool) {
	return obj.Null == t.Try(func() {
		loader := t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;").Ref()
		t.CallMethod(loader, "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V", t.NewText(jar).Value())
	})
}

// bootClassPath reads the attribute, which has the paths of URIs, absolute or relative to the jar.
func bootClassPath(jar, attribute string) (paths []string) {
	if resolved, err := filepath.EvalSymlinks(jar); err == nil {
		jar, _ = filepath.Abs(resolved) // it has been read, so there is a working directory
	}
	for uri := range strings.FieldsSeq(attribute) {
		uri, _, _ = strings.Cut(uri, "?")
		path, err := url.PathUnescape(uri)
		if err != nil {
			continue // as the specification says of a path that is malformed
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(jar), path)
		}
		paths = append(paths, path)
	}
	return paths
}

// A manifest has the main attributes of a jar, by their names in lower case.
type manifest map[string]string

func (m manifest) get(name string) string { return m[strings.ToLower(name)] }
func (m manifest) is(name string) bool    { return strings.EqualFold(m.get(name), "true") }

func readManifest(jar string) (manifest, error) {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	text, err := fs.ReadFile(archive, "META-INF/MANIFEST.MF")
	return parseManifest(string(text)), err
}

// parseManifest reads up to the first empty line. A line that starts with a space continues the one before.
func parseManifest(text string) manifest {
	main, _, _ := strings.Cut(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n\n")
	m := manifest{}
	for line := range strings.Lines(strings.ReplaceAll(main, "\n ", "")) {
		name, value, _ := strings.Cut(line, ":")
		m[strings.ToLower(name)] = strings.TrimSpace(value)
	}
	return m
}
