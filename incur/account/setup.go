package account

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
)

// explainSetUp is middleware. It names the command that a first call lacks: one to
// store the flag in a CONFIG_ERROR's details.setting, or one to log in.
func explainSetUp(c *incur.Call, next incur.Next) (any, error) {
	result, err := next(c)
	e := incur.AsError(err)
	if e == nil || c.Remote || c.Outer != nil { // The outer call decides, since it may be the login itself.
		return result, err
	}
	setting, _ := e.Details["setting"].(string)
	lacksSetting := e.Code == incur.CodeConfig && setting != "" && !strings.Contains(e.Hint, " config set ")
	lacksLogin := isRefusal(e) && !strings.Contains(e.Hint, " auth login") && !strings.HasPrefix(c.Command, "auth ")
	if !lacksSetting && !lacksLogin {
		return result, err
	}
	w, fault := open(c, store.existing)
	if fault != nil {
		return result, err
	}
	secrets := w.globalSecrets()
	switch {
	case lacksSetting:
		e.Hint += " To store it, run " + w.commandLine(w.name, "config", "set", setting, "VALUE") + "."
	case len(secrets) == 0 || slices.ContainsFunc(secrets, func(s incur.Setting) bool { return s.Source == incur.FromEnv }):
		return result, err
	default:
		e.Hint += " Run " + w.loginLine() + ", or see " + w.commandLine(w.name, "auth", "status") + "."
	}
	e.Hint, e.Cause = strings.TrimSpace(e.Hint), err
	return result, e
}

// isRefusal reports whether e says that a credential is missing or wrong.
func isRefusal(e *incur.Error) bool {
	return e.Code == incur.CodeUnauthorized || e.Details["status"] == statusUnauthorized
}
