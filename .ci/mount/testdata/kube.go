package main

import (
	"encoding/json"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/output"
)

var scope incur.Globals[struct {
	Namespace string `short:"n" default:"default" help:"The namespace to work in."`
}]

var parameters = map[string]func(*incur.Call) string{"namespace": func(c *incur.Call) string { return scope.Get(c).Namespace }}

var operations = map[string]openapi.Operation{"config-map list": {
	Aliases: []string{"ls"},
	Table:   "items",
	Columns: []output.Column{{Path: "metadata.name"}},
	Flags:   map[string]openapi.Flag{"labelSelector": {Name: "selector"}},
}}

type object = map[string]any

type rolloutArgs struct {
	Name string `arg:"" help:"The deployment to restart."`
}

// rollout saves a deployment in a config map, and then restarts its pods.
func rollout(c *incur.Context[rolloutArgs]) (json.RawMessage, error) {
	before, err := incur.CallCommand[json.RawMessage](c.Call, "api apps deployment get", c.Args)
	if err != nil {
		return nil, err
	}
	backup := object{"metadata": object{"generateName": c.Args.Name + "-"}, "data": object{"before": string(before)}}
	if _, err := incur.CallCommand[incur.None](c.Call, "api config-map create", backup); err != nil {
		return nil, err
	}
	stamp := object{"metadata": object{"annotations": object{"restartedAt": time.Now()}}}
	patch := object{"name": c.Args.Name, "body": object{"spec": object{"template": stamp}}}
	return incur.CallCommand[json.RawMessage](c.Call, "api apps deployment patch", patch)
}

func addRollout(app *incur.App) {
	var plain incur.GroupOptions
	app.Group("api", plain).Group("apps", plain).Group("deployment", plain).Add(incur.Command[rolloutArgs, json.RawMessage]{
		Name: "rollout", Summary: "Save a deployment and restart it", DryRun: true, Run: rollout,
	})
}
