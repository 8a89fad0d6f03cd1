package graph

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	"example.com/jvmsa/sa/internal/oops"
)

// A Place is all the objects of one class that are reached in one way, such as the values of Shop.orders.byId.
// Places form a tree, in which each live object is counted once. They are plain values, and outlast their heap.
type Place struct {
	Kind PlaceKind
	// Label depends on the kind.
	Label string
	Class string
	Traits
	Parent   *Place
	Children []*Place
	// Count and Bytes are of the place's own objects, and Example is the lowest address among them.
	Count, Bytes int64
	Example      Address
	// Referrers are the references to those objects that are not the tree's.
	Referrers []Referrer
	// Strength is that of the weakest reference on the way here.
	Strength oops.Strength
	// Stale marks class loaders that should have gone.
	Stale bool
	// Path is the same for this place at another moment. Edge is so for its last step alone.
	Path, Edge uint64

	id    uint32
	depth int
	// pending are the objects whose references are yet to be followed, in blocks.
	pending [][]Address
	queued  bool
}

// A PlaceKind is how a place is reached.
type PlaceKind uint8

// The kinds below the top of the tree.
const (
	// Field is reached by the field in its label.
	Field PlaceKind = iota
	// Element is what a collection holds. Its label is "key" for the keys of a map or set.
	Element
	// Inside is a collection's own arrays and nodes, or a string's characters. It has no children.
	Inside
)

// The kinds at which a name starts.
const (
	// Statics is the class in its label. Those of a loader that can be unloaded are below its place.
	Statics PlaceKind = iota + Inside + 1
	Loader
	// ThreadLocal is the values of the one in its label, in all threads.
	ThreadLocal
	// Thread is those whose names are like its label.
	Thread
	// Frame is what the method in its label holds.
	Frame
	// Other is what its label describes.
	Other
	// Top is above all others, and has no objects.
	Top
)

// StartsName reports whether a place is known by itself, and not by the way to it.
func (k PlaceKind) StartsName() bool { return k >= Statics }

// A Referrer is some references from one place to the objects of another.
type Referrer struct {
	From *Place
	// Field is empty if From is a collection that holds them.
	Field string
	Count int64
}

// ClassField is the Field of the reference from an object to its class.
const ClassField = "<class>"

// Traits are what is known of a class.
type Traits struct {
	// JDK is for the JDK's own classes and for arrays.
	JDK bool
	// Collection is for maps and arrays of references too.
	Collection bool
	// Wrapper is for one that says little of what it is for, such as a FutureTask or the entry of a cache.
	Wrapper bool
	// InStaleLoader means that the class is of a loader that should have gone.
	InStaleLoader bool
	// node is for the nested classes that collections are made of, and text for strings and their builders.
	node, text, leaf bool
}

var (
	jdkClass        = regexp.MustCompile(`^(java|javax|jdk|sun|com\.sun)\.|^\[`)
	jdkCollection   = regexp.MustCompile(`^java\.util\..*(Map|List|Set|Queue|Deque|Collection|ReferenceArray)$`)
	structuralClass = regexp.MustCompile(`\$\w*(Node|Entry|Segment|Reference|Bucket|Page|Leaf|Chunk)$`)
	nodeClass       = regexp.MustCompile(`\$\w*(Node|Entry|Segment|TreeBin|Index|ValueReference|Bucket)$`)
)

func traitsOf(k *oops.Klass) Traits {
	t := Traits{JDK: jdkClass.MatchString(k.Name), Collection: k.Element == oops.Reference, node: nodeClass.MatchString(k.Name)}
	for super := k; super != nil; super = super.Super {
		t.Collection = t.Collection || jdkCollection.MatchString(super.Name) || super.Name == "java.util.Dictionary"
	}
	has := func(field string) bool {
		_, _, err := k.Field(field)
		return err == nil
	}
	t.text = k.Name == "java.lang.String" || k.Extends("java.lang.AbstractStringBuilder")
	t.Wrapper = t.JDK || t.Collection || structuralClass.MatchString(k.Name) || has("key") && has("value") ||
		strings.Contains(k.Name, "$$Lambda")
	return t
}

