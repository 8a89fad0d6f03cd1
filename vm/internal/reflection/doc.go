// Package reflection makes the objects by which the class library describes members and frames.
package reflection
