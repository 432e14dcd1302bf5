package main

import (
	"net/url"
	"regexp"
	"strings"

	"aead.dev/minisign"
	"golang.org/x/mod/module"
)

// starterRelease says where a new tool's releases go. Its fields are empty until the author has given them.
type starterRelease struct {
	Repository, Owner, Project, PublicKey string
	// Gitea is the server's address, unless that is GitHub.
	Gitea string
	// place is the repository's host and path.
	place string
}

func readRelease(repository, publicKey string) (r starterRelease, err error) {
	if publicKey != "" {
		var key minisign.PublicKey
		if key.UnmarshalText([]byte(publicKey)) != nil {
			return r, badInput("Give the publicKey that 'incur release keygen' prints.", "--public-key is not a public key of minisign")
		}
		r.PublicKey = key.String()
	}
	if repository == "" {
		return r, nil
	}
	r.Repository = strings.TrimSuffix(strings.TrimRight(repository, "/"), ".git")
	parts := regexp.MustCompile(`^(https?://[\w.:\[\]-]+(?:/[\w.-]+)*)/([\w.-]+)/([\w.-]+)$`).FindStringSubmatch(r.Repository)
	notOne := badInput("Write it as in https://github.com/acme/tool, with no login.", "--repository is not the address of a repository")
	address, err := url.Parse(r.Repository)
	if err != nil || parts == nil {
		return r, notOne
	}
	r.Owner, r.Project = parts[2], parts[3]
	host := strings.TrimPrefix(strings.ToLower(address.Host), "www.")
	if host != "github.com" {
		r.Gitea = parts[1]
	} else if address.Path != "/"+r.Owner+"/"+r.Project { // only a Gitea can be served below a path
		return r, notOne
	}
	r.place = host + address.Path
	return r, nil
}

// modulePath is the repository's address if 'go install' could fetch the tool from there under its own name.
func (s starter) modulePath() string {
	if s.Release.Project == s.Name && module.CheckPath(s.Release.place) == nil {
		return s.Release.place
	}
	return "example.com/" + s.Name
}

// Package is the tool's name in the form that Debian allows.
func (s starter) Package() string { return strings.ToLower(strings.ReplaceAll(s.Name, "_", "-")) }
