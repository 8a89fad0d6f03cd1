// Package obj is how Go code sees Java values: handles, primitives, array elements and strings. It allocates nothing.
package obj
