package frontend

import (
	"example.com/jvmsa/vm/internal/jit/ir"
	"example.com/jvmsa/vm/internal/routine"
)

// Digests, ciphers and the products of BigInteger.
// The arrays in their own fields have the sizes that their constructors gave them.

const (
	providers = "sun/security/provider/"
	ciphers   = "com/sun/crypto/provider/"
	aesClass  = ciphers + "AESCrypt"
	aesBlock  = 16
)

func init() {
	define(providers+"SHA", methods{"implCompress0": digest(routine.SHA1, 64)})
	define(providers+"SHA2", methods{"implCompress0": either(digest(routine.SHA256, 64), digest(routine.PlainSHA256, 64))})
	define(providers+"SHA5", methods{"implCompress0": digest(routine.SHA512, 128)})

	define(aesClass, methods{"implEncryptBlock": oneBlock(routine.Encrypt), "implDecryptBlock": oneBlock(routine.Decrypt)})
	define(ciphers+"ElectronicCodeBook", methods{
		"implECBEncrypt": aesMode(routine.Encrypt), "implECBDecrypt": aesMode(routine.Decrypt),
	})
	define(ciphers+"CipherBlockChaining", methods{
		"implEncrypt": aesMode(routine.EncryptChained, "r"),
		"implDecrypt": aesMode(routine.DecryptChained, "r"),
	})
	define(ciphers+"CounterMode", methods{"implCrypt": aesMode(routine.CounterMode, "counter", "encryptedCounter", "used")})
	ghash := calling(routine.GHASH, ir.Void, func(p *parser, args []*ir.Node) []*ir.Node {
		size := p.binary(ir.Mul, args[2], p.int(aesBlock))
		return []*ir.Node{args[0], p.span(args[0], args[1], size, 0, 0), size, p.nonNull(args[3]), p.nonNull(args[4])}
	})
	define(ciphers+"GHASH", methods{"processBlocks": ghash})
	define(ciphers+"ChaCha20Cipher", methods{"implChaCha20Block": calling(routine.ChaCha20, ir.Int, asGiven)})
	poly1305 := calling(routine.Poly1305, ir.Void, func(p *parser, args []*ir.Node) []*ir.Node {
		return []*ir.Node{args[1], p.span(args[1], args[2], args[3], 0, 0), args[3], args[4], args[5]}
	})
	define(ciphers+"Poly1305", methods{"processMultipleBlocks([BII[J[J)V": poly1305})

	// The callers of these have checked the lengths, and made room for the product.
	product := func(function *routine.Routine, order ...int) intrinsic {
		return always(func(p *parser, args []*ir.Node) *ir.Node {
			operands := make([]*ir.Node, len(order))
			for i, position := range order {
				operands[i] = args[position]
			}
			p.writingRoutine(function, ir.Void, operands...)
			return operands[len(operands)-1]
		})
	}
	define("java/math/BigInteger", methods{
		"implMultiplyToLen":      product(routine.Multiply, 0, 1, 2, 3, 4),
		"implSquareToLen":        product(routine.Multiply, 0, 1, 0, 1, 2),
		"implMontgomeryMultiply": product(routine.Montgomery, 0, 1, 2, 3, 4, 5),
		"implMontgomerySquare":   product(routine.Montgomery, 0, 0, 1, 2, 3, 4),
	})
}

// ownField reads a field of the class whose method is being replaced.
func (p *parser) ownField(object *ir.Node, name string) *ir.Node {
	f := p.replaced.Class.Field(name)
	if f == nil {
		refuse("%v has no field %s", p.replaced.Class, name)
	}
	if f.IsStatic() {
		object = p.object(f.Class.Mirror())
	}
	value := p.load(declaredPlace(object, f))
	if value.Kind == ir.Reference {
		p.nonNull(value)
	}
	return value
}

func digest(function *routine.Routine, blockSize int32) intrinsic {
	return calling(function, ir.Void, func(p *parser, args []*ir.Node) []*ir.Node {
		operands := []*ir.Node{p.ownField(args[0], "state"), args[1], p.span(args[1], args[2], p.int(blockSize), 0, 0)}
		if function != routine.SHA1 {
			operands = append(operands, p.ownField(nil, "ROUND_CONSTS"))
		}
		return operands
	})
}

// aesJob starts the list that aes.c takes.
func (p *parser) aesJob(keys, in, inStart, out, outStart, size *ir.Node) []*ir.Node {
	return []*ir.Node{keys, in, p.span(in, inStart, size, 0, 0), out, p.span(out, outStart, size, 0, 0), size}
}

func oneBlock(function *routine.Routine) intrinsic {
	return calling(function, ir.Void, func(p *parser, args []*ir.Node) []*ir.Node {
		return p.aesJob(p.ownField(args[0], "K"), args[1], args[2], args[3], args[4], p.int(aesBlock))
	})
}

// aesMode matches (in, start, size, out, start). The Java code stays, for the other block ciphers.
func aesMode(function *routine.Routine, fields ...string) intrinsic {
	return func(p *parser, args []*ir.Node) (*ir.Node, bool) {
		if !p.entering || !p.has(function) {
			return nil, false
		}
		aes := p.world.Visible(p.replaced.Class, aesClass)
		if aes == nil || aes.Field("K") == nil {
			return nil, false
		}
		mode, size := args[0], args[3]
		cipher := p.ownField(mode, "embeddedCipher")
		p.otherwiseRunJava(condition{cond: ir.InstanceOf, x: cipher, class: aes})
		job := p.aesJob(p.nonNull(p.load(declaredPlace(cipher, aes.Field("K")))), args[1], args[2], args[4], args[5], size)
		for _, name := range fields {
			job = append(job, p.ownField(mode, name))
		}
		if used := p.writingRoutine(function, ir.Int, job...); function == routine.CounterMode {
			p.store(declaredPlace(mode, p.replaced.Class.Field("used")), used)
		}
		return size, true
	}
}
