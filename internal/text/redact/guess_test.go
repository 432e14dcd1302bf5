package redact_test

import (
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/text/redact"
)

func TestGuessKnowsASecretByItsNameOrShape(t *testing.T) {
	for text, want := range map[string]string{
		`{"user":"ada", "Password" : "a\"b", "n":1}`:                    `{"user":"ada", "Password" : "#", "n":1}`,
		`{"credentials":{"a":["x"]},"pin":1234,"n":1}`:                  `{"credentials":"#","pin":"#","n":1}`,
		`{"secret_id":"cut in the mid`:                                  `{"secret_id":"#"`,
		`{"text":"{\"api_key\":\"abc\",\"n\":1}"}`:                      `{"text":"{\"api_key\":\"#\",\"n\":1}"}`,
		`{"token":"long-enough","said":"I got long-enough"}`:            `{"token":"#","said":"I got #"}`,
		`code=abc&state=1&user%5Bpassword%5D=x&code_verifier=y`:         `code=#&state=1&user%5Bpassword%5D=#&code_verifier=#`,
		`{"url":"https://ada:pw@a.test/?n=1\u0026sig=abc","n":1}`:       `{"url":"https://ada:#@a.test/?n=1\u0026sig=#","n":1}`,
		"user: ada\npassword: two words\nkey: |\n  a\n  b\nn: 1":        "user: ada\npassword: #\nkey: #\nn: 1",
		`<SessionToken>abc</SessionToken><a password="x y">b</a>`:       `<SessionToken>#</SessionToken><a password=#>b</a>`,
		"-----BEGIN EC PRIVATE KEY-----\nabc\n-----END EC PRIVATE":      "-----BEGIN EC PRIVATE KEY-----#-----END EC PRIVATE",
		`[{"name":"DB_PASSWORD","value":"x"},{"name":"N","value":"1"}]`: `[{"name":"DB_PASSWORD","value":"#"},{"name":"N","value":"1"}]`,
		`{"Key": "apiToken", "Value": "x"}`:                             `{"Key": "#", "Value": "#"}`,
		`"{\"name\":\"API_KEY\",\"value\":\"xy\"}"`:                     `"{\"name\":\"API_KEY\",\"value\":\"#\"}"`,
		"- name: API_KEY\n  value: x\n- name: N\n  value: 1":            "- name: API_KEY\n  value: #\n- name: N\n  value: 1",
		`got eyJhbGciOiJIUzI1NiJ9.e30.abc here`:                         `got # here`,
	} {
		if got := strings.ReplaceAll(new(redact.Secrets).Guess(text), redact.Mark, "#"); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestGuessKeepsWhatHelpsToDebug(t *testing.T) {
	for _, text := range []string{
		`{"code":"NOT_FOUND","max_tokens":4096,"token_type":"bearer","author":"ada","has_secret":true,"token":null}`,
		`/search?q=token&page=2`,
		`WWW-Authenticate: Bearer error="invalid_token"`,
	} {
		if got := new(redact.Secrets).Guess(text); got != text {
			t.Errorf("%s\n got %s", text, got)
		}
	}
}
