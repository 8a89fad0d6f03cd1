package watch

import (
	"strings"
	"testing"
	"time"

	"example.com/jvmsa/sa"
)

// Each look is a second after the last. A letter is a kind of finding, and the digit after it its thread.
func TestIncidentsAreCountedOnce(t *testing.T) {
	const after = 2 * time.Second
	for looks, want := range map[string]int{
		"- - - -":                        0,
		"a1 a1 - a1 a1 -":                0,
		"a1 a1 a1 a1 a1 a1 a1":           1,
		"a1 b1 c1 c2 a3 b4":              1,
		"a1 a1 a1 - a1 a1 a1 - a1":       1,
		"a1 a1 a1 - - a1 a1 a1":          2,
		"a1b2 a1b2 a1b2 b2 b2 b2":        1,
		"a1 a1 a1 a1b2 a1b2 a1b2 a1b2 -": 2,
	} {
		var all troubles
		now, incidents := time.Now(), 0
		for look := range strings.FieldsSeq(looks) {
			var findings []sa.Finding
			for i := 0; i+1 < len(look); i += 2 {
				findings = append(findings, sa.Finding{Kind: look[i : i+1], Threads: []sa.Ref{{ID: int64(look[i+1])}}})
			}
			now = now.Add(time.Second)
			if all.note(findings, now, after); all.due(now, after) {
				incidents++
				all.settle(true, now)
			}
		}
		if incidents != want {
			t.Errorf("%s makes %d incidents, and not %d", looks, incidents, want)
		}
	}
}
