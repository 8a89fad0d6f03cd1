package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

func (b *browser) holds(what, expression string) {
	b.Helper()
	if !eval[bool](b, expression) {
		b.Errorf("it is not so that %s", what)
	}
}

// settle waits for what the last action has queued, such as the event of a new address.
func (b *browser) settle() {
	eval[bool](b, `new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(true), 50)))`)
}

// comesToList waits for the threads that are listed after a change of address.
func (b *browser) comesToList(want ...string) {
	b.Helper()
	defer func() { b.shows(shownNames, want...) }()
	jdktest.Eventually(b, "it lists "+strings.Join(want, ", "), func() bool { return slices.Equal(b.texts(shownNames), want) })
}

func (b *browser) press(key string, code int) {
	for _, kind := range []string{"keyDown", "keyUp"} {
		b.do("Input.dispatchKeyEvent", params{"type": kind, "key": key, "windowsVirtualKeyCode": code})
	}
}

const (
	shownNames = ".names li > bdi"
	worker     = "http-nio-8080-exec-1"
)

func TestUsingTheReport(t *testing.T) {
	t.Parallel()
	p := jdktest.Require(t, 25).Start(t, "-Xint", "Transfers")
	file, html := reportOf(t, satest.Snapshot(t, p))
	if strings.Contains(html, "TARGET") {
		t.Error("a suggested command has no target")
	}
	b := openBrowser(t)
	b.open(file)
	ledgerThreads := []string{"שלום", "مرحبا", "clerk", "keeper"}

	t.Log("Threads that share a stack keep their locks, and a lock leads to its holder too.")
	b.click("#finding-1 footer a")
	b.comesToList(worker)
	satest.Contains(t, b.texts(".names li")[0], "waiting to lock <0x", "locked <0x")
	b.holds("the focus follows", `document.activeElement.matches(".group summary")`)
	b.click("figure:not(.deadlock) .lock")
	b.comesToList(ledgerThreads...)

	t.Log("Back returns, and an address survives a reload.")
	address := eval[string](b, "location.hash")
	eval[bool](b, "history.back(), true")
	b.comesToList(worker)
	b.do("Page.navigate", params{"url": "about:blank"})
	b.open(file + address)
	b.comesToList(ledgerThreads...)

	t.Log("A search takes what the page prints, and what people paste.")
	for query, want := range map[string][]string{
		b.texts("figure:not(.deadlock) .lock .detail")[0]: ledgerThreads, `"keeper"`: {"keeper"}, "exec-*": {worker},
	} {
		b.search(query)
		b.shows(shownNames, want...)
	}
	b.search("clerk")
	b.holds("a search has an address", `location.hash === "#search=clerk"`)

	t.Log("The keyboard reaches a graph.")
	eval[bool](b, `document.querySelector("figure .node").focus(), true`)
	b.press("Enter", 13)
	b.comesToList(worker)

	t.Log("Names from right to left stay in their order.")
	b.holds("the first is left of the second", `{
		const [a, b] = [...document.querySelectorAll(".contended li:first-child .chip")].slice(1).map((e) => e.getBoundingClientRect());
		const [c, d] = [...document.querySelectorAll(".finding pre bdi")].filter((e) => /[\u0590-\u06ff]/.test(e.textContent)).map((e) => e.getBoundingClientRect());
		a.x < b.x && (!d || c.x < d.x || c.y < d.y) }`)

	for _, width := range []int{1200, 390} {
		b.do("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
		b.do("Page.navigate", params{"url": "about:blank"})
		b.open(file)
		eval[bool](b, `document.querySelectorAll("details").forEach((e) => e.open = true), true`)
		b.holds(fmt.Sprint("nothing is cut off at ", width), `[document.documentElement, ...document.querySelectorAll(".card, pre")].every((e) => e.scrollWidth <= e.clientWidth + 1)`)
		b.holds("names have room", `[...document.querySelectorAll(".who")].every((e) => e.clientWidth > 150)`)
		b.holds("each holder is on the screen", `[...document.querySelectorAll("figure .node:first-of-type")].every((e) => {
			const r = e.getBoundingClientRect(); return r.left >= 0 && r.right <= innerWidth })`)
	}

	t.Log("Printing shows the stacks, and so does a page without scripts.")
	b.search("")
	b.do("Emulation.setEmulatedMedia", params{"media": "print"})
	b.holds("every stack is printed", `[...document.querySelectorAll(".group pre")].every((e) => e.checkVisibility())`)
	b.do("Emulation.setEmulatedMedia", params{"media": ""})
	b.do("Emulation.setScriptExecutionDisabled", params{"value": true})
	b.do("Page.navigate", params{"url": "about:blank"})
	b.open(file)
	b.click("#finding-1 footer a")
	jdktest.Eventually(t, "the thread is on the screen", func() bool {
		return eval[bool](b, `{ const e = document.querySelector("li:target"), top = e?.getBoundingClientRect().top; !!e && e.checkVisibility() && top >= 0 && top < innerHeight }`)
	})
	if b.complaints != nil {
		t.Errorf("the browser complained of %q", b.complaints)
	}
}

func TestWhatTheReportSaysOfEachTarget(t *testing.T) {
	t.Parallel()
	jdk, b := jdktest.Require(t, 25), openBrowser(t)

	t.Log("A report of a part has nothing in green, and each section says what it lacks.")
	stuck, cut := jdk.Start(t, "-Xint", "Transfers"), filepath.Join(t.TempDir(), "cut")
	start, _, _ := strings.Cut(stuck.Jcmd(t, "Thread.print"), `"Finalizer"`)
	jdktest.Check(t, os.WriteFile(cut, []byte(start), 0o600))
	satest.Run(t, "report", cut, "-o", cut+".html")
	b.open(cut + ".html")
	b.shows(".fine")
	satest.Contains(t, b.texts("#locks .unread")[0], "only in part", "cut short")
	// Within this time it may read anything or nothing.
	if hurried := satest.Run(t, "report", stuck.Target(), "--max-pause", "2ms", "-o", "-"); strings.Contains(hurried.Stdout, `"card fine"`) {
		t.Error("a deadlocked JVM has a section in green")
	}

	t.Log("Thread dumps fill only their own sections, and say what moved.")
	dumps := filepath.Join(t.TempDir(), "dumps.txt")
	jdktest.Check(t, os.WriteFile(dumps, []byte(stuck.Jcmd(t, "Thread.print", "-l")+stuck.Jcmd(t, "Thread.print", "-l")), 0o600))
	file, _ := reportOf(t, dumps)
	b.open(file)
	b.shows("nav a", "Findings", "Locks", "Threads", "About")
	satest.Contains(t, b.texts("#moved")[0], "In 2 dumps", "did not move")
	satest.Contains(t, b.texts("#finding-1 footer code")[0], "sa stack dumps.txt")
	b.click("#stacks summary")
	satest.Contains(t, strings.Join(b.texts(".flame-boxes button"), " "), "Transfers.transfer")

	t.Log("A leak has its holder, its growth, and a treemap that can be entered.")
	leaky := jdk.Start(t, "-Xmx128m", "Leaky")
	earlier := satest.Snapshot(t, leaky)
	leaky.Send(t, "shared")
	leaky.Await(t, "READY")
	file, _ = reportOf(t, leaky.Target(), "--since", earlier)
	b.open(file)
	satest.Contains(t, b.texts("#leaks tr")[1], "+", "10,000 Leaky$Order", "held by Leaky.orders.byId")
	b.click(".level:last-child .holders a")
	b.settle()
	satest.Contains(t, b.texts(".level")[0], "The heap ›", "Leaky.cache", "Leaky.orders")

	t.Log("A full heap is a finding, and a stall has its chain and its requests.")
	_, html := reportOf(t, jdk.Start(t, "-XX:+UseSerialGC", "-Xmx32m", "Ailing", "fullHeap").Target())
	satest.Contains(t, html, "heap-full", "held by <b>Ailing.kept")
	file, _ = reportOf(t, satest.Snapshot(t, jdktest.StartServer(t, "JettyShop locked 6 20")), "--no-heap")
	b.open(file)
	if chain := b.texts("#finding-1 .chain li"); len(chain) != 2 || !strings.Contains(chain[0], "Shop.prices") || !strings.Contains(chain[1], "127.0.0.1") {
		t.Errorf("the chain is %q", chain)
	}
	satest.Contains(t, b.texts("#requests")[0], "GET /locked")
}
