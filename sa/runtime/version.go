package runtime

import (
	"strings"

	"example.com/jvmsa/sa/types"
)

// A Version identifies a build of the VM.
type Version struct {
	// Feature is the JDK's release, such as 8 or 25.
	Feature int
	// Name is as in "OpenJDK 64-Bit Server VM", and Release as in "25.0.2+10".
	Name, Release string
	// Build is the line that says who built it, and when.
	Build string
}

// ReadVersion needs no stopped target.
func ReadVersion(db *types.Database) (Version, error) {
	raw, err := types.Globals[struct {
		_       types.Struct `vm:"Abstract_VM_Version"`
		Release string       `vm:"_s_vm_release"`
		Build   string       `vm:"_s_internal_vm_info_string"`
		// The VM's own number was not the JDK's until 9.
		Feature int `vm:"JDK_Version::_current._major|_vm_major_version"`
	}](db)
	name, _, _ := strings.Cut(raw.Build, " (")
	return Version{Feature: raw.Feature, Name: name, Release: raw.Release, Build: raw.Build}, err
}

// Arguments returns the VM's options, and the main class or jar with its arguments. It needs no stopped target.
func Arguments(db *types.Database) (options []string, command string, err error) {
	raw, err := types.Globals[struct {
		_       types.Struct `vm:"Arguments"`
		Options Address      `vm:"_jvm_args_array"`
		Count   int          `vm:"_num_jvm_args"`
		Command string       `vm:"_java_command"`
	}](db)
	if err != nil {
		return nil, "", err
	}
	pointers, err := db.Memory().Pointers(raw.Options, raw.Count)
	for i := 0; i < len(pointers) && err == nil; i++ {
		var option string
		if option, err = db.Memory().CString(pointers[i]); err == nil {
			options = append(options, option)
		}
	}
	return options, raw.Command, err
}
