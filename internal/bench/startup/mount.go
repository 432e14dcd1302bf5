package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/internal/bench/rig"
)

// mountedOperation is one of GitHub's, with 13 flags.
const mountedOperation = "issues/list-for-repo"

// runMount times the help of one operation of GitHub's document.
func runMount(w *rig.Workspace, o options) error {
	document, err := filepath.Abs(o.document)
	if err != nil {
		return err
	}
	argv, err := buildMounts(w, document)
	if err != nil {
		return err
	}
	help := []string{"api", mountedOperation, "--help"}
	newTrial := func(framework, program string, args ...string) *trial {
		return &trial{tool: tool{framework: framework, argv: argv[program]}, task: result, args: args}
	}
	greet, plain := newTrial("`greet world`", "greet", "world"), newTrial("A tool that links `net/http`: `get --help`", "mount-none", "get", "--help")
	index, raw, npm := newTrial("From an embedded index", "mount-index", help...), newTrial("From the document", "mount-raw", help...), newTrial(npmIncur, "mount-npm", help...)
	for _, t := range []*trial{index, raw, npm} {
		if stdout, err := rig.Output(w.Command(t.line()...)); err != nil || !strings.Contains(stdout, "--milestone") {
			return errors.Join(fmt.Errorf("%s gave no help for %s:\n%s", t.framework, mountedOperation, stdout), err)
		}
	}
	trials := []*trial{greet, plain, index, raw, npm}
	if err := measure(w, trials, o.runs); err != nil {
		return err
	}

	rig.Table("The help of one mounted operation", "Program", "ms", "× greet", "npm incur ÷ it", "Peak MB", "Binary MB")
	for _, t := range trials {
		info, err := os.Stat(t.argv[len(t.argv)-1])
		if err != nil {
			return err
		}
		ms := median(t.wall)
		rig.Row(t.framework, fmt.Sprintf("%.2f", ms), fmt.Sprintf("%.2f", ms/median(greet.wall)), fmt.Sprintf("%.1f", median(npm.wall)/ms),
			fmt.Sprintf("%.1f", t.peak/megabyte), fmt.Sprintf("%.2f", float64(info.Size())/megabyte))
	}
	return nil
}

// buildMounts returns each program's command line, by its template's name.
func buildMounts(w *rig.Workspace, document string) (map[string][]string, error) {
	index, err := openapi.Compile(context.Background(), openapi.Options{File: document})
	if err != nil {
		return nil, err
	}
	templates, err := template.ParseFS(templateFiles, "templates/mount-*")
	if err != nil {
		return nil, err
	}
	node, err := w.InstallNPM()
	err = errors.Join(err, w.Write("src/mount-index/api.index", index), w.Generate("src/mount-npm/main.js", templates.Lookup("mount-npm.tmpl"), document))
	if err != nil {
		return nil, err
	}
	argv := map[string][]string{"mount-npm": {node, w.Path("src/mount-npm/main.js")}}
	packages := map[string]string{"greet": rig.Module + "/examples/greet"}
	for _, name := range []string{"mount-none", "mount-index", "mount-raw"} {
		if err := w.Generate("src/"+name+"/main.go", templates.Lookup(name+".tmpl"), document); err != nil {
			return nil, err
		}
		packages[name] = "./src/" + name
	}
	for name, pkg := range packages {
		binary, err := w.Build(name, pkg)
		if err != nil {
			return nil, err
		}
		argv[name] = []string{binary}
	}
	return argv, nil
}
