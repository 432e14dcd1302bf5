package account

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/output"
)

type statusArgs struct {
	Check bool `help:"Also ask the service whether it takes the credentials."`
}

type status struct {
	Profile     string         `json:"profile"`
	LoggedIn    bool           `json:"loggedIn" help:"Whether a call would have a credential, and each that is required."`
	User        string         `json:"user,omitempty" help:"Whose the login was found to be."`
	Secrets     []secretStatus `json:"secrets"`
	Certificate *certificate   `json:"certificate,omitempty" help:"The client certificate that calls present."`
	Checked     bool           `json:"checked" help:"Whether the service has just been asked."`
	Pending     bool           `json:"pending,omitempty" help:"Whether a login has begun, and awaits 'auth login --resume'."`
}

type secretStatus struct {
	Variable  string    `json:"variable"`
	Source    string    `json:"source" help:"What a call uses: env, keyring, file or none."`
	Stored    string    `json:"stored,omitempty" help:"Where one is stored: keyring or file."`
	File      string    `json:"file,omitempty"`
	Addresses addresses `json:"addresses,omitempty" help:"The settings with which the stored one is used."`
	Expires   time.Time `json:"expires,omitzero" help:"When the stored one expires."`
	Renews    bool      `json:"renews,omitempty" help:"Whether it is refreshed when it expires."`
	Client    string    `json:"client,omitempty" help:"The variable with the client's secret that gets the token."`
	Problem   string    `json:"problem,omitempty" help:"Why a call would not get the stored one."`
}

type certificate struct {
	File   string `json:"file"`
	Source string `json:"source" help:"flag, env, profile or config."`
}

const (
	inKeyring = "keyring"
	inFile    = "file"
	nowhere   = "none"
)

// certificateIn returns the client certificate among global flags, or nil.
func certificateIn(globals []incur.Setting) *certificate {
	for _, s := range globals {
		if file := plain(s.Value); strings.HasSuffix(s.Key, "client-cert") && file != "" && s.Source != incur.NotGiven {
			return &certificate{file, string(s.Source)}
		}
	}
	return nil
}

func statusOf(c *incur.Call) (status, error) {
	w, err := open(c, store.existing)
	if err != nil {
		return status{}, err
	}
	result, isBound := status{Profile: w.name}, false
	if bound, err := w.withoutSecrets(); err == nil {
		w, isBound = bound, true
		result.Certificate = certificateIn(w.settings().Globals())
	} else {
		incur.Warn(c, "Calls will fail: "+err.Error())
	}
	hasAny, lacksOne := result.Certificate != nil, false
	for _, secret := range w.globalSecrets() {
		var refusal error
		if isBound && secret.Source != incur.FromEnv {
			refusal = w.admit(secret.Key)
		}
		s := w.statusOfSecret(secret, refusal)
		if s.Source == s.Stored {
			result.User = w.user(w.name)
		} else if s.Source == string(incur.FromEnv) && s.Stored != "" {
			incur.Warn(c, "The variable "+cmp.Or(s.Client, s.Variable)+" is set, and hides the stored login.")
		}
		hasAny = hasAny || s.Source != nowhere
		lacksOne = lacksOne || refusal != nil || s.Source == nowhere && secret.Required
		result.Secrets = append(result.Secrets, s)
	}
	result.LoggedIn = hasAny && !lacksOne
	if result.Pending = w.pending().isOpen(); result.Pending { // A new login would replace the code that the person has.
		c.Suggest("Wait for the approval", "auth", "login", "--resume")
	} else if !result.LoggedIn && len(result.Secrets) > 0 {
		c.Suggest("Log in", "auth", "login")
	}
	return result, nil
}

