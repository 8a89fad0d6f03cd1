package shell

import (
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/internal/satest"
	"example.com/jvmsa/sa"
)

func TestCodeIsNotGivenTheCallsOfAnotherBranch(t *testing.T) {
	args := []string{"-Xbatch", "-XX:CompileCommand=dontinline,Branches::work", "Branches"}
	jdktest.Each(t, func(t *testing.T, jdk jdktest.JDK) { checkDivisions(t, jdk.Start(t, args...)) })
	t.Run("jvm", func(t *testing.T) { checkDivisions(t, jdktest.BuildOwnVM(t).Start(t, args...)) })
}

func checkDivisions(t *testing.T, p *jdktest.Process) {
	t.Helper()
	const divisions = 18
	whatis := []string{"whatis", p.Target()}
	for _, in := range satest.JSON[sa.Disassembly](t, "disasm", p.Target(), "Branches.work", "--whole").Instructions {
		if strings.Contains(in.Text, "div") {
			whatis = append(whatis, in.Address.String())
		}
	}
	places := satest.JSON[sa.PlaceList](t, whatis...).Places
	if len(places) != divisions {
		t.Errorf("the method has %d divisions", len(places))
	}
	for _, place := range places {
		if len(place.Frames) != 1 || place.Frames[0].Method != "work" {
			t.Errorf("the division at %v is in %+v", place.Address, place.Frames)
		}
	}
}
