package frontend

import (
	"example.com/jvmsa/vm/internal/code"
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/routine"
)

// Strings, encodings and checksums.

func init() {
	define("java/lang/StringCoding", methods{
		"countPositives": always(func(p *parser, args []*ir.Node) *ir.Node {
			return p.routine(routine.CountPositive, ir.Int, args[0], p.span(args[0], args[1], args[2], 0, 0), args[2])
		}),
		"implEncodeISOArray":   encode(routine.Compress, 0),
		"implEncodeAsciiArray": encode(routine.CompressASCII, 1),
	})
	define("sun/nio/cs/ISO_8859_1$Encoder", methods{"implEncodeISOArray": encode(routine.Compress, 1)})
	define("java/lang/StringLatin1", methods{
		"equals": always(func(p *parser, args []*ir.Node) *ir.Node {
			return p.routine(routine.Equal, ir.Int, p.nonNull(args[0]), p.nonNull(args[1]))
		}),
		"indexOfChar":       findChar(routine.FindByte, 0),
		"indexOf([BI[BII)I": findWord(routine.FindLatin1, 0, 0),
		"inflate([BI[CII)V": recode(routine.Inflate, ir.Void, 0, 0, 1, 1),
		"inflate([BI[BII)V": recode(routine.Inflate, ir.Void, 0, 0, 1, 0),
	})
	define("java/lang/StringUTF16", methods{
		"compress([CI[BII)I":  recode(routine.Compress, ir.Int, 1, 1, 0, 0),
		"compress([BI[BII)I":  recode(routine.Compress, ir.Int, 1, 0, 0, 0),
		"indexOfChar":         findChar(routine.FindChar, 1),
		"indexOfUnsafe":       findWord(routine.FindUTF16, 1, 1),
		"indexOfLatin1Unsafe": findWord(routine.FindLatin1InUTF16, 1, 0),
		"getChars([BII[CI)V": calling(routine.Move, ir.Void, func(p *parser, args []*ir.Node) []*ir.Node {
			count := p.binary(ir.Sub, args[2], args[1])
			return []*ir.Node{
				args[0], p.span(args[0], args[1], count, 1, 0), args[3],
				p.span(args[3], args[4], count, 1, 1), p.bytesOf(count, 1),
			}
		}),
	})

	define("java/util/Base64$Encoder",
		methods{"encodeBlock": calling(routine.EncodeBase64, ir.Void, func(p *parser, args []*ir.Node) []*ir.Node {
			size := p.binary(ir.Sub, args[3], args[2])
			coded := p.binary(ir.Mul, p.binary(ir.Div, size, p.int(3)), p.int(4))
			return []*ir.Node{
				args[1], p.span(args[1], args[2], size, 0, 0), size, args[4], p.span(args[4], args[5], coded, 0, 0), args[6],
			}
		})})
	define("java/util/Base64$Decoder",
		methods{"decodeBlock": calling(routine.DecodeBase64, ir.Int, func(p *parser, args []*ir.Node) []*ir.Node {
			size := p.binary(ir.Sub, args[3], args[2])
			return []*ir.Node{
				args[1], p.span(args[1], args[2], size, 0, 0), size, args[4], p.span(args[4], args[5], p.int(0), 0, 0), args[6],
			}
		})})

	define("java/util/zip/CRC32", methods{
		"updateBytes0": checksum(routine.CRC32), "updateByteBuffer0": checksum(routine.GuardedCRC32),
	})
	define("java/util/zip/Adler32", methods{
		"updateBytes": checksum(routine.Adler32), "updateByteBuffer": checksum(routine.GuardedAdler32),
	})
	define("java/util/zip/CRC32C", methods{
		"updateBytes": checksum(routine.CRC32C), "updateDirectByteBuffer": checksum(routine.GuardedCRC32C),
	})
}

// recode matches (source, start, target, start, count). For each side it takes the shifts of a character and of an element.
func recode(function *routine.Routine, result ir.Kind, sourceChar, sourceElement, targetChar, targetElement int32) intrinsic {
	return calling(function, result, func(p *parser, args []*ir.Node) []*ir.Node {
		from := p.span(args[0], args[1], args[4], sourceChar, sourceElement)
		to := p.span(args[2], args[3], args[4], targetChar, targetElement)
		return []*ir.Node{args[0], from, args[2], to, args[4]}
	})
}

// encode is recode from UTF-16 to bytes.
func encode(function *routine.Routine, sourceElement int32) intrinsic {
	return recode(function, ir.Int, 1, sourceElement, 0, 0)
}

// find searches from a start to an end. A start past the end finds nothing.
func (p *parser) find(function *routine.Routine, text, start, end *ir.Node, shift int32, wanted ...*ir.Node) *ir.Node {
	start = p.binary(ir.Min, start, end)
	count := p.binary(ir.Sub, end, start)
	found := p.routine(function, ir.Int, append([]*ir.Node{text, p.span(text, start, count, shift, 0), count}, wanted...)...)
	return p.binary(ir.Or, p.binary(ir.Add, found, start), p.binary(ir.Shr, found, p.int(31))) // -1 stays so
}

// findChar matches (text, char, start, end).
func findChar(function *routine.Routine, shift int32) intrinsic {
	return needing(function, func(p *parser, args []*ir.Node) *ir.Node {
		return p.find(function, args[0], args[2], args[3], shift, args[1])
	})
}

// findWord matches (text, length, word, length, start).
func findWord(function *routine.Routine, textShift, wordShift int32) intrinsic {
	return needing(function, func(p *parser, args []*ir.Node) *ir.Node {
		p.guard(comparison(ir.Greater, args[3], p.int(0)), code.Exceptional)
		p.span(args[2], p.int(0), args[3], wordShift, 0)
		return p.find(function, args[0], args[4], args[1], textShift, args[2], args[3])
	})
}

// checksum matches (value, array or address, start, size). CRC32C has an end in place of the size.
func checksum(function *routine.Routine) intrinsic {
	return needing(function, func(p *parser, args []*ir.Node) *ir.Node {
		value, data, start, size := args[0], args[1], args[2], args[3]
		if function == routine.CRC32C || function == routine.GuardedCRC32C {
			size = p.binary(ir.Sub, size, start)
		}
		if data.Kind == ir.Reference {
			return p.routine(function, ir.Int, value, data, p.span(data, start, size, 0, 0), size)
		}
		return p.convert(p.unlessFaulted(p.routine(function, ir.Long, value, data, start, size)), ir.Int)
	})
}
