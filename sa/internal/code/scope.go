package code

import (
	"example.com/jvmsa/sa/internal/stream"
)

// maxInlineDepth is far more than any compiler inlines.
const maxInlineDepth = 1024

// A Scope is the Java frame of one method, inlined or not, at a Point.
type Scope struct {
	Method Address
	BCI    int

	point            Point
	locals, monitors int
}

func (p Point) reader(offset int) *stream.Reader {
	t, _ := p.compiled.tables() // read without error when the point was found
	return p.compiled.blob.cache.encoding.NewReader(t.scopes, offset)
}

// Scopes returns the frames, innermost first. The caller must not change them.
func (p Point) Scopes() ([]Scope, error) {
	// Threads by the thousand wait at a few points.
	if known, ok := p.compiled.scopes.Load(p); ok {
		return known.([]Scope), nil
	}
	scopes, err := p.readScopes()
	if err == nil {
		p.compiled.scopes.Store(p, scopes)
	}
	return scopes, err
}

func (p Point) readScopes() ([]Scope, error) {
	t, err := p.compiled.tables()
	var scopes []Scope
	for offset := p.scope; offset != 0 && err == nil; {
		r := p.reader(offset)
		offset = r.Uint()
		index := r.Uint()
		// A synchronized method's entry is at -1, so the index is stored plus one.
		s := Scope{point: p, BCI: max(r.Uint()-1, 0), locals: r.Uint()}
		r.Uint() // the expression stack
		s.monitors = r.Uint()
		if len(scopes) == maxInlineDepth {
			r.Fail("has scopes that loop")
		}
		if err = r.Err(); err == nil {
			s.Method, err = p.compiled.blob.cache.db.Memory().Pointer(t.metadata.Word(index - 1))
		}
		scopes = append(scopes, s)
	}
	return scopes, err
}

// Locals returns a value for each of the method's local slots, or none where they are not recorded.
func (s Scope) Locals() ([]Value, error) {
	if s.locals == 0 {
		return nil, nil
	}
	d := s.point.decoder(s.locals)
	values := make([]Value, d.Count())
	for i := range values {
		values[i] = d.value()
	}
	return values, d.Err()
}

// A Monitor is a lock that a scope holds or is taking.
type Monitor struct {
	Owner Value
	// Eliminated means that the compiler proved the lock needless.
	Eliminated bool
}

// Monitors returns the scope's locks, outermost first.
func (s Scope) Monitors() ([]Monitor, error) {
	if s.monitors == 0 {
		return nil, nil
	}
	d := s.point.decoder(s.monitors)
	monitors := make([]Monitor, d.Count())
	for i := range monitors {
		d.Uint() // where the lock record is
		monitors[i] = Monitor{Owner: d.value(), Eliminated: d.Byte() != 0}
	}
	return monitors, d.Err()
}
