package vm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes a random Java class. Its methods always end, and its run
// method sums up all that they compute and throw. The arguments change late in the
// run, so that code compiled for the early rounds meets cases it has not seen.
type generator struct {
	*rand.Rand
	variables map[string][]string // by type
	callable  int                 // methods with lower numbers
	names     int
}

const generatedPrelude = `
    static class Shape {
        int i; long l; double d; byte b; Shape next;
        int size(int x) { return x + i; }
        synchronized long bump(long x) { if ((x & 15) == 7) throw new IllegalStateException(); return l += x; }
    }
    static class Wide extends Shape { int size(int x) { return x * 3 - b; } }
    static final class Odd extends Shape implements java.util.function.IntUnaryOperator {
        int size(int x) { if (x %% 17 == 3) throw new IllegalStateException(); return next == null ? x : next.i; }
        public int applyAsInt(int x) { return x ^ i++; }
    }
    static int si; static long sl; static volatile double sd; static Shape ss = new Shape();
    static final int[] ints = new int[16]; static final long[] longs = new long[8]; static final byte[] bytes = new byte[32];
    static final char[] chars = new char[8]; static final float[] floats = new float[4]; static final Shape[] shapes = new Shape[4];
    static Shape shape(int k) { return switch (k & 7) { case 0, 1, 2 -> new Shape(); case 3, 4 -> new Wide(); case 5, 6 -> new Odd(); default -> null; }; }
    static int apply(java.util.function.IntUnaryOperator f, int x) { return f.applyAsInt(x); }
    record Pair(Shape shape, Integer number, Object[] rest) { int mix(int x) { return number + rest[0].hashCode() + shape.size(x); } }
    static int fail(int x) { if ((x & 3) == 1) throw new IllegalArgumentException(); return x; }
    static int first(Object... values) { return values[0] instanceof Integer n ? n : values.length; }
    static int adder(int k, int x) { return apply(y -> y + k, x); }

    static long run() {
        long sum = sweeps();
        for (int round = 0; round < %d; round++) {
            int k = round < %d ? round %% 3 : round * 40503 - 9999999;
            try { sum = sum * 31 + m%d(k, sum >> (round & 63), k / 4.0, shape(k)); } catch (RuntimeException e) { sum += e.getClass().getName().length(); }
            sum ^= si + sl + Double.hashCode(sd) + (ss != null && Thread.holdsLock(ss) || Thread.holdsLock(ints) ? 1 : 0);
        }
        return sum + java.util.Arrays.hashCode(ints) + java.util.Arrays.hashCode(longs) + java.util.Arrays.hashCode(bytes)
            + java.util.Arrays.hashCode(chars) + java.util.Arrays.hashCode(floats);
    }
`

