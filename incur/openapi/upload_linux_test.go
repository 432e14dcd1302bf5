package openapi_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/openapi"
	"github.com/incurgo/incur-go/middleware"
)

var upload = withBody("put", "application/octet-stream", `{}`)

func namedPipe(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyAFileIsUploadedAgain(t *testing.T) {
	retry := middleware.Retry(middleware.RetryOptions{Attempts: 2, Delay: time.Nanosecond})
	twice := func(c *incur.Call, next incur.Next) (any, error) {
		_, _ = next(c)
		return next(c)
	}
	large := strings.Repeat("x", 1<<20+1)
	for name, tc := range map[string]struct {
		around        incur.Middleware
		file, content string
		requests      int
		code          string
	}{
		"a file":             {retry, "file", "text", 2, openapi.CodeAPI},
		"a large file":       {retry, "file", large, 2, openapi.CodeAPI},
		"a pipe":             {retry, "pipe", "text", 1, openapi.CodeAPI},
		"stdin":              {retry, "-", "text", 1, openapi.CodeAPI},
		"a pipe, regardless": {twice, "pipe", "text", 1, incur.CodeValidation},
		"stdin, regardless":  {twice, "-", "text", 1, incur.CodeValidation},
		"an empty pipe":      {retry, "pipe", "", 0, incur.CodeValidation},
		"an empty stdin":     {retry, "-", "", 0, incur.CodeValidation},
		"an empty file":      {retry, "file", "", 2, openapi.CodeAPI},
		"the null device":    {retry, os.DevNull, "", 2, openapi.CodeAPI},
	} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, answer(http.StatusServiceUnavailable, "text/plain", ""))
			sh := incurtest.New(t, appOf(openapi.Options{Document: upload, BaseURL: s.URL, Middleware: []incur.Middleware{tc.around}}))
			sh.Stdin = tc.content
			sh.WriteFile("file", tc.content)
			if tc.file == "pipe" {
				tc.file = namedPipe(t)
				go func() { _ = os.WriteFile(tc.file, []byte(tc.content), 0) }()
			}
			equal(t, outcome(call(sh, "op --file", tc.file)), tc.code)
			requests := s.take()
			equal(t, len(requests), tc.requests)
			for _, r := range requests {
				equal(t, r.body == tc.content, true)
			}
		})
	}
}

func TestAPipeWithNoWriterDoesNotOutlastTheCall(t *testing.T) {
	s := newService(t, nil)
	sh := incurtest.New(t, appOf(openapi.Options{Document: upload, BaseURL: s.URL, Middleware: []incur.Middleware{middleware.Timeout(time.Millisecond)}}))
	equal(t, outcome(call(sh, "op --file", namedPipe(t))), incur.CodeTimeout)
}

func TestAFileThatMisstatesItsSizeIsSentWhole(t *testing.T) {
	sh, s := mounted(t, upload, nil)
	for _, path := range []string{"/proc/version", "/sys/devices/system/cpu/online"} {
		if want, err := os.ReadFile(path); err == nil {
			equal(t, s.only(t, call(sh, "op --file", path)).body, string(want))
		}
	}
}