func (w *workspace) statusOfSecret(secret incur.Setting, refusal error) secretStatus {
	stored := w.entry(w.name, secret.Key)
	s := secretStatus{Variable: secret.Key, Source: nowhere, Stored: stored.place(), Addresses: stored.Addresses, Expires: stored.Expires, Renews: stored.Renews}
	if s.Stored == inFile {
		s.File = w.credentialsFile.path
	}
	isBlank := !slices.ContainsFunc(secret.Names, func(name string) bool { return strings.TrimSpace(w.call.Env.Get(name)) != "" })
	login, isSignOn := w.loginFor(secret.Key)
	switch {
	case secret.Source == incur.FromEnv && isBlank:
		s.Problem = "the variable is set, but holds only white space"
	case secret.Source == incur.FromEnv:
		s.Source = string(incur.FromEnv)
	case refusal != nil:
		s.Problem = refusal.Error()
	case isSignOn && w.clientSecretInUse(login) != "":
		s.Source, s.Client = string(incur.FromEnv), w.clientSecretInUse(login)
	case stored.hasEnded():
		s.Problem = "it has expired"
	default:
		s.Source = cmp.Or(s.Stored, nowhere)
	}
	return s
}

func checkedStatus(c *incur.Context[statusArgs]) (status, error) {
	result, err := statusOf(c.Call)
	hasCheck := installed.Get(c.Call).Check != nil
	switch {
	case err != nil:
		return status{}, err
	case c.Args.Check && !hasCheck:
		return status{}, &incur.Error{Code: incur.CodeValidation, Message: c.Env.App() + " has no way to check a login", Hint: "Leave out --check, and try a command."}
	case !c.Args.Check:
		if hasCheck && result.LoggedIn && result.User == "" {
			c.Suggest("Ask the service", "auth", "status", "--check")
		}
		return result, nil
	}
	w, err := open(c.Call, store.existing)
	if err == nil {
		w, err = w.asCallsHaveIt()
	}
	if err == nil && !result.LoggedIn {
		err = &incur.Error{Code: CodeLoginRequired, Message: "there is no login to check", Hint: "Run " + w.loginLine() + "."}
	}
	if err != nil {
		return status{}, err
	}
	result.User, err = w.check("the login did not pass its check")
	result.Checked = err == nil
	return result, err
}

func showStatus(v *output.View, s status) {
	switch profile := output.Muted.Paint("(profile " + s.Profile + ")"); {
	case !s.LoggedIn:
		v.Line("Not logged in %s", profile)
	case s.User != "":
		v.Line("%s Logged in as %s %s", output.Good.Paint("✓"), output.Strong.Paint(s.User), profile)
	case !s.Checked && slices.ContainsFunc(s.Secrets, func(s secretStatus) bool { return s.Source == string(incur.FromEnv) }):
		v.Line("Using a variable, which has not been checked %s", profile)
	default:
		v.Line("%s Logged in %s", output.Good.Paint("✓"), profile)
	}
	for _, secret := range s.Secrets {
		v.Line("  %s %s", secret.Variable, secret.inWords())
	}
	if s.Pending {
		v.Line("  A login awaits its approval")
	}
	if s.Certificate != nil {
		v.Line("  The client certificate is %s", s.Certificate.File)
	}
}

func (s secretStatus) inWords() string {
	stored := "in the system's keyring"
	if s.Stored == inFile {
		stored = "in " + s.File
	}
	switch {
	case s.Problem != "":
		return "is not used: " + s.Problem
	case s.Source == nowhere:
		return "is not set"
	case s.Client != "":
		return "is fetched with " + s.Client
	case s.Source == string(incur.FromEnv) && s.Stored == "":
		return "is set as a variable"
	case s.Source == string(incur.FromEnv):
		return "is set as a variable, which beats the one " + stored
	}
	if len(s.Addresses) > 0 {
		stored += ", for " + s.Addresses.String()
	}
	if s.Renews && hasPassed(s.Expires) {
		stored += ", and is refreshed at its next use"
	} else if !s.Expires.IsZero() {
		stored += ", until " + s.Expires.Local().Format("2006-01-02 15:04 MST")
	}
	return "is " + stored
}
