package heap

import (
	"slices"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestWhatWaitsForAFinalizerIsRetained(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) {
		file := satest.Snapshot(t, jdk.Start(t, "-Xint", "Unfinalized"))
		list, live := satest.JSON[sa.RetainerList](t, "retained", file), satest.JSON[sa.Histogram](t, "histo", "--live", file)
		if list.Live != live.Bytes {
			t.Errorf("retained has %d bytes live, and the histogram %d", list.Live, live.Bytes)
		}
		if top := list.Objects[0]; top.Text != "java.lang.ref.Finalizer" || top.Retained < 4<<20 {
			t.Errorf("the finalizers should retain 4 MiB; the largest is %+v", top)
		}
		// Having a finalizer takes nothing from the object that holds it.
		open := satest.JSON[sa.Inspection](t, "inspect", file, "Unfinalized.open").Value.Address
		if !slices.ContainsFunc(list.Objects, func(r sa.Retainer) bool { return r.Address == open && r.Retained>>20 == 2 }) {
			t.Errorf("the list should retain 2 MiB: %+v", list.Objects)
		}
		abandoned := satest.JSON[sa.ObjectList](t, "objects", file, "Unfinalized.Abandoned").Objects[0].Address.String()
		if path := satest.JSON[sa.Path](t, "path", file, abandoned+".buffer"); !path.Finalizing || path.Steps[len(path.Steps)-2].Field != "referent" {
			t.Errorf("want a path through a finalizer; got %+v", path)
		}
		if path := satest.JSON[sa.Path](t, "path", file, "Unfinalized.open[3]"); path.Finalizing || path.Steps[1].Field != "open" {
			t.Errorf("want the strong path; got %+v", path)
		}
	})
}
