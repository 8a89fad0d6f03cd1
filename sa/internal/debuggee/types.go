package debuggee

import (
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/jdwp"
	"example.com/jvmsa/sa/internal/oops"
)

// A javaType is a class, an interface, an array type or a primitive type. Its ID is its place in the table.
type javaType struct {
	// Klass is nil for a primitive type.
	*oops.Klass
	id        jdwp.ID
	tag       jdwp.TypeTag
	signature string
	status    jdwp.ClassStatus
	mirror    oops.Object
	loader    oops.Object
	// methods is nil until it is asked for.
	methods []*method
}

// hasMembers is false for arrays and primitive types.
func (t *javaType) hasMembers() bool { return t.Klass != nil && !t.IsArray() }

// hasClassFile reports whether more is known of it than its name and fields.
func (t *javaType) hasClassFile() bool { return t.hasMembers() && !t.IsStored() }

type typeTable struct {
	all []*javaType
	// listed are the arrays and the prepared classes, which is what a JVM's own agent lists.
	listed   []*javaType
	byKlass  map[*oops.Klass]*javaType
	byMirror map[oops.Address]*javaType
	// byName has the boot loader's class, or else the first.
	byName map[string]*javaType
}

var primitiveSignatures = map[string]string{
	"java.lang.Boolean": "Z", "java.lang.Byte": "B", "java.lang.Character": "C", "java.lang.Short": "S",
	"java.lang.Integer": "I", "java.lang.Long": "J", "java.lang.Float": "F", "java.lang.Double": "D", "java.lang.Void": "V",
}

func (d *Debuggee) listTypes() {
	table := &d.types
	table.byKlass = map[*oops.Klass]*javaType{}
	table.byMirror = map[oops.Address]*javaType{}
	table.byName = map[string]*javaType{}
	loaded, err := d.Model.Loaded()
	d.note("some classes", err)
	for _, k := range loaded {
		t := d.typeOf(k)
		if t.status&jdwp.Prepared != 0 || strings.HasPrefix(k.Name, "[") {
			table.listed = append(table.listed, t)
		}
		if table.byName[k.Name] == nil || t.loader.IsNull() {
			table.byName[k.Name] = t
		}
		if signature := primitiveSignatures[k.Name]; signature != "" {
			mirror, _ := k.Static("TYPE").Object() // a box that is not initialised has none
			table.add(&javaType{tag: jdwp.ClassTypeTag, signature: signature, mirror: mirror})
		}
	}
}

func (table *typeTable) add(t *javaType) {
	table.all = append(table.all, t)
	t.id, table.byMirror[t.mirror.Address] = jdwp.ID(len(table.all)), t
}

func (d *Debuggee) typeOf(k *oops.Klass) *javaType {
	if t := d.types.byKlass[k]; t != nil {
		return t
	}
	t := &javaType{Klass: k, tag: jdwp.ClassTypeTag, signature: signatureOf(k.Name, d.Version.Feature), status: statusOf(k)}
	// Without these a class still has its name and its members.
	t.mirror, _ = k.Mirror()
	t.loader, _ = k.Loader()
	if access, _ := k.Access(); access.Has(oops.AccInterface) {
		t.tag = jdwp.InterfaceTypeTag
	} else if k.IsArray() {
		t.tag = jdwp.ArrayTypeTag
	}
	d.types.add(t)
	d.types.byKlass[k] = t
	return t
}

// signatureOf takes a name as Class.getName gives it. JVMTI puts a dot before the suffix of a hidden class (JEP 371).
func signatureOf(name string, release int) string {
	const hiddenClassesSince = 15
	signature := strings.Map(func(c rune) rune {
		switch {
		case c == '.':
			return '/'
		case c == '/' && release >= hiddenClassesSince:
			return '.'
		}
		return c
	}, name)
	if strings.HasPrefix(name, "[") {
		return signature
	}
	return "L" + signature + ";"
}

func statusOf(k *oops.Klass) jdwp.ClassStatus {
	const linked = jdwp.Verified | jdwp.Prepared
	if k.IsArray() {
		return 0
	}
	// A heap dump does not say. A client would refuse to show the fields of a class that is not prepared.
	if k.IsStored() {
		return linked | jdwp.Initialized
	}
	isLinked, _ := k.IsLinked() // a class that cannot be read is not listed
	switch state, _, _ := k.InitState(); {
	case !isLinked:
		return 0
	case state == oops.Initialized:
		return linked | jdwp.Initialized
	case state == oops.InitFailed:
		return linked | jdwp.Failed
	}
	return linked
}

func (table *typeTable) withID(id jdwp.ID) *javaType {
	if id == 0 || id > jdwp.ID(len(table.all)) {
		return nil
	}
	return table.all[id-1]
}

func (r *request) readType() *javaType {
	t := r.types.withID(r.in.ID())
	if t == nil {
		r.fail(jdwp.InvalidClass)
	}
	return t
}

func (r *request) writeType(t *javaType) {
	r.out.Byte(byte(t.tag))
	r.out.ID(t.id)
}

func (r *request) listedWhere(keep func(*javaType) bool) []*javaType {
	return slices.DeleteFunc(slices.Clone(r.types.listed), func(t *javaType) bool { return !keep(t) })
}

func (r *request) allClasses(form replyForm) {
	jdwp.List(r.out, r.types.listed, func(t *javaType) {
		r.writeType(t)
		form.signature(r, t)
		r.status(t)
	})
}

func (r *request) classesBySignature() {
	signature := r.in.Text()
	jdwp.List(r.out, r.listedWhere(func(t *javaType) bool { return t.signature == signature }), func(t *javaType) {
		r.writeType(t)
		r.status(t)
	})
}

func (r *request) nestedTypes(outer *javaType) {
	prefix := strings.TrimSuffix(outer.signature, ";") + "$"
	jdwp.List(r.out, r.listedWhere(func(t *javaType) bool {
		name, nested := strings.CutPrefix(t.signature, prefix)
		return nested && t.loader == outer.loader && !strings.Contains(name, "$") && strings.Trim(name, "0123456789;") != ""
	}), r.writeType)
}

// visibleClasses takes a loader to see its own classes and its ancestors', the nearest first.
// The JVM does not export which of them it has really been asked for.
func (r *request) visibleClasses(loader object) {
	var visible []*javaType
	seen, visited := map[string]bool{}, map[oops.Object]bool{}
	// The boot loader is null, and so is its parent.
	for at := loader.Object; !visited[at]; at = r.objectIn(at.GetFrom("java.lang.ClassLoader", "parent")) {
		visited[at] = true
		for _, t := range r.types.listed {
			if t.loader == at && !seen[t.signature] && !t.IsHidden() {
				seen[t.signature], visible = true, append(visible, t)
			}
		}
	}
	jdwp.List(r.out, visible, r.writeType)
}

func (r *request) reflectedType(mirror object) {
	t := r.types.byMirror[mirror.Address]
	if t == nil {
		r.fail(jdwp.InvalidObject)
		return
	}
	r.writeType(t)
}
