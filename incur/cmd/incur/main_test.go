package main

import (
	"testing"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestCallersOfTheLastReleaseKeepWorking(t *testing.T) {
	incurtest.New(t, newApp()).Compatible("manifest.json")
}

func TestDefinition(t *testing.T) {
	if err := newApp().Check(); err != nil {
		t.Error(err)
	}
}
