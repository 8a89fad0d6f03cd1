// Package query evaluates expressions over Java objects. The language is that of expr-lang/expr. Each name and
// step in an expression is rewritten to a call of this package, so an expression can reach nothing but the heap.
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/internal/inspect"
	"example.com/jvmsa/sa/internal/oops"
)

// A Scope says what the names in an expression may mean.
type Scope struct {
	// Classes are those of the objects, with the one that was asked for first.
	Classes []*oops.Klass
	// Find is for a path that starts at a class.
	Find inspect.Finder
}

// CheckSyntax needs no heap, so that a slip is told before any is read.
func CheckSyntax(source string) error {
	_, err := parser.Parse(source)
	return usage(source, err)
}

// usage leaves out the library's drawing of the place, since an error is one line.
func usage(source string, err error) error {
	if located := (*file.Error)(nil); errors.As(err, &located) {
		err = fmt.Errorf("%s, at column %d", located.Message, located.Column+1)
	}
	if err == nil {
		return nil
	}
	return debugger.Errorf(debugger.Usage, "in `%s`: %w", source, err)
}

// Compile returns an expression for one goroutine.
func Compile(source string, scope Scope) (*Expression, error) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, usage(source, err)
	}
	e := &Expression{source: source}
	r := &rewriter{Scope: scope, expression: e, unknown: map[ast.Node]string{}}
	ast.Walk(&tree.Node, &r.declared)
	e.program, err = expr.Compile(source,
		expr.Patch(chains{}), expr.Patch(r),
		expr.Function(thisCall, e.this), expr.Function(stepCall, e.step),
		expr.Function(itemsCall, e.items), expr.Function(sizeCall, e.size),
		// These two read the files of time zones.
		expr.DisableBuiltin("date"), expr.DisableBuiltin("timezone"),
	)
	if problem := r.problem(); problem != nil {
		err = problem
	}
	return e, usage(source, err)
}

// The names of the calls that are put in cannot be typed.
const (
	thisCall  = "java this"
	stepCall  = "java step"
	itemsCall = "java items"
	sizeCall  = "java size"
)

func call(name string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: arguments}
}

// variables gathers the names that let declares.
type variables []string

func (v *variables) Visit(node *ast.Node) {
	if let, ok := (*node).(*ast.VariableDeclaratorNode); ok {
		*v = append(*v, let.Name)
	}
}

// chains lets a null pass through all the steps that follow ?. since the calls that replace them do not jump.
type chains struct{}

func (chains) Visit(node *ast.Node) {
	if member, ok := (*node).(*ast.MemberNode); ok {
		if before, ok := member.Node.(*ast.MemberNode); ok && before.Optional {
			member.Optional = true
		}
	}
}

// A rewriter is shown each node after its children.
type rewriter struct {
	Scope
	expression *Expression
	declared   variables
	// unknown has the names that are no field, and may yet prove to be the start of a class's.
	unknown map[ast.Node]string
	refused error
}

func (r *rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		r.name(node, n.Value)
	case *ast.MemberNode:
		property, isName := n.Property.(*ast.StringNode)
		if start, pending := r.unknown[n.Node]; pending && isName {
			delete(r.unknown, n.Node)
			r.class(node, start+"."+property.Value)
		} else {
			ast.Patch(node, r.step(n.Node, n.Property, &site{optional: n.Optional, indexes: !r.isBare(n.Property)}))
		}
	case *ast.ChainNode:
		ast.Patch(node, n.Node)
	case *ast.CallNode:
		r.refused = errors.New(`no method can be called; name a field, or write as in len(items) or name startsWith "a"`)
	case *ast.BuiltinNode:
		if n.Name == "len" {
			ast.Patch(node, call(sizeCall, n.Arguments...))
		} else if len(n.Arguments) > 0 {
			n.Arguments[0] = call(itemsCall, n.Arguments[0])
		}
	case *ast.BinaryNode:
		if n.Operator == "in" {
			n.Right = call(itemsCall, n.Right)
		}
	}
}

func (r *rewriter) name(node *ast.Node, name string) {
	isField := func(k *oops.Klass) bool {
		_, _, err := k.Field(name)
		return err == nil || k.IsArray() && name == "length"
	}
	switch {
	case slices.Contains(r.declared, name):
	case name == "null":
		ast.Patch(node, &ast.NilNode{})
	case name == "this":
		ast.Patch(node, call(thisCall, &ast.BoolNode{Value: true}))
	case slices.ContainsFunc(r.Classes, isField):
		ast.Patch(node, r.step(call(thisCall, &ast.BoolNode{}), &ast.StringNode{Value: name}, &site{}))
	default:
		r.class(node, name)
	}
}

func (r *rewriter) class(node *ast.Node, name string) {
	k, err := r.Find(name)
	if debugger.KindOf(err) == debugger.NotFound {
		r.unknown[*node] = name
		return
	}
	var mirror oops.Object
	if err == nil {
		mirror, err = k.Mirror()
	}
	if err != nil {
		r.refused = err
	}
	ast.Patch(node, &ast.ConstantNode{Value: Object(mirror)})
}

// isBare tells a.size from a["size"], which the library parses alike.
func (r *rewriter) isBare(key ast.Node) bool {
	_, isString := key.(*ast.StringNode)
	return isString && !strings.ContainsRune("\"'`", []rune(r.expression.source)[key.Location().From])
}

func (r *rewriter) step(from, key ast.Node, s *site) ast.Node {
	r.expression.sites = append(r.expression.sites, s)
	return call(stepCall, &ast.ConstantNode{Value: s}, from, key)
}

func (r *rewriter) problem() error {
	if r.refused != nil || len(r.unknown) == 0 {
		return r.refused
	}
	var first string
	for _, path := range r.unknown {
		if name, _, _ := strings.Cut(path, "."); first == "" || name < first {
			first = name
		}
	}
	return noField(r.Classes[0], first)
}

func noField(k *oops.Klass, name string) error {
	var names []string
	for holder := k; holder != nil; holder = holder.Super {
		fields, _ := holder.Fields() // the list is only a help
		for _, field := range fields {
			if !field.Injected && !field.Static() {
				names = append(names, field.Name)
			}
		}
	}
	if k.IsArray() {
		names = append(names, "length")
	}
	if len(names) == 0 {
		return fmt.Errorf("%s has no field %s, nor any other", k.Name, name)
	}
	return fmt.Errorf("%s has no field %s; its fields are %s", k.Name, name, strings.Join(names, ", "))
}
