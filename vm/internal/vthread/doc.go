// Package vthread has continuations, and what lets a virtual thread leave its carrier at a monitor.
package vthread
