package dump

import (
	"fmt"
	"slices"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestDroppedVariablesAreNotZeros(t *testing.T) {
	truth := map[string]map[string]string{
		"trapped": {"request": `"GET /pay"`, "count": "7", "id": "1099511627776", "share": "0.5", "zero": "0", "none": "null"},
		"looping": {"request": `"GET /pay"`, "count": "7"},
		"cold":    {"request": `"GET /pay"`, "zero": "0", "none": "null"},
	}
	jdktest.WithNewest(t, func(t *testing.T, jdk jdktest.JDK) {
		p := jdk.Start(t, "-Xbatch", "-XX:-TieredCompilation", "Dropped")
		for _, thread := range satest.JSON[sa.ThreadDump](t, "stack", "--locals", p.Target()).Threads {
			want := truth[thread.Name]
			if want == nil {
				continue
			}
			variables := thread.Frames[slices.IndexFunc(thread.Frames, func(f sa.Frame) bool { return f.Method == thread.Name })].Locals
			var unknown []string
			for _, v := range variables {
				switch {
				case v.Unknown && v.Value == "<optimised out>":
					unknown = append(unknown, v.Name)
				case v.Name == "this" && v.Object == nil, v.Name != "this" && v.Value != want[v.Name]:
					t.Errorf("in %s, %s = %s", thread.Name, v.Name, v.Value)
				}
			}
			// A zero that is still to be read is real, and so is any in a frame that was never compiled.
			wantUnknown := map[string]string{"trapped": "[this request count id share]", "looping": "[request count]", "cold": "[]"}
			if got := fmt.Sprint(unknown); got != wantUnknown[thread.Name] || len(variables) < len(want) {
				t.Errorf("in %s, %s of %d variables are unknown", thread.Name, got, len(variables))
			}
		}
		satest.Contains(t, satest.Text(t, "stack", "--locals", "--thread", "trapped", p.Target()), "request = <optimised out>")
	})
}
