package debuggee

import (
	"math"
	"testing"

	"example.com/jvmsa/sa/internal/oops"
)

func TestDecimalsAreSpeltAsInJava(t *testing.T) {
	for want, c := range map[string]struct {
		unscaled string
		scale    int
	}{
		"0": {"0", 0}, "0.00": {"0", 2}, "-4.50": {"-450", 2}, "4E+2": {"4", -2}, "0.000004": {"4", 6}, "4.5E-7": {"45", 8},
	} {
		if got := decimalText(c.unscaled, c.scale); got != want {
			t.Errorf("%v is %s; want %s", c, got, want)
		}
	}
}

func TestDoublesAreSpeltAsInJava(t *testing.T) {
	for want, number := range map[string]float64{
		"0.001": 0.001, "9.0E-4": 0.0009, "9999999.0": 9999999, "1.0E7": 1e7, "-0.0": math.Copysign(0, -1), "-Infinity": math.Inf(-1),
	} {
		if got := floatText(oops.Primitive(oops.Double, math.Float64bits(number))); got != want {
			t.Errorf("%v is %s; want %s", number, got, want)
		}
	}
}

func TestSignaturesOfHiddenClassesFollowTheRelease(t *testing.T) {
	for release, want := range map[int]string{11: "La/B$$Lambda/0x10;", 17: "La/B$$Lambda.0x10;"} {
		if got := signatureOf("a.B$$Lambda/0x10", release); got != want {
			t.Errorf("on %d it is %s; want %s", release, got, want)
		}
	}
}
