package debuggee

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"example.com/jvmsa/sa/internal/oops"
)

// This file spells numbers and times as their toString methods do.

func (r *request) quantityText(o oops.Object, holder string) (text string, known bool) {
	field := func(name string) int { return r.intIn(o.GetFrom(holder, name)) }
	switch holder {
	case "java.math.BigInteger":
		return r.bigIntegerText(o)
	case "java.math.BigDecimal":
		unscaled, known := strconv.Itoa(field("intCompact")), true
		// That value means that the number did not fit.
		if field("intCompact") == math.MinInt64 {
			unscaled, known = r.bigIntegerText(r.objectIn(o.GetFrom(holder, "intVal")))
		}
		return decimalText(unscaled, field("scale")), known
	case "java.util.UUID":
		hex := fmt.Sprintf("%016x%016x", uint64(field("mostSigBits")), uint64(field("leastSigBits")))
		return strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-"), true
	case "java.time.LocalDate":
		return fmt.Sprintf("%04d-%02d-%02d", field("year"), field("month"), field("day")), hasFourDigits(field("year"))
	case "java.time.LocalTime":
		text = fmt.Sprintf("%02d:%02d", field("hour"), field("minute"))
		if field("second") > 0 || field("nano") > 0 {
			text += fmt.Sprintf(":%02d%s", field("second"), fractionText(field("nano")))
		}
		return text, true
	case "java.time.LocalDateTime":
		date, known := r.quantityText(r.objectIn(o.Get("date")), "java.time.LocalDate")
		clock, _ := r.quantityText(r.objectIn(o.Get("time")), "java.time.LocalTime")
		return date + "T" + clock, known
	case "java.time.Instant":
		instant := time.Unix(int64(field("seconds")), 0).UTC()
		return instant.Format("2006-01-02T15:04:05") + fractionText(field("nanos")) + "Z", hasFourDigits(instant.Year())
	}
	return "", false
}

func hasFourDigits(year int) bool { return year >= 0 && year <= 9999 }

// fractionText has three, six or nine digits, or is empty.
func fractionText(nanos int) string {
	text := fmt.Sprintf(".%09d", nanos)
	for strings.HasSuffix(text, "000") {
		text = strings.TrimSuffix(text, "000")
	}
	return strings.TrimSuffix(text, ".")
}

func (r *request) bigIntegerText(o oops.Object) (text string, known bool) {
	const class, maxWords = "java.math.BigInteger", 1 << 12
	words := r.objectIn(o.GetFrom(class, "mag"))
	length, err := words.Length()
	if r.fail(err); length > maxWords {
		return "", false
	}
	n := new(big.Int)
	for i := range length {
		n.Add(n.Lsh(n, 32), big.NewInt(int64(uint32(r.intIn(words.At(i))))))
	}
	return n.Mul(n, big.NewInt(int64(r.intIn(o.GetFrom(class, "signum"))))).String(), true
}

// decimalText follows BigDecimal.toString.
func decimalText(unscaled string, scale int) string {
	const leastPlainExponent = -6
	digits, negative := strings.CutPrefix(unscaled, "-")
	text, exponent := digits, len(digits)-1-scale
	switch {
	case scale < 0 || exponent < leastPlainExponent:
		if len(digits) > 1 {
			text = digits[:1] + "." + digits[1:]
		}
		text += fmt.Sprintf("E%+d", exponent)
	case scale > 0:
		digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
		text = digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
	}
	if negative {
		return "-" + text
	}
	return text
}

// floatText follows Double.toString. Before JDK 19, that gave some numbers a digit more than they need.
func floatText(v oops.Value) string {
	f, _ := v.Float() // the caller has checked it
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return v.Literal()
	}
	withPoint := func(digits string) string {
		if strings.Contains(digits, ".") {
			return digits
		}
		return digits + ".0"
	}
	if size := math.Abs(f); size == 0 || size >= 1e-3 && size < 1e7 {
		return withPoint(strconv.FormatFloat(f, 'f', -1, 64))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return withPoint(digits) + "E" + strconv.Itoa(power)
}
