package oauth

import (
	"os"
	"strings"
	"sync"

	"github.com/pkg/browser"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/process/child"
)

// silenceBrowser keeps the library's child from writing into the result.
var silenceBrowser = sync.OnceFunc(func() { browser.Stdout, browser.Stderr = nil, nil })

// openBrowser starts $BROWSER, or else the system's. It neither waits nor reports a
// failure, because a browser may run for days, and the person has been shown the address.
func openBrowser(env incur.Env, address string) {
	if own := strings.TrimSpace(env.Get("BROWSER")); own != "" {
		words := []string{own}
		if _, err := os.Stat(own); err != nil { // It is no path with spaces.
			words = strings.Fields(own)
		}
		cmd := child.Command(env.Get("PATH"), words[0], append(words[1:], address)...)
		child.Inherit(cmd, env.Dir(), env.Environ())
		go func() { _ = cmd.Run() }()
		return
	}
	if home, _ := os.UserHomeDir(); home == env.HomeDir() { // A test's own home has no browser.
		silenceBrowser()
		go func() { _ = browser.OpenURL(address) }()
	}
}
