package config

// A JDK is an installation of the class library.
type JDK struct {
	Home        string // absolute, with no symbolic links
	Version     string // such as 25.0.2
	FullVersion string // such as 25.0.2+10-LTS
}

// VMName is the property java.vm.name.
const VMName = "jvmsa 64-Bit VM"
