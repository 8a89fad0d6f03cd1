package config

// A JDK is an installation of the class library.
type JDK struct {
	Home    string // absolute, with no symbolic links
	Version string // such as 25.0.2
}
