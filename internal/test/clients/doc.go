// Package clients holds only tests, of flowvet as other programs use it. Those that need more than
// Go are behind the build tag "clients", and fail if their client is missing.
package clients
