//go:build soak

package shell

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func TestSoakAxeFindsNothingSerious(t *testing.T) {
	axe := jdktest.Must(os.ReadFile(filepath.Join(jdktest.Must(jdktest.CacheDir())(t), "axe/node_modules/axe-core/axe.min.js")))(t)
	b := openBrowser(t)
	for _, p := range []*jdktest.Process{jdktest.Require(t, 25).Start(t, "Transfers"), jdktest.StartServer(t, "JettyShop locked 6 20")} {
		file, _ := reportOf(t, p.Target(), "--include", "args,props,strings")
		for width, scheme := range map[int]string{1200: "light", 390: "dark"} {
			b.do("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
			b.do("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
			b.do("Page.navigate", params{"url": "about:blank"})
			b.open(file)
			eval[bool](b, string(axe)+`; document.querySelectorAll("details").forEach((e) => e.open = true); true`)
			for _, violation := range eval[[]string](b, `axe.run().then((r) => r.violations.filter((v) => ["serious", "critical"].includes(v.impact))
				.map((v) => v.id + ": " + v.nodes[0].html.slice(0, 200) + v.nodes[0].failureSummary))`) {
				t.Errorf("at %d px: %s", width, violation)
			}
		}
	}
}

func TestSoakAReportOfTenThousandThreads(t *testing.T) {
	file, html := reportOf(t, jdktest.Require(t, 25).Start(t, "-Xss256k", "-Xmx256m", "Crowd", "10000").Target())
	b := openBrowser(t)
	b.open(file)
	t.Logf("%d bytes, loaded in %.0f ms", len(html), eval[float64](b, `performance.getEntriesByType("navigation")[0].domComplete`))
	if b.search("worker-9999"); len(html) > 3<<20 {
		t.Error("the page is over 3 MB")
	}
	b.shows(shownNames, "worker-9999")
}

// A marionette drives Firefox. Each message is its length, a colon, and JSON.
type marionette struct {
	*testing.T
	*bufio.ReadWriter
}

func openFirefox(t *testing.T) marionette {
	profile := t.TempDir()
	prefs := `user_pref("marionette.port", 0); user_pref("network.dns.disabled", true);`
	jdktest.Check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(prefs), 0o600))
	cmd := exec.Command(jdktest.RequireScreen(t, "firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "HOME="+profile), &syscall.SysProcAttr{Setpgid: true}
	jdktest.Check(t, cmd.Start())
	t.Cleanup(func() { _, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait() }) // it ends by the signal
	var port []byte
	jdktest.Eventually(t, "Firefox listens", func() bool {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		return len(port) > 0
	})
	link := jdktest.Must(net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port))))(t)
	m := marionette{t, bufio.NewReadWriter(bufio.NewReader(link), bufio.NewWriter(link))}
	m.receive()
	m.ask("WebDriver:NewSession", params{})
	return m
}

func (m marionette) receive() string {
	var length int
	jdktest.Must(fmt.Sscanf(jdktest.Must(m.ReadString(':'))(m), "%d:", &length))(m)
	return string(jdktest.Must(io.ReadAll(io.LimitReader(m, int64(length))))(m))
}

func (m marionette) ask(command string, arguments params) string {
	request := jdktest.Must(json.Marshal([]any{0, 1, command, arguments}))(m)
	fmt.Fprintf(m, "%d:%s", len(request), request)
	jdktest.Check(m, m.Flush())
	return m.receive()
}

func TestSoakTheReportInFirefox(t *testing.T) {
	file, _ := reportOf(t, jdktest.Require(t, 25).Start(t, "Transfers").Target())
	firefox := openFirefox(t)
	firefox.ask("WebDriver:Navigate", params{"url": "file://" + file + "#search=exec-*"})
	const shown = `[...document.querySelectorAll(".names li > bdi")].filter((e) => e.checkVisibility()).map((e) => e.textContent).join()`
	satest.Contains(t, firefox.ask("WebDriver:ExecuteScript", params{"script": "return " + shown}), `"`+worker+`"`)
	satest.Contains(t, firefox.ask("WebDriver:ExecuteAsyncScript", params{"script": `
		addEventListener("hashchange", () => arguments[0](` + shown + ` + " " + (document.documentElement.scrollWidth <= innerWidth)));
		document.querySelector(".contended a").click()`}), "clerk,keeper true")
}