// payloads are the fields in which collections keep what they were given.
var payloads = map[string]string{
	"key": "key", "k": "key", "k0": "key", "value": "", "val": "", "v": "", "v0": "", "item": "", "element": "",
	"e0": "", "e1": "", "referent": "",
}

// A step leads from a place to one of its children.
type step struct {
	parent *Place
	kind   PlaceKind
	label  string
}

// collection is the place itself, or for an inside what it is the inside of.
func (p *Place) collection() *Place {
	if p.Kind == Inside {
		return p.Parent
	}
	return p
}

// stepTo says what a reference means. Its field is empty for an array's element,
// and declarer is nil unless it is an instance's.
func (p *Place) stepTo(target *oops.Klass, traits Traits, field string, declarer *oops.Klass) step {
	owner := p.collection()
	if p.text && target.IsArray() {
		return step{p, Inside, ""}
	}
	if !owner.Collection {
		return step{p, Field, field}
	}
	label, isPayload := payloads[field]
	switch {
	case traits.node && !isPayload &&
		(target.Name[:strings.LastIndexByte(target.Name, '$')] == owner.Class || isPartOfCollection(target)):
		return step{owner, Inside, ""}
	case field == "" || isPayload && (p.Kind == Inside || owner.JDK):
		return step{owner, Element, label}
	case traits.Collection && (p.Kind == Inside || target.IsArray() || declarer != nil && jdkClass.MatchString(declarer.Name)):
		return step{owner, Inside, ""}
	}
	return step{owner, Field, field}
}

var collectionPart = regexp.MustCompile(`(Map|List|Set|Queue|Deque|Cache|table|Table)\$\w+$`)

func isPartOfCollection(node *oops.Klass) bool { return collectionPart.MatchString(node.Name) }

// edge stands for a step with the class that it leads to. An element's includes the way to its collection.
func (s step) edge(class string) uint64 {
	from := ""
	switch {
	case s.kind.StartsName():
	case s.kind != Field && s.parent.Kind != Element:
		from = fmt.Sprint(s.parent.Edge)
	case s.parent.Kind == Statics:
		from = s.parent.Label
	default:
		from = s.parent.Class
	}
	label := s.label
	// HotSpot's dumps call the VM's own references JNI handles.
	if s.kind == Other {
		label = ""
	}
	return hashOf(withoutSerial(from), s.kind, withoutSerial(label), withoutSerial(class))
}

func hashOf(parts ...any) uint64 {
	hash := fnv.New64a()
	fmt.Fprintln(hash, parts...)
	return hash.Sum64()
}

// withoutSerial drops what tells one hidden class from another, which an old heap dump does not have.
func withoutSerial(class string) string {
	name, _, _ := strings.Cut(class, "/")
	return name
}

// foldsInto returns the place above that a step only repeats, as it does along a list or down a tree, or nil.
func (s step) foldsInto(class string, edge uint64) *Place {
	if s.kind == Field && s.parent.Class == class && s.parent.Kind != Thread && s.parent.Kind != Loader {
		return s.parent
	}
	for above := s.parent; !above.Kind.StartsName(); above = above.Parent {
		if above.Edge == edge {
			return above
		}
	}
	return nil
}

// Each visits a place and all below it, parents first.
func (p *Place) Each(visit func(*Place)) {
	visit(p)
	for _, child := range p.Children {
		child.Each(visit)
	}
}

// IsWithin reports whether a place is another, or is below it.
func (p *Place) IsWithin(other *Place) bool {
	for ; p != nil; p = p.Parent {
		if p == other {
			return true
		}
	}
	return false
}

// Chain lists the places from where a name starts down to this one.
func (p *Place) Chain() (chain []*Place) {
	for ; !p.Kind.StartsName(); p = p.Parent {
		chain = append(chain, p)
	}
	chain = append(chain, p)
	slices.Reverse(chain)
	return chain
}
