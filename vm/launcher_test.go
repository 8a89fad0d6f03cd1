package vm_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
)

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLaunchesAsJavaDoes(t *testing.T) {
	t.Parallel()
	jdk, dir := jdktest.Require(t, 25), strings.TrimSuffix(programPath(t), ":")
	jar, modules := filepath.Join(scratch, "settings.jar"), filepath.Join(scratch, "modules")
	build(t, jdk.Tool("jar"), "--create", "--file", jar, "--main-class", "Settings", "-C", dir, "Settings.class")
	const export = "--add-exports=lib/lib.secret=app"
	build(t, jdk.Tool("javac"), "-d", modules, export, "--module-source-path", "testdata/modules", "--module", "app,lib")
	argFile := writeFile(t, "arguments", "# a comment\n-cp "+dir+"\n\"-Dcolour=dark \\\n   red\" Settings 'a b'")

	for name, c := range map[string]struct {
		status int
		args   []string
	}{
		"class":             {0, []string{"-cp", dir, "-Dcolour=r\u00f6d", "Settings", "-x", "", "@y"}},
		"jar":               {0, []string{"-jar", jar, "a"}},
		"wildcard":          {0, []string{"-cp", filepath.Join(scratch, "*"), "Settings"}},
		"boot class path":   {0, []string{"-Xbootclasspath/a:" + jar, "Settings"}},
		"argument file":     {0, []string{"@" + argFile, "c"}},
		"assertions":        {1, []string{"-ea", "-cp", dir, "Settings", "a"}},
		"assertions off":    {0, []string{"-ea", "-da:Settings", "-cp", dir, "Settings", "a"}},
		"module":            {0, []string{"-p", modules, export, "-m", "app/app.Main"}},
		"encapsulation":     {1, []string{"-p", modules, "-m", "app/app.Main"}},
		"missing module":    {1, []string{"-p", modules, "-m", "none/Main"}},
		"describe module":   {0, []string{"-p", modules, "--describe-module", "lib"}},
		"incubator module":  {0, []string{"--add-modules", "jdk.incubator.vector", "testdata/Vectors.java"}},
		"missing class":     {1, []string{"-cp", dir, "Missing"}},
		"missing jar":       {1, []string{"-jar", "missing.jar"}},
		"no main":           {1, []string{"-cp", dir, "Churn$Node"}},
		"source with error": {1, []string{writeFile(t, "Wrong.java", "void main() { int i = true; }")}},
	} {
		t.Run(name, func(t *testing.T) { expectAsHotSpot(t, []mode{mixed}, c.status, asIs, c.args...) })
	}
}

func TestWrongOptionsGetOneMessage(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"Unrecognized option: -frobnicate":   {"-frobnicate", "Main"},
		"Unrecognized VM option 'Unknown'":   {"-XX:+Unknown", "Main"},
		"Invalid maximum heap size: -Xmx1z":  {"-Xmx1z", "Main"},
		"-cp requires class path":            {"-cp"},
		"needs JVMTI":                        {"-agentlib:jdwp", "Main"},
		"JAR manifest missing : agent.jar":   {"-javaagent:agent.jar", "Main"},
		"Unrecognized VM option 'UseG1Gc'":   {"-XX:+UseG1Gc", "Main"},
		"Improperly specified VM option":     {"-XX:MaxGCPauseMillis=soon", "Main"},
		"VM option 'MaxRAMPercentage=101'":   {"-XX:MaxRAMPercentage=101", "Main"},
		"Unexpected +/- setting":             {"-XX:+NewRatio", "Main"},
		"invalid tag 'garbage'":              {"-Xlog:garbage", "Main"},
		"cannot open the log file":           {"-Xlog:gc:/missing/gc.log", "Main"},
		"Could not open options file":        {"-XX:VMOptionsFile=missing", "Main"},
		"is not a JDK":                       {"--java-home", t.TempDir(), "Main"},
		"the VM needs a JDK 25":              {"--java-home", jdktest.Require(t, 21).Home, "Main"},
		"could not open `missing.arguments'": {"@missing.arguments"},
	} {
		if got := ours(t).run(t, args...); got.Status != 1 || !strings.Contains(got.Stderr, want) || strings.Count(got.Stderr, "\n") > 2 {
			t.Errorf("%v: want status 1 and %q, got %+v", args, want, got)
		}
	}
}
