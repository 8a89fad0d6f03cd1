// Package flame draws stacks as a flame graph, in a page of its own or as part of another.
package flame

import (
	"cmp"
	_ "embed" // for the graph's parts
	"encoding/json"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"example.com/jvmsa/internal/report"
	"example.com/jvmsa/sa"
)

// A page that has a graph must include both. The script draws each element of the class "flame".
var (
	//go:embed flame.css
	Style string
	//go:embed flame.js
	Script string
)

// A box is the samples of one method under one chain of callers.
type box struct {
	name    string
	kind    string
	count   int
	callees map[string]*box
}

// graph is what the script is given. Boxes are in preorder, as four numbers each: depth, name, count and kind.
type graph struct {
	Names []string `json:"names"`
	Kinds []string `json:"kinds"`
	Boxes []int    `json:"boxes"`
	Unit  string   `json:"unit"`
}

var element = template.Must(template.New("flame").Parse(`<div class="flame" data-graph="{{.}}">
<noscript>The flame graph needs scripts.</noscript></div>`))

// Graph returns the element for some stacks. The unit is what they count, as in "sample".
func Graph(stacks []sa.ProfileStack, unit string) (template.HTML, error) {
	data, err := json.Marshal(flatten(merge(stacks), unit))
	if err != nil {
		return "", err
	}
	var html strings.Builder
	err = element.Execute(&html, string(data))
	return template.HTML(html.String()), err
}

func merge(stacks []sa.ProfileStack) *box {
	root := &box{name: "all", kind: "label"}
	for _, stack := range stacks {
		at := root
		at.count += stack.Count
		for _, frame := range slices.Backward(stack.Frames) {
			if at.callees == nil {
				at.callees = map[string]*box{}
			}
			if at.callees[frame.Name] == nil {
				at.callees[frame.Name] = &box{name: frame.Name, kind: kindOf(frame)}
			}
			at = at.callees[frame.Name]
			at.count += stack.Count
		}
	}
	return root
}

var inJDK = regexp.MustCompile(`^(javax?|jdk|sun|com\.sun)\.`)

// kindOf chooses the colour.
func kindOf(frame sa.ProfileFrame) string {
	if frame.Kind == sa.JavaFrame && inJDK.MatchString(frame.Name) {
		return "jdk"
	}
	return string(frame.Kind)
}

func flatten(root *box, unit string) graph {
	type placed struct {
		*box
		depth int
	}
	g, names, kinds := graph{Unit: unit}, map[string]int{}, map[string]int{}
	intern := func(list *[]string, index map[string]int, text string) int {
		if _, known := index[text]; !known {
			index[text], *list = len(*list), append(*list, report.Safe(text))
		}
		return index[text]
	}
	// A stack may be too deep for recursion to be cheap.
	for pending := []placed{{root, 0}}; len(pending) > 0; {
		last := len(pending) - 1
		b := pending[last]
		pending = pending[:last]
		g.Boxes = append(g.Boxes, b.depth, intern(&g.Names, names, b.name), b.count, intern(&g.Kinds, kinds, b.kind))
		for _, callee := range b.callees {
			pending = append(pending, placed{callee, b.depth + 1})
		}
		// The widest comes out first, and so is drawn on the left.
		slices.SortFunc(pending[last:], func(a, b placed) int {
			return cmp.Or(a.count-b.count, strings.Compare(b.name, a.name))
		})
	}
	return g
}
