package incur

import (
	"io"
	"os"
)

// File is an argument that names a file to read, or "-" for stdin. It is resolved
// and completed as a path. A caller on the network cannot give one.
type File string

// Open returns the file's content. It opens nothing for a caller on the network.
func (f File) Open(c *Call) (io.ReadCloser, error) {
	switch {
	case c.Remote:
		return nil, &Error{Code: CodeValidation, Message: "a caller on the network cannot have a file read"}
	case f == "":
		return nil, &Error{Code: CodeValidation, Message: "no file was named", Hint: "Name one, or - for stdin."}
	case f == "-":
		return io.NopCloser(c.Stdin()), nil
	}
	file, err := os.Open(string(f))
	if err != nil {
		return nil, &Error{Code: CodeValidation, Hint: "Name a file that can be read, or - for stdin.", Cause: err}
	}
	return file, nil
}
