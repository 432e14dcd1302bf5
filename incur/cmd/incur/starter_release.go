package main

import (
	"net/url"
	"regexp"
	"strings"

	"aead.dev/minisign"
)

// starterRelease says where a new tool's releases go. Its fields are empty until the author has given them.
type starterRelease struct {
	Repository, Owner, Project, PublicKey string
	// Gitea is the server's address, unless that is GitHub.
	Gitea string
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
	address, err := url.Parse(r.Repository)
	if err != nil || parts == nil {
		return r, badInput("Write it as in https://github.com/acme/tool, with no login.", "--repository is not the address of a repository")
	}
	r.Owner, r.Project = parts[2], parts[3]
	if !strings.EqualFold(strings.TrimPrefix(address.Host, "www."), "github.com") {
		r.Gitea = parts[1]
	}
	return r, nil
}

// Package is the tool's name in the form that Debian allows.
func (s starter) Package() string { return strings.ToLower(strings.ReplaceAll(s.Name, "_", "-")) }
