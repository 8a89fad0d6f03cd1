package sa

import (
	"cmp"
	"context"
	"errors"
	"io"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/bytecode"
	"example.com/jvmsa/sa/internal/oops"
)

// An Instruction is one bytecode, as the class file had it.
type Instruction struct {
	BCI int `json:"bci"`
	// Line is 0 where the class does not say.
	Line     int    `json:"line"`
	Op       string `json:"op"`
	Operands string `json:"operands,omitempty"`
	// Constant is what an operand refers to.
	Constant string `json:"constant,omitempty"`
}

// A Method is one of a class, with its code.
type Method struct {
	Name       string `json:"name"`
	Descriptor string `json:"descriptor"`
	// Access has the flags of the class file.
	Access uint16        `json:"access"`
	Code   []Instruction `json:"code"`
	// Gap says why the code could not be read.
	Gap string `json:"gap,omitempty"`
}

// A Listing is the result of Bytecode.
type Listing struct {
	Class   string   `json:"class"`
	Methods []Method `json:"methods"`
	Partial
}

// Bytecode lists the code that the JVM runs for a class, after whatever agents have done to it.
func (j *JVM) Bytecode(ctx context.Context, class ClassName) (*Listing, error) {
	if j.file != nil {
		return nil, j.lacks("bytecode")
	}
	listing := &Listing{}
	return whole(listing, j.examine(ctx, &listing.Partial, func(m *moment) error {
		k, err := m.findClassWithCode(class)
		if err != nil {
			return err
		}
		methods, err := bytecode.Methods(k)
		listing.Class = k.Name
		var lister bytecode.Lister
		for _, method := range methods {
			listed := Method{Name: method.Name, Descriptor: method.Descriptor, Access: uint16(method.Access)}
			lines, err := lister.List(method)
			for _, l := range lines {
				line, lineErr := method.Line(l.BCI)
				listed.Code = append(listed.Code, Instruction{l.BCI, line, l.Op, l.Operands, l.Constant})
				err = cmp.Or(err, lineErr)
			}
			if m.gap(method.String(), err); err != nil {
				listed.Gap = err.Error()
			}
			listing.Methods = append(listing.Methods, listed)
		}
		return err
	}))
}

// ClassFile writes a class file from the JVM's copy of a class.
func (j *JVM) ClassFile(ctx context.Context, w io.Writer, class ClassName) (*Written, error) {
	if j.file != nil {
		return nil, j.lacks("bytecode")
	}
	written := &Written{}
	var data []byte
	err := j.examine(ctx, &written.Partial, func(m *moment) error {
		k, err := m.findClassWithCode(class)
		var lacks []string
		if err == nil {
			data, lacks, err = bytecode.ClassFile(m.model.Universe, k)
		}
		for _, attribute := range lacks {
			m.gap("the attribute "+attribute, errors.New("the JVM does not export it"))
		}
		return err
	})
	if err == nil {
		written.Bytes = int64(len(data))
		_, err = w.Write(data)
	}
	return whole(written, err)
}

func (m *moment) findClassWithCode(class ClassName) (*oops.Klass, error) {
	k, err := m.findClass(class)
	if err == nil && k.IsArray() {
		return nil, debugger.Errorf(debugger.NotFound, "%s is an array type, which has no code", class.Name)
	}
	return k, err
}
