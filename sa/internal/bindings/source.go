package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

// An effect is what happens when a name is missing. All but the first are silent.
type effect string

const (
	fails       effect = "an error"
	zero        effect = "taken as zero"
	off         effect = "flag taken as off"
	otherLayout effect = "another layout"
)

// A binding is one use of the type database. It holds if any of its names does.
type binding struct {
	names    []string
	effect   effect
	position token.Position
}

func (b binding) String() string { return b.names[0] }

// probes are the functions that take a name, by what happens without it.
var probes = map[string]effect{
	"Has": otherLayout, "Field": otherLayout, "Type": otherLayout, "Constant": zero, "Require": fails,
	"Enabled": off, "IntFlag": off, "SizeFlag": off, "sizeFlag": off,
}

// findBindings finds the names that are written out. The few that are put together at run time fail with an error.
func findBindings(root string) (found []binding, err error) {
	files := token.NewFileSet()
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.StructType:
				found = append(found, inStruct(files, node)...)
			case *ast.CallExpr:
				found = append(found, inCall(files, node)...)
			}
		}
		return nil
	})
	return found, err
}

func literal(expr ast.Expr) (string, bool) {
	basic, ok := expr.(*ast.BasicLit)
	if !ok || basic == nil || basic.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(basic.Value)
	return text, err == nil
}

// inStruct reads tags as types.Struct describes them.
func inStruct(files *token.FileSet, node *ast.StructType) (found []binding) {
	var owners []string
	for _, field := range node.Fields.List {
		text, _ := literal(field.Tag)
		tag, tagged := reflect.StructTag(text).Lookup("vm")
		if !tagged {
			continue
		}
		if len(field.Names) == 1 && field.Names[0].Name == "_" {
			owners = strings.Split(tag, "|")
			continue
		}
		b := binding{effect: fails, position: files.Position(field.Pos())}
		if names, optional := strings.CutSuffix(tag, ",optional"); optional {
			tag, b.effect = names, zero
		}
		for name := range strings.SplitSeq(tag, "|") {
			name = strings.TrimPrefix(strings.TrimPrefix(name, "sizeof "), "offsetof ")
			for _, owner := range owners {
				if !strings.Contains(name, "::") {
					b.names = append(b.names, owner+"::"+name)
				}
			}
			b.names = append(b.names, name)
		}
		found = append(found, b)
	}
	return found
}

func inCall(files *token.FileSet, call *ast.CallExpr) []binding {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || probes[method.Sel.Name] == "" {
		return nil
	}
	b := binding{effect: probes[method.Sel.Name], position: files.Position(call.Pos())}
	for _, arg := range call.Args {
		if name, ok := literal(arg); ok {
			b.names = append(b.names, name)
		}
	}
	if b.names == nil {
		return nil
	}
	return []binding{b}
}
