package shell

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/jvmsa/internal/jdktest"
)

// A browser is a headless Chromium with one tab, driven through the DevTools protocol on a pair of pipes.
type browser struct {
	*testing.T
	requests, replies *os.File
	reader            *bufio.Reader
	session           string
	lastID            int
	// loaded lists what the page has asked for, and complaints what it has thrown, logged or shown in a dialog.
	loaded, complaints []string
}

type params map[string]any

func openBrowser(t *testing.T) *browser {
	t.Helper()
	// The browser's children may still be writing there when it is removed.
	profile := jdktest.Must(os.MkdirTemp("", "browser"))(t) //nolint:usetesting
	cmd := exec.Command(jdktest.RequireScreen(t, "chromium-headless-shell", "chromium"), "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile,
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
	// As root it will not start with a sandbox.
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	theirRequests, requests, err := os.Pipe()
	jdktest.Check(t, err)
	replies, theirReplies, err := os.Pipe()
	jdktest.Check(t, err)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirRequests, theirReplies}, &syscall.SysProcAttr{Setpgid: true}
	jdktest.Check(t, cmd.Start())
	theirRequests.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may have ended
		_ = cmd.Wait()
		requests.Close()
		replies.Close()
		os.RemoveAll(profile)
	})
	b := &browser{T: t, requests: requests, replies: replies, reader: bufio.NewReader(replies)}
	tab := call[struct{ TargetID string }](b, "Target.createTarget", params{"url": "about:blank"})
	b.session = call[struct{ SessionID string }](b, "Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Network", "Runtime", "Log"} {
		b.do(domain+".enable", nil)
	}
	b.do("Emulation.setDeviceMetricsOverride", params{"width": 1200, "height": 900, "deviceScaleFactor": 1, "mobile": false})
	return b
}

type message struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

func (b *browser) receive() (m message) {
	jdktest.Check(b, b.replies.SetReadDeadline(time.Now().Add(patience)))
	jdktest.Check(b, json.Unmarshal([]byte(strings.TrimSuffix(jdktest.Must(b.reader.ReadString(0))(b), "\x00")), &m))
	switch m.Method {
	case "Network.requestWillBeSent":
		var event struct{ Request struct{ URL string } }
		jdktest.Check(b, json.Unmarshal(m.Params, &event))
		b.loaded = append(b.loaded, event.Request.URL)
	case "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening":
		b.complaints = append(b.complaints, string(m.Params))
	}
	return m
}

func call[T any](b *browser, method string, arguments params) (result T) {
	b.Helper()
	b.lastID++
	request := params{"id": b.lastID, "method": method}
	if arguments != nil {
		request["params"] = arguments
	}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	jdktest.Must(fmt.Fprintf(b.requests, "%s\x00", jdktest.Must(json.Marshal(request))(b)))(b)
	m := b.receive()
	for m.ID != b.lastID {
		m = b.receive()
	}
	if m.Error != nil {
		b.Fatalf("%s: %s", method, m.Error)
	}
	jdktest.Check(b, json.Unmarshal(m.Result, &result))
	return result
}

func (b *browser) do(method string, arguments params) { call[struct{}](b, method, arguments) }

func (b *browser) open(file string) {
	b.loaded = nil
	b.do("Page.navigate", params{"url": "file://" + file})
	jdktest.Eventually(b, "the page has loaded", func() bool {
		return eval[bool](b, `location.protocol === "file:" && document.readyState === "complete"`)
	})
}

func eval[T any](b *browser, expression string) T {
	b.Helper()
	reply := call[struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}](b, "Runtime.evaluate", params{"expression": expression, "returnByValue": true, "awaitPromise": true})
	if reply.ExceptionDetails != nil {
		b.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// texts returns those of the elements that a selector finds and that are not hidden.
func (b *browser) texts(selector string) []string {
	return eval[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent.trim())`, selector))
}

// click uses the mouse, on the middle of the first element that a selector finds.
func (b *browser) click(selector string) {
	box := eval[struct{ X, Y, Width, Height float64 }](b, fmt.Sprintf(
		`{ const e = document.querySelector(%q); e.scrollIntoView({block: "center"}); e.getBoundingClientRect().toJSON() }`, selector))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.do("Input.dispatchMouseEvent", params{"type": kind, "x": box.X + box.Width/2, "y": box.Y + box.Height/2, "button": "left", "clickCount": 1})
	}
}

func (b *browser) search(text string) {
	eval[bool](b, `{ const box = document.getElementById("search"); box.focus(); box.select(); true }`)
	b.do("Input.insertText", params{"text": text})
}
