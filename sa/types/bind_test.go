//go:build linux

package types_test

import (
	"strings"
	"testing"

	"example.com/jvmsa/internal/jdktest"
	"example.com/jvmsa/sa/debugger"
	"example.com/jvmsa/sa/types"
)

func load(t *testing.T, core string) *types.Database {
	t.Helper()
	target := jdktest.Must(debugger.OpenCore(t.Context(), "../../testdata/cores/"+core, debugger.Options{}))(t)
	t.Cleanup(func() { target.Close() })
	return jdktest.Must(types.Load(t.Context(), target))(t)
}

func TestOneStructBindsToEveryLayout(t *testing.T) {
	type class struct {
		_      types.Struct  `vm:"NoSuchType|InstanceKlass"`
		Helper int           `vm:"_layout_helper"`
		Super  types.Address `vm:"_no_such_field|_super"`
		Absent int           `vm:"_no_such_field,optional"`
		State  types.Place   `vm:"_init_state"`
		Offset int           `vm:"offsetof _init_state"`
		Array  int           `vm:"Klass::_lh_array_tag_obj_value"`
		Word   int           `vm:"sizeof intptr_t"`
		VM     string        `vm:"Abstract_VM_Version::_s_vm_release"`
	}
	type wellKnown struct {
		Object types.Address `vm:"vmClasses::_klasses[static_cast<int>(vmClassID::Object_klass_knum)]|SystemDictionary::_well_known_klasses[SystemDictionary::Object_klass_knum]"`
	}
	for _, core := range []string{"deadlock-jdk8.core.zst", "deadlock-jdk25.core.zst"} {
		db := load(t, core)
		object := jdktest.Must(types.Globals[wellKnown](db))(t).Object
		got := jdktest.Must(types.Read[class](db, object))(t)
		if want := (class{Helper: 16, State: types.Place(object.Plus(got.Offset)), Offset: got.Offset, Array: -2, Word: 8, VM: got.VM}); got != want || !strings.HasPrefix(got.VM, "25.") {
			t.Errorf("in %s, java.lang.Object is %+v", core, got)
		}
	}
}

func TestFailuresAreNamed(t *testing.T) {
	db := load(t, "deadlock-jdk17.core.zst")
	_, missing := types.Globals[struct {
		Count int `vm:"Threads::_count|Threads::_total"`
	}](db)
	_, notNumber := types.Read[struct {
		Anchor int `vm:"JavaThread::_anchor"`
	}](db, 0)
	_, unreadable := types.Read[struct {
		SP types.Address `vm:"JavaThread::_anchor._last_Java_sp"`
	}](db, 0)
	for phrase, err := range map[string]error{"Threads::_count or Threads::_total": missing, "is a JavaFrameAnchor": notNumber, "is not in the core": unreadable} {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("want %q; got %v", phrase, err)
		}
	}
}
