package mcp

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp/internal/mcpconfig"
	"github.com/incurgo/incur-go/internal/jsonschema"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/seam"
)

// variable is one that the server reads, and that a client may keep from it.
type variable struct {
	name string
	// isSecret is set if a command on offer reads it as an [incur.Secret], and isRequired if that command must have it.
	isSecret, isRequired bool
	isSet                bool
	// isSystems is set for one that is not the tool's own.
	isSystems bool
}

// isMissed reports whether the server would likely act otherwise without it.
func (v variable) isMissed() bool { return v.isSecret || v.isSet }

// systemVariables say where the settings, the keyring, a proxy and the trusted certificates are.
const systemVariables = "XDG_CONFIG_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS " +
	"HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_FILE SSL_CERT_DIR"

// variables returns the tool's own in the order of their names, and then those of the system that are set.
func (s *Server) variables(c *incur.Call) []variable {
	listing := s.app.List(c.Context(), s.narrow(c.Process()))
	secret, required := map[string]bool{}, map[string]bool{}
	for _, command := range listing.Commands() {
		schema, _ := command.Schema() // one with a fault reads nothing
		described := jsonx.Value(schema.Env)
		for name, property := range described.Get("properties").Members() {
			secret[name] = secret[name] || property.Get("writeOnly") == "true"
		}
		for _, name := range jsonschema.Strings(described.Get("required")) {
			required[name] = true
		}
	}
	var all []variable
	own := seam.Core.Variables(listing)
	for _, name := range own {
		all = append(all, variable{name: name, isSecret: secret[name], isRequired: required[name], isSet: c.Env.Get(name) != ""})
	}
	for name := range strings.FieldsSeq(systemVariables) {
		if c.Env.Get(name) != "" && !slices.Contains(own, name) {
			all = append(all, variable{name: name, isSet: true, isSystems: true})
		}
	}
	return all
}

// namesFor returns the variables that client is to pass on, and those that it would have to be given as values.
func namesFor(client mcpconfig.Client, variables []variable) (passes, setByHand []string) {
	for _, v := range variables {
		switch {
		case v.isSystems && client.Inherits(v.name):
		case client.CanForward():
			passes = append(passes, v.name)
		case v.isMissed() && !v.isSystems:
			setByHand = append(setByHand, v.name)
		}
	}
	return passes, setByHand
}
