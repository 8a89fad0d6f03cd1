// Package config holds the settings of a VM, as plain values. The launcher fills them in.
package config
