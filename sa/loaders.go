package sa

import (
	"cmp"
	"context"
	"slices"

	"example.com/jvmsa/sa/internal/oops"
)

// A LoaderUse is what a class loader costs.
type LoaderUse struct {
	Classes int `json:"classes"`
	// Metaspace counts its classes, constant pools and methods, but no profiles. A heap dump does not have it.
	Metaspace int64 `json:"metaspace,omitempty"`
	// Retained counts the bytes of heap that would be freed without it. It is 0 for the boot loader, which is no object.
	Retained int64 `json:"retained"`
	// Alive is false for one that a full collection would unload.
	Alive bool `json:"alive"`
}

// Loaders is Classes with the Use of each loader, and with the one that costs most first.
func (j *JVM) Loaders(ctx context.Context, pattern string) (*ClassList, error) {
	if j.file != nil {
		return fromObjects(j, func(j *JVM) (*ClassList, error) { return j.Loaders(ctx, pattern) })
	}
	list := &ClassList{}
	return whole(list, j.examineGraph(ctx, &list.Partial, graphing, func(m *moment) error {
		if err := m.listClasses(pattern, list); err != nil {
			return err
		}
		tree, err := j.dominators(m)
		if err != nil {
			return err
		}
		uses := m.loaderUses()
		for i := range list.Loaders {
			loader := &list.Loaders[i]
			use := uses[loader.Address]
			use.Retained = tree.Retained(loader.Address)
			use.Alive = use.Retained > 0 || loader.Address == 0
			loader.Use = &use
		}
		slices.SortStableFunc(list.Loaders, func(a, b Loader) int {
			return cmp.Compare(b.Use.Retained+b.Use.Metaspace, a.Use.Retained+a.Use.Metaspace)
		})
		return nil
	}))
}

func (m *moment) loaderUses() map[Address]LoaderUse {
	uses := map[Address]LoaderUse{}
	classes, _ := m.model.Loaded() // the list has the gap
	var problem error
	for _, k := range slices.DeleteFunc(slices.Clone(classes), (*oops.Klass).IsArray) {
		loader, _ := k.LoaderAddress()
		use := uses[loader]
		if use.Classes++; m.dump == nil && !m.model.IsOwnVM() {
			size, err := k.MetadataSize()
			use.Metaspace, problem = use.Metaspace+int64(size), cmp.Or(problem, err)
		}
		uses[loader] = use
	}
	m.gap("the metaspace of some classes", problem)
	return uses
}
