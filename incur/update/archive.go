package update

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"runtime"
	"strings"
)

// executable returns the name that the system needs a program's file to have.
func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

var errNoProgram = errors.New("it does not hold the program")

// openProgram returns the content of the file called program, from the top of an archive or from one folder down.
func openProgram(archiveName string, archive []byte, program string) (io.Reader, error) {
	isProgram := func(name string) bool {
		return path.Base(name) == program && strings.Count(path.Clean(name), "/") <= 1
	}
	if strings.HasSuffix(archiveName, ".zip") {
		return openInZip(archive, isProgram)
	}
	return openInTar(archive, isProgram)
}

func openInZip(archive []byte, isProgram func(string) bool) (io.Reader, error) {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	for _, file := range files.File {
		if file.Mode().IsRegular() && isProgram(file.Name) {
			return file.Open()
		}
	}
	return nil, errNoProgram
}

func openInTar(archive []byte, isProgram func(string) bool) (io.Reader, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := tar.NewReader(unpacked)
	for {
		switch file, err := files.Next(); {
		case errors.Is(err, io.EOF):
			return nil, errNoProgram
		case err != nil:
			return nil, err
		case file.Typeflag == tar.TypeReg && isProgram(file.Name) && file.Mode&0o100 != 0:
			return files, nil
		}
	}
}
