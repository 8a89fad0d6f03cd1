package bytecode

import (
	"testing"

	"example.com/jvmsa/sa/internal/oops"
)

func TestLiveness(t *testing.T) {
	const iconst0, iload1, istore1, lstore0, pop = 3, 27, 60, 63, 87
	call, end := []byte{byte(invokestatic), 0, 1}, byte(voidReturn)
	catchAll := []oops.Handler{{Start: 0, End: 3, Target: 4}}
	for name, c := range map[string]struct {
		code     []byte
		handlers []oops.Handler
		from     int
		want     bool
	}{
		"read later":                 {code: append(call, iload1, pop, end), want: true},
		"read only before":           {code: []byte{iload1, pop, end}, from: 1},
		"stored before it is read":   {code: []byte{iconst0, istore1, iload1, end}},
		"half of a long is stored":   {code: []byte{lstore0, iload1, end}},
		"read in the next round":     {code: []byte{iload1, pop, byte(goTo), 0xff, 0xfe}, from: 1, want: true},
		"incremented":                {code: []byte{byte(iinc), 1, 1, end}, want: true},
		"read by a wide instruction": {code: []byte{byte(wide), byte(iload), 0, 1, end}, want: true},
		"read by a handler":          {code: append(call, end, iload1, end), handlers: catchAll, want: true},
		"nothing can throw":          {code: []byte{iconst0, pop, 0, end, iload1, end}, handlers: catchAll},
	} {
		f := flow{code: decodeAll(t, c.code), handlers: c.handlers}
		if got := reachesRead(f, c.from, 1); got != c.want {
			t.Errorf("%s: slot 1 is live: %v", name, got)
		}
	}
}

func decodeAll(t *testing.T, code []byte) (all []Instruction) {
	t.Helper()
	for bci := 0; bci < len(code); {
		in := Instruction{BCI: bci, stored: Op(code[bci])}
		if !in.decode(code) {
			t.Fatalf("% x has no instruction at %d", code, bci)
		}
		all, bci = append(all, in), bci+len(in.Bytes)
	}
	return all
}
