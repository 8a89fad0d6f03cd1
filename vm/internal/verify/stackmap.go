package verify

import (
	"slices"

	cf "example.com/jvmsa/vm/internal/classfile"
)

// The first byte of each form of stack map frame.
const (
	formOneOperand         = 64
	formReserved           = 128
	formOneOperandExtended = 247
	formSameExtended       = 251 // those just below chop locals, and those above append them
	formFull               = 255
)

type stackMapReader struct {
	*verifier
	rest []byte
}

// readStackMap returns the declared frames by bci.
func (v *verifier) readStackMap(entry *frame) map[int]*frame {
	r := stackMapReader{v, v.method.Code.StackMap}
	if len(r.rest) == 0 {
		return nil
	}
	frames := map[int]*frame{}
	bci, previous := -1, entry
	for range r.u2() {
		delta, f := r.readFrame(slices.Clip(previous.locals))
		if len(f.locals) > int(v.method.Code.MaxLocals) || len(f.stack) > int(v.method.Code.MaxStack) {
			r.malformed("bad type array size")
		}
		if bci += delta + 1; !v.isInstruction(bci) {
			v.fail("StackMapTable error: bad offset")
		}
		f.constructing = slices.Contains(f.locals, uninitializedThis)
		frames[bci], previous = f, f
	}
	if len(r.rest) > 0 {
		r.malformed("wrong attribute size")
	}
	return frames
}

func (r *stackMapReader) readFrame(locals []value) (delta int, f *frame) {
	form := r.u1()
	switch {
	case form < formOneOperand:
		return form, &frame{locals: locals}
	case form < formReserved:
		return form - formOneOperand, &frame{locals: locals, stack: r.values(nil, 1)}
	case form < formOneOperandExtended:
		r.malformed("reserved frame type")
	}
	switch delta = r.u2(); {
	case form == formOneOperandExtended:
		return delta, &frame{locals: locals, stack: r.values(nil, 1)}
	case form == formFull:
		locals = r.values(nil, r.u2())
		return delta, &frame{locals: locals, stack: r.values(nil, r.u2())}
	case form >= formSameExtended:
		return delta, &frame{locals: r.values(locals, form-formSameExtended)}
	}
	for range formSameExtended - form {
		if len(locals) == 0 {
			r.malformed("bad chop")
		}
		if locals[len(locals)-1] == secondHalf {
			locals = locals[:len(locals)-1]
		}
		locals = locals[:len(locals)-1]
	}
	return delta, &frame{locals: locals}
}

func (r *stackMapReader) values(slots []value, count int) []value {
	for range count {
		t := value{tag: tag(r.u1())}
		switch {
		case t.tag == tagObject:
			class := cf.Index(r.u2())
			if r.pool.Tag(class) != cf.TagClass {
				r.malformed("bad class index")
			}
			t.name = r.pool.ClassName(class)
		case t.tag == tagUninitialized:
			site := r.u2()
			if !r.isInstruction(site) || r.code[site] != cf.OpNew {
				r.malformed("bad offset for Uninitialized")
			}
			t.site = uint16(site)
		case t.tag > tagUninitialized:
			r.malformed("bad verification type")
		}
		slots = appendValue(slots, t)
	}
	return slots
}

func (r *stackMapReader) u1() int {
	if len(r.rest) == 0 {
		r.malformed("access beyond the end of attribute")
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return int(b)
}

func (r *stackMapReader) u2() int { return r.u1()<<8 | r.u1() }

func (r *stackMapReader) malformed(problem string) {
	r.failFormat("StackMapTable format error: " + problem)
}
