package main

import (
	"embed"
	"fmt"
	"log"
	"slices"
	"text/template"

	"github.com/incurgo/incur-go/internal/bench/rig"
)

// Each of these names a template.
const (
	ours     = "incur-go"
	cobra    = "cobra"
	fang     = "cobra-viper-fang"
	npmIncur = "npm-incur"
)

var allPeers = []string{cobra, fang, "urfave", "kong", npmIncur}

// The numbers of commands.
const small, large = 20, 1000

//go:embed templates
var templateFiles embed.FS

// tool is a built program.
type tool struct {
	framework string
	commands  int
	argv      []string
}

// command is what a template knows of one. Type is the ID of its argument type.
type command struct{ ID, Type, Name, Summary string }

func commandAt(i int) command {
	id := fmt.Sprintf("%04d", i)
	return command{ID: id, Type: id, Name: "deploy-" + id, Summary: "Deploy service " + id}
}

type outline struct {
	Commands []command
	Types    []string
}

func outlineOf(size int, shared bool) (o outline) {
	for i := range size {
		c := commandAt(i)
		if shared && i > 0 {
			c.Type = o.Types[0]
		} else {
			o.Types = append(o.Types, c.Type)
		}
		o.Commands = append(o.Commands, c)
	}
	return o
}

func buildTools(w *rig.Workspace, o options) ([]tool, error) {
	// These three have no commands, and show what any tool of ours starts from.
	tools := []tool{{framework: "empty"}, {framework: "floor"}, {framework: "floor-validate"}}
	for _, size := range o.sizes {
		for _, framework := range append([]string{ours}, allPeers...) {
			if framework == ours || slices.Contains(o.peers, framework) {
				tools = append(tools, tool{framework: framework, commands: size})
			}
		}
	}
	templates, err := template.ParseFS(templateFiles, "templates/*")
	if err != nil {
		return nil, err
	}
	for i, t := range tools {
		name := fmt.Sprintf("%s-%d", t.framework, t.commands)
		if o.shared {
			name += "-shared"
		}
		if o.cgo {
			name += "-cgo"
		}
		log.Printf("building %s", name)
		if tools[i].argv, err = t.build(w, name, templates.Lookup(t.framework+".tmpl"), o.shared); err != nil {
			return nil, err
		}
	}
	return tools, nil
}

func (t tool) build(w *rig.Workspace, name string, source *template.Template, shared bool) (argv []string, err error) {
	file := "src/" + name + "/main.go"
	if t.framework == npmIncur {
		file = "src/" + name + "/main.js"
	}
	if err := w.Generate(file, source, outlineOf(t.commands, shared)); err != nil {
		return nil, err
	}
	if t.framework == npmIncur {
		node, err := w.InstallNPM()
		return []string{node, w.Path(file)}, err
	}
	build := w.Build
	if t.framework == fang {
		build = w.BuildWithFang
	}
	binary, err := build(name, "./src/"+name)
	return []string{binary}, err
}
