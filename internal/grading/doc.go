// Package grading holds the arithmetic and the state rules of grading: statuses, scores, entries,
// the lock, its gate and the rollup. It is pure: it reads no file and no clock.
package grading
