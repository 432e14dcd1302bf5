// Package doctest holds the tests that keep the README and docs true.
//
// A "console" block is replayed in a shell, in a pipe, against the built
// examples. Each page starts in an empty home directory with dist/index.html.
// In the expected output … matches anything within a line, and a line of only
// … matches any lines. A "go" block must be an excerpt of a compiled file.
package doctest