func generateClass(seed int) string {
	const methods, rounds = 4, 2400
	g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	var out strings.Builder
	fmt.Fprintf(&out, "class G%d {"+generatedPrelude, seed, rounds, rounds*2/3, methods-1)
	for ; g.callable < methods; g.callable++ {
		g.variables = map[string][]string{"int": {"a", "x"}, "long": {"b"}, "double": {"c"}, "float": {"f"}, "Shape": {"s", "t"}, "Integer": {"n"}}
		fmt.Fprintf(&out, "    static long m%d(int a, long b, double c, Shape s) {\nint x = a + 1; float f = (float) c; Shape t = new Wide(); Integer n = a;\n%sreturn %s + a + x + b + (long) (c + f);\n}\n",
			g.callable, g.block(3, 3+g.IntN(4)), g.expression("long", 2))
	}
	return out.String() + g.sweeps(seed) + "}\n"
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// forms are templates, in which {type} stands for an expression and {=type} for a variable.
var forms = map[string][]string{
	"int": {
		"({int} + {int})", "({int} - {int})", "({int} * {int})", "({int} / ({int} | 1))", "({int} % {divisor})", "({int} / {divisor})",
		"({int} & {int})", "({int} | {int})", "({int} ^ {int})", "({int} << {int})", "({int} >> {int})", "({int} >>> {int})", "(- {int})",
		"(int) {long}", "(int) {double}", "(int) {float}", "(byte) {int}", "(char) {int}", "(short) {int}", "({boolean} ? {int} : {int})",
		"ints[{int} & 15]", "bytes[{int} & 31]", "chars[{int} & 7]", "ints[{int} % 17 & 31]", "si", "{=Shape}.i", "{=Shape}.b", "{Shape}.size({int})",
		"Math.min({int}, {int})", "Math.abs({int})", "Long.compare({long}, {long})", "Integer.bitCount({int})", "Long.numberOfLeadingZeros({long})",
		"adder({int}, {int})", "({=int}++)", "Integer.valueOf({int}).hashCode()", "(\"k\" + {int}).length()", "new int[{int} & 7].length",
		"fail({int})", "first({int}, {Shape})", "(int) ({=Integer} = (int) {int})", "(int) {=Integer}", "new int[] [[{int}, {int}]][1]",
		"new Pair({Shape}, (int) {int}, new Object[] [[{long}]]).mix(fail({int}))", "(int) (char) Character.valueOf((char) {int})",
	},
	"long": {
		"({long} + {long})", "({long} - {int})", "({long} * {long})", "({long} / ({long} | 1))", "({long} % {divisor})", "({long} & {long})", "({long} ^ {long})",
		"({long} << {int})", "({long} >> {int})", "({long} >>> {int})", "(long) {int}", "(long) {double}", "(long) {float}", "({boolean} ? {long} : {long})",
		"longs[{int} & 7]", "sl", "{=Shape}.l", "{=Shape}.bump({long})", "new Shape().bump({long})", "(long) Long.valueOf({long})", "Math.max({long}, {long})", "{call}", "{call}",
	},
	"double": {
		"({double} + {double})", "({double} - {float})", "({double} * {double})", "({double} / {double})", "({double} % 7.5)", "(- {double})",
		"(double) {int}", "(double) {long}", "Math.sqrt({double})", "Math.abs({double})", "sd", "{=Shape}.d", "({boolean} ? {double} : {double})",
	},
	"float": {"({float} + {float})", "({float} * {float})", "({float} / {float})", "(- {float})", "(float) {double}", "(float) {long}", "(float) {int}", "floats[{int} & 3]"},
	"boolean": {
		"({int} < {int})", "({int} >= {int})", "({int} == {int})", "({long} > {long})", "({long} != {long})", "({double} < {double})", "!({double} >= {double})",
		"({float} == {float})", "({Shape} == null)", "({=Shape} != {Shape})", "({Shape} instanceof Wide)", "({Shape} instanceof java.util.function.IntUnaryOperator)",
		"({=Integer} == Integer.valueOf({int} & 63))", "({boolean} && {boolean})", "({boolean} || {boolean})", "(({int} & 3) == 0)",
	},
	"Shape": {"shape({int})", "ss", "shapes[{int} & 3]", "{=Shape}.next", "({boolean} ? {Shape} : {Shape})", "((Shape) (Wide) {Shape})", "((Shape) new Odd())"},
	"statement": {
		"{=int} = {int};", "{=int} += {int};", "{=long} ^= {long};", "{=long} = {long};", "{=double} = {double};", "{=float} -= {float};", "{=Shape} = {Shape};",
		"ints[{int} & 15] += {int};", "longs[{int} & 7] = {long};", "bytes[{int} & 31] = (byte) {int};", "chars[{int} & 7]++;", "floats[{int} & 3] = {float};",
		"shapes[{int} & 3] = {Shape};", "si = {int};", "sl += {long};", "sd = {double};", "ss = {Shape};",
		"{=Shape}.i = {int};", "{=Shape}.b += {int};", "{=Shape}.d = {double};", "{=Shape}.next = {Shape};",
		"System.arraycopy(ints, {int} & 7, ints, {int} & 7, {int} & 7);", "if ({int} % 13 == 5) return {long};",
	},
	"compound": {
		"if ({boolean}) {block}", "if ({boolean}) {block} else {block}", "{loop}", "{loop}",
		"switch ({int} & 7) [[ case 0: {block} case 1: {block} break; case 3: case 4: {block} break; default: {block} ]]",
		"switch ((int) {int}) [[ case -100: {block} break; case 2: {block} case 70000: {block} ]]",
		"try {block} catch (RuntimeException {name}) {block}", "try {block} catch (NullPointerException | ClassCastException {name}) {block}",
		"try {block} finally [[ sl += {=int}; ]]", "synchronized (ints) {block}", "synchronized ({=Shape}) {block}",
		"synchronized (new Shape()) {block}", "try [[ x = fail({int}); {block} ]] catch (IllegalArgumentException {name}) {block}",
		"try [[ if ({boolean}) throw new IllegalStateException(); {block} ]] catch (IllegalStateException {name}) {block}",
	},
}

var literals = map[string][]string{
	"int":     {"0", "1", "(-1)", "2", "7", "31", "255", "65536", "Integer.MIN_VALUE", "Integer.MAX_VALUE"},
	"long":    {"0L", "1L", "(-1L)", "63L", "4294967296L", "Long.MIN_VALUE", "Long.MAX_VALUE"},
	"double":  {"0.0", "(-0.0)", "1.5", "1e18", "Double.NaN"},
	"float":   {"0f", "2.5f", "3e9f"},
	"divisor": {"1", "(-1)", "2", "3", "7", "16", "(-8)", "1000", "Integer.MIN_VALUE", "(a - 5)"},
}

func (g *generator) expression(kind string, depth int) string {
	switch {
	case literals[kind] == nil && g.variables[kind] == nil, depth > 0 && forms[kind] != nil && g.IntN(5) > 0:
		return g.expand(g.pick(forms[kind]...), depth-1)
	case g.variables[kind] == nil, literals[kind] != nil && g.IntN(3) == 0:
		return g.expand(g.pick(literals[kind]...), 0)
	case kind == "int" && g.variables["counter"] != nil && g.IntN(2) == 0:
		return g.pick(g.variables["counter"]...)
	}
	return g.pick(g.variables[kind]...)
}

func (g *generator) expand(form string, depth int) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(form, "{")
		out.WriteString(strings.NewReplacer("[[", "{", "]]", "}").Replace(before))
		if !found {
			return out.String()
		}
		var hole string
		hole, form, _ = strings.Cut(rest, "}")
		out.WriteString(g.fill(hole, depth))
	}
}

