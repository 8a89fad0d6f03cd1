package vm_test

import (
	"fmt"
	"strings"
)

// Each generated class also has a loop over arrays, of the kinds that are unrolled or vectorised. Late in the run
// its arrays are now and then the same one, and its indexes out of range.
// The first call is long enough to be entered at the loop.

const loopPrelude = `
    static long sweeps() {
        var random = new java.util.Random(%d);
        int[] I = random.ints(150).toArray(), K = random.ints(150, -9, 9).toArray();
        long[] J = random.longs(150).toArray();
        double[] D = random.doubles(150, -9, 9).toArray();
        byte[] B = new byte[150], A = new byte[150]; short[] S = new short[150]; char[] C = new char[150]; float[] F = new float[150];
        for (int i = 0; i < 150; i++) { B[i] = (byte) I[i]; A[i] = (byte) J[i]; S[i] = (short) I[i]; C[i] = (char) J[i]; F[i] = (float) D[i]; }
        long sum = 0;
        for (int round = 0; round < 90; round++) {
            boolean odd = round > 60 && round %% 3 == 0;
            int from = odd ? random.nextInt(9) - 3 : 4, to = odd ? random.nextInt(160) : 100 + round %% 40, shift = random.nextInt(odd ? 12 : 4);
            try {
                sum = sum * 31 + sweep(I, odd ? I : K, J, D, B, odd ? B : A, S, C, F, from, to, shift, random.nextInt(), round == 0 ? 60 : 1);
            } catch (RuntimeException e) { sum += e.toString().hashCode(); }
        }
        return sum + java.util.Arrays.deepHashCode(new Object[] {I, K, J, D, B, A, S, C, F});
    }
    static long sweep(int[] I, int[] K, long[] J, double[] D, byte[] B, byte[] A, short[] S, char[] C, float[] F, int from, int to, int shift, int v, int times) {
        int x = v, z = ~v, j = shift; long w = v * 77L; float f = shift; double d = -shift;
        for (int again = 0; again < times; again++, v++) for (%s) {
%s      }
        return x + z + j + w;
    }
`

var loopHeaders = []string{
	"int i = from; i < to; i++", "int i = from; i < to; i++", "int i = from; i < to; i++", "int i = from; i < to; i++, j++",
	"int i = 4; i < I.length - 4; i++", "int i = from; i <= to; i += 2", "int i = to; i >= from; i--", "int i = to; i > from; i -= 4, j++",
}

// The forms whose names start with "lane" use only the loop's variables.
func init() {
	for name, choices := range map[string][]string{
		"at": {"i", "i", "i", "i", "i", "i", "i + 1", "i - 2", "i + shift", "j"},
		"laneInt": {
			"({laneInt} + {laneInt})", "({laneInt} - {laneInt})", "({laneInt} * {laneInt})", "({laneInt} ^ {laneInt})", "({laneInt} & {laneInt})",
			"({laneInt} | {laneInt})", "({laneInt} >> 3)", "({laneInt} >>> 7)", "({laneInt} << 9)", "(- {laneInt})", "(byte) {laneInt}", "(char) {laneInt}",
			"(short) {laneInt}", "Math.max({laneInt}, {laneInt})", "({laneTest} ? {laneInt} : {laneInt})", "({laneTest} ? 1 : 0)", "({laneInt} / 3)",
		},
		"laneTest": {"({laneInt} > {laneInt})", "({laneInt} <= {laneInt})", "({laneInt} < 0)", "(({laneInt} & 1) == 0)", "(({laneInt} & 2) != 0)"},
		"laneLong": {
			"({laneLong} + {laneLong})", "({laneLong} - {laneInt})", "({laneLong} ^ {laneLong})", "({laneLong} >>> 5)", "({laneLong} << 33)", "({laneLong} >> 2)",
			"({laneLong} * {laneLong})", "Math.min({laneLong}, {laneLong})", "({laneLong} > w ? {laneLong} : 1L)", "({laneLong} < 0 ? {laneLong} : 1L)",
		},
		"laneFloat":  {"({laneFloat} + {laneFloat})", "({laneFloat} * {laneFloat})", "(- {laneFloat})", "Math.abs({laneFloat})", "(float) {laneInt}", "(float) {laneDouble}"},
		"laneDouble": {"({laneDouble} - {laneFloat})", "({laneDouble} / {laneDouble})", "Math.sqrt(Math.abs({laneDouble}))", "(- {laneDouble})", "(double) {laneInt}"},
		"laneStatement": {
			"I[{at}] = {laneInt};", "K[{at}] += {laneInt};", "B[{at}] = (byte) {laneInt};", "A[{at}] ^= B[{at}] + v;", "S[{at}] = (short) {laneInt};",
			"C[{at}] -= S[{at}];", "C[{at}] = (char) {laneInt};", "J[{at}] = {laneLong};", "F[{at}] = {laneFloat};", "D[{at}] = {laneDouble};",
			"x += {laneInt};", "x ^= {laneInt};", "x = Math.min(x, {laneInt});", "x = x * 31 + {laneInt};", "w += {laneLong};", "w |= {laneLong};",
			"w = Math.max(w, {laneLong});", "x += {laneInt}; w -= {laneLong}; z = Math.max(z, {laneInt});", "z &= {laneInt}; x = x + {laneInt} + {laneInt};",
			"if ({laneTest}) x++;", "if ({laneTest}) I[{at}] = x;", "if ({laneInt} % 97 == 5) break;", "if ({laneTest}) continue;",
		},
	} {
		forms[name] = choices
	}
	for name, choices := range map[string][]string{
		"laneInt":    {"I[{at}]", "I[{at}]", "K[{at}]", "B[{at}]", "A[{at}]", "S[{at}]", "C[{at}]", "i", "v", "7"},
		"laneLong":   {"J[{at}]", "J[{at}]", "(long) I[{at}]", "(long) v", "5L"},
		"laneFloat":  {"F[{at}]", "F[{at}]", "f", "0.5f"},
		"laneDouble": {"D[{at}]", "D[{at}]", "d", "1.5"},
	} {
		literals[name] = choices
	}
}

func (g *generator) sweeps(seed int) string {
	var body strings.Builder
	for range 1 + g.IntN(4)/2 {
		fmt.Fprintln(&body, g.expand(g.pick(forms["laneStatement"]...), g.IntN(3)))
	}
	return fmt.Sprintf(loopPrelude, seed, g.pick(loopHeaders...), &body)
}
