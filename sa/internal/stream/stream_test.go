package stream

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// encode follows the definition in the Pack200 specification, with the newer variant's excluded byte.
func (e Encoding) encode(value uint32) []byte {
	low := 192 - e.excluded
	var data []byte
	for ; value >= low && len(data) < 4; value /= 64 {
		value -= low
		data = append(data, byte(e.excluded+low+value%64))
	}
	return append(data, byte(e.excluded+value))
}

func TestNumbersComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e, n := rapid.SampledFrom([]Encoding{Older, Newer}).Draw(t, "encoding"), rapid.Int32().Draw(t, "n")
		data := append(e.encode(uint32(n)), e.encode(uint32(n<<1^n>>31))...)
		r := e.NewReader(data, 0)
		if unsigned, signed := r.Uint(), r.Int(); unsigned != int(uint32(n)) || signed != int(n) || r.Err() != nil {
			t.Fatalf("%x gives %d and %d: %v", data, unsigned, signed, r.Err())
		}
		cut := e.NewReader(data[:len(data)-1], 0)
		if _, _ = cut.Uint(), cut.Int(); cut.Err() == nil {
			t.Fatalf("%x, cut short, gives no error", data)
		}
	})
}
