// Package console prints the results of the grading commands. It escapes text from a user's file,
// so that none of it can act as a terminal escape.
package console
