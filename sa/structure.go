package sa

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

// maxNesting ends a type that claims to contain itself.
const maxNesting = 8

// A Member is a field of a C++ structure of the VM, with its value.
type Member struct {
	// Name has dots for the fields of an embedded structure, and Owner is the class that declares the first.
	Name    string  `json:"name"`
	Owner   string  `json:"owner"`
	Type    string  `json:"type"`
	Address Address `json:"address"`
	// Value is empty where the VM does not say how to read it.
	Value string `json:"value"`
	// Text is what a C string or a Symbol spells.
	Text   string `json:"text,omitempty"`
	Points *Place `json:"points,omitempty"`
}

// A Structure is the result of Structure.
type Structure struct {
	Type    string   `json:"type"`
	Address Address  `json:"address"`
	Members []Member `json:"members"`
	Partial
}

// Structure reads the C++ object of a type at an address. For address 0 it reads the type's static fields.
func (j *JVM) Structure(ctx context.Context, typeName string, addr Address) (*Structure, error) {
	if j.file != nil {
		return nil, j.lacks("the VM's types")
	}
	vmType, found := j.tables.Type(typeName)
	if !found {
		return nil, unknownType(typeName, j.tables.Types())
	}
	s := &Structure{Type: vmType.Name, Address: addr}
	return whole(s, j.withLocator(ctx, &s.Partial, func(l *locator) error {
		if addr != 0 {
			if err := checkType(l.db, vmType.Name, addr); err != nil {
				return err
			}
		}
		s.Members = membersOf(l.db, vmType.Name, addr, 0)
		pointers := make([]Address, len(s.Members))
		for i := range s.Members {
			var err error
			pointers[i], err = l.readMember(&s.Members[i])
			l.gap(s.Members[i].Name, err)
		}
		for i, place := range l.locateAll(pointers) {
			s.Members[i].Points = known(place)
		}
		return nil
	}))
}

// checkType refuses what is not there, and what its vtable shows to be of an unrelated type.
func checkType(db *types.Database, name string, addr Address) error {
	actual, err := db.DynamicType(addr)
	if err != nil {
		return fmt.Errorf("cannot read %v: %w", addr, err)
	}
	embeds := func(field types.Field) bool { return !field.Static && field.Offset == 0 }
	if vmType, _ := db.Type(name); db.Has(actual) && !slices.Contains(db.Lineage(actual), name) &&
		!slices.ContainsFunc(vmType.Fields, embeds) {
		return debugger.Errorf(debugger.Usage, "%v is a %s, and not a %s", addr, actual, name)
	}
	return nil
}

// membersOf lists instance fields in the order of memory, or for address 0 the static ones.
func membersOf(db *types.Database, name string, addr Address, depth int) []Member {
	var members []Member
	for _, owner := range db.Lineage(name) {
		vmType, _ := db.Type(owner)
		for _, field := range vmType.Fields {
			if field.Static != (addr == 0) {
				continue
			}
			member := Member{
				Name: field.Name, Owner: owner, Type: field.Type, Address: cmp.Or(field.Address, addr.Plus(field.Offset)),
			}
			var inner []Member
			if embedded, found := db.Type(field.Type); found && depth < maxNesting && !isPointer(db, field.Type) {
				inner = membersOf(db, embedded.Name, member.Address, depth+1)
			}
			for _, m := range inner {
				m.Name, m.Owner = field.Name+"."+m.Name, owner
				members = append(members, m)
			}
			if len(inner) == 0 {
				members = append(members, member)
			}
		}
	}
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(a.Address, b.Address) })
	return members
}

func isPointer(db *types.Database, name string) bool {
	vmType, _ := db.Type(name)
	return strings.Contains(name, "*") || vmType.Name == "address" ||
		strings.HasSuffix(strings.ToLower(vmType.Name), "oop") && vmType.Size == debugger.WordSize
}

// readMember fills in the value, and returns it if it is a pointer.
func (m *moment) readMember(member *Member) (Address, error) {
	field := types.Field{Type: member.Type}
	width := m.db.Width(field)
	if !slices.Contains([]int{1, 2, 4, 8}, width) {
		return 0, nil
	}
	bits, err := m.db.Memory().Uint(member.Address, width)
	if err != nil {
		member.Value = "<unreadable>"
		return 0, err
	}
	switch vmType, _ := m.db.Type(member.Type); {
	case isPointer(m.db, member.Type):
		member.Value = Address(bits).String()
		// A field that is not in use may point anywhere, and then spells nothing.
		if strings.HasSuffix(member.Type, "char*") && !strings.Contains(member.Type, "u_char") {
			member.Text, _ = m.db.Memory().CString(Address(bits))
		} else if strings.HasSuffix(member.Type, "Symbol*") {
			member.Text, _ = m.model.Symbol(Address(bits))
		}
		return Address(bits), nil
	case vmType.Name == "bool":
		member.Value = strconv.FormatBool(bits != 0)
	case vmType.Name == "float" || vmType.Name == "jfloat":
		member.Value = strconv.FormatFloat(float64(math.Float32frombits(uint32(bits))), 'g', -1, 32)
	case vmType.Name == "double" || vmType.Name == "jdouble":
		member.Value = strconv.FormatFloat(math.Float64frombits(bits), 'g', -1, 64)
	case m.db.Signed(field):
		unused := 64 - 8*width
		member.Value = strconv.FormatInt(int64(bits)<<unused>>unused, 10)
	default:
		member.Value = strconv.FormatUint(bits, 10)
	}
	return 0, nil
}
