package shell

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
)

// inHex spells a name as Crowd takes it.
func inHex(name string) (hex string) {
	for _, unit := range utf16.Encode([]rune(name)) {
		hex += fmt.Sprintf("%04x", unit)
	}
	return hex
}

func TestTheFlameGraphInABrowser(t *testing.T) {
	t.Parallel()
	names := []string{`</script><script>document.title = "ran"</script>`, `"><img src=x onerror="document.title = 'ran'"> &amp; 线程`}
	p := jdktest.Require(t, 25).Start(t, "-Xint", "Crowd", "2", inHex(names[0]), inHex(names[1]))
	file := filepath.Join(t.TempDir(), "flame.html")
	satest.Text(t, "profile", p.Target(), "--wall", "--threads", "--for", "500ms", "-o", file)
	b := openBrowser(t)
	b.open(file)
	all := b.texts(".flame-boxes button")
	for _, name := range names {
		if !slices.Contains(all, "["+name+"]") {
			t.Errorf("%s is not among %q", name, all)
		}
	}
	b.click(".flame-bar input")
	b.do("Input.insertText", params{"text": "<IMG"})
	b.shows(".flame-boxes .found", "["+names[1]+"]")
	b.click(".flame-boxes .found")
	if zoomed := b.texts(".flame-boxes button"); len(zoomed) >= len(all) || !slices.Contains(zoomed, "Crowd.descend") {
		t.Errorf("zoomed in, it shows %q", zoomed)
	}
	b.click(".flame-bar button")
	b.shows(".flame-boxes button", all...)
	if title := eval[string](b, "document.title"); !strings.HasPrefix(title, "Crowd") || eval[int](b, "document.images.length") > 0 {
		t.Errorf("a name has acted on the page, whose title is %q", title)
	}
	b.loadedOnly(file)
}
