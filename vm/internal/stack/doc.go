// Package stack walks the frames of a Java stack, interpreted and compiled.
package stack
