package mcp

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp/internal/mcpconfig"
	"github.com/incurgo/incur-go/internal/process/child"
)

const mcpFlag = "--mcp"

// binary returns the absolute path by which a client should start this tool:
// given, if that is set. Otherwise it prefers a link on PATH to the running
// file, since package managers keep the link and move the file at each upgrade.
func (s *Server) binary(env incur.Env, given string) (string, error) {
	if given != "" {
		path, err := filepath.Abs(given)
		if err != nil || !isProgram(path) {
			return "", &incur.Error{Code: incur.CodeValidation, Message: "--command: " + given + " is not an executable file", Hint: "Give the path of the installed " + s.app.Name() + "."}
		}
		return path, nil
	}
	running, err := os.Executable()
	if err != nil {
		return "", &incur.Error{Code: codeNoBinary, Message: "the path of this program is unknown: " + err.Error(), Hint: "Give it with --command.", Cause: err}
	}
	for _, dir := range child.Dirs(env.Get("PATH")) {
		if link := child.Find(dir, s.app.Name()); sameFile(link, running) {
			return link, nil
		}
	}
	return running, nil
}

// shareable returns e for a project's file, which other machines read: with the
// program's bare name if PATH finds it so, and with paths inside the project relative to it.
func shareable(env incur.Env, e mcpconfig.Entry) mcpconfig.Entry {
	if name := strings.TrimSuffix(filepath.Base(e.Command), ".exe"); sameFile(child.Find(env.Get("PATH"), name), e.Command) {
		e.Command = name
	}
	for i, word := range e.Args {
		flag, path, _ := strings.Cut(word, "=")
		if inside, err := filepath.Rel(env.Dir(), path); err == nil && filepath.IsAbs(path) && filepath.IsLocal(inside) {
			e.Args[i] = flag + "=" + filepath.ToSlash(inside)
		}
	}
	return e
}

// isTemporary reports whether path lies where "go run" builds and caches programs.
func isTemporary(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(dir string) bool {
		return strings.TrimRight(dir, "0123456789") == "go-build"
	})
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// isOurs reports whether e starts this tool's server, from wherever it was then installed.
func (s *Server) isOurs(e mcpconfig.Entry) bool {
	program := func(path string) string { return strings.TrimSuffix(filepath.Base(path), ".exe") }
	running, _ := os.Executable() // without it, the name decides
	serves := slices.Contains(e.Args, mcpFlag) || slices.Contains(e.Args, "mcp") && slices.Contains(e.Args, "serve")
	return serves && e.Command != "" && (program(e.Command) == s.app.Name() || program(e.Command) == program(running) || sameFile(e.Command, running))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
