// Package link resolves symbolic references as chapter 5.4 of the JVM specification says, and links
// method handles and call sites with the class library's help.
package link