func (g *generator) fill(hole string, depth int) string {
	switch {
	case hole[0] == '=':
		return g.pick(g.variables[hole[1:]]...)
	case hole == "name":
		g.names++
		return fmt.Sprint("v", g.names)
	case hole == "block":
		return "{\n" + g.block(depth, 1+g.IntN(3)) + "}"
	case hole == "loop":
		return g.loop(depth)
	case hole == "call" && (g.callable == 0 || len(g.variables["counter"]) > 0):
		return "b"
	case hole == "call":
		return g.expand(fmt.Sprintf("m%d({int}, {long}, {double}, {Shape})", g.IntN(g.callable)), min(depth, 1))
	}
	return g.expression(hole, depth)
}

func (g *generator) loop(depth int) string {
	counter, outer := g.fill("name", 0), g.variables["counter"]
	header := g.pick("int # = 0; # < 5; #++", "int # = a & 7; # > 0; #--", "int # = 0; # < chars.length; # += 2")
	g.variables["counter"] = append(outer[:len(outer):len(outer)], counter)
	defer func() { g.variables["counter"] = outer }()
	body := g.pick("{block}", "[[ x += ints[#]; {block} ]]", "[[ if ({boolean}) continue; {block} ]]", "[[ {block} if ({boolean}) break; ]]")
	return g.expand(strings.ReplaceAll("for ("+header+") "+body, "#", counter), depth)
}

func (g *generator) block(depth, statements int) string {
	var out strings.Builder
	for range statements {
		if depth > 0 && g.IntN(2) == 0 {
			out.WriteString(g.expand(g.pick(forms["compound"]...), depth-1))
		} else {
			out.WriteString(g.expand(g.pick(forms["statement"]...), 2))
		}
		out.WriteByte('\n')
	}
	return out.String()
}
