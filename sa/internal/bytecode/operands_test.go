package bytecode

import (
	"slices"
	"strings"
	"testing"

	"example.com/jvmsa/sa/internal/oops"
)

type descriptors []string

func (d descriptors) MemberDescriptor(index int) (string, error) { return d[index], nil }

func (descriptors) Tags() ([]byte, error) { return []byte{0, tagInteger, tagString}, nil }

func named(mnemonic string) byte { return byte(slices.Index(mnemonics, mnemonic)) }

func letters(stack []bool) (kinds string) {
	for _, isReference := range stack {
		kinds += map[bool]string{true: "r", false: "n"}[isReference]
	}
	return kinds
}

func TestOperands(t *testing.T) {
	pool := descriptors{"(J[Ljava/lang/String;I)D", "Ljava/lang/Object;", "J"}
	for _, c := range []struct{ code, before, kept string }{
		{"aconst_null lconst_0 nop", "rnn", "rnn"},
		{"aconst_null iconst_0 swap nop", "nr", "nr"},
		{"iconst_0 aconst_null dup_x1 nop", "rnr", "rnr"},
		{"lconst_0 aconst_null dup_x2 nop", "rnnr", "rnnr"},
		{"aconst_null lconst_0 dup2_x1 nop", "nnrnn", "nnrnn"},
		{"lconst_0 aconst_null iconst_0 dup2_x2 nop", "rnnnrn", "rnnnrn"},
		{"ldc 1 ldc 2 nop", "nr", "nr"},
		{"iconst_0 aconst_null lconst_0 aconst_null iconst_0 invokevirtual 0 0", "nrnnrn", "n"},
		{"lconst_0 aconst_null iconst_0 invokestatic 0 0 nop", "nn", "nn"},
		{"aconst_null getfield 0 1 getstatic 0 2 putfield 0 2", "rnn", ""},
		{"iconst_0 iconst_0 multianewarray 0 0 2 iconst_0 aaload nop", "r", "r"},
		{"aconst_null iconst_0 ifeq 0 4 athrow nop", "r", "r"},
		{"aconst_null jsr 0 3 nop", "rn", "rn"},
	} {
		var code []byte
		for _, word := range strings.Fields(c.code) {
			if word[0] <= '9' {
				code = append(code, word[0]-'0')
			} else {
				code = append(code, named(word))
			}
		}
		f := flow{code: decodeAll(t, code)}
		got, err := operandsAt(f, pool, f.code[len(f.code)-1].BCI)
		if err != nil || letters(got.Before) != c.before || letters(got.Kept) != c.kept {
			t.Errorf("%s: the stack is %q, of which %q is kept: %v", c.code, letters(got.Before), letters(got.Kept), err)
		}
	}
}

func TestAHandlerStartsWithItsException(t *testing.T) {
	f := flow{
		code:     decodeAll(t, []byte{named("lconst_0"), named("lreturn"), named("nop")}),
		handlers: []oops.Handler{{Start: 0, End: 2, Target: 2}},
	}
	if got, err := operandsAt(f, descriptors{}, 2); err != nil || letters(got.Before) != "r" {
		t.Errorf("the stack is %q: %v", letters(got.Before), err)
	}
}

// An arithmetic instruction's name has the type of its result, which checks that the table is in step with the opcodes.
func TestEffectsAgreeWithMnemonics(t *testing.T) {
	if len(effects) != int(breakpoint) {
		t.Fatalf("there are %d effects", len(effects))
	}
	results := map[byte]string{'i': "n", 'f': "n", 'b': "n", 'c': "n", 's': "n", 'l': "nn", 'd': "nn", 'a': "r"}
	for op, e := range effects {
		name, want := mnemonics[op], ""
		switch {
		case name[1] == '2':
			want = results[name[2]]
		case strings.Contains(name, "load"), strings.Contains(name, "const"), op >= int(named("iadd")) && op < int(iinc):
			want = results[name[0]]
		case !strings.Contains(name, "store") && !strings.HasPrefix(name, "if") && !strings.HasSuffix(name, "return"):
			continue
		}
		if e[1:] != want {
			t.Errorf("%s has the effect %s", name, e)
		}
	}
}
