// Package meta describes classes: their members, layouts, dispatch tables, loaders and modules.
//
// Nothing here runs Java code, allocates in the heap or throws, so nothing here needs a thread.
package meta
