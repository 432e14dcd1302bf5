package openapi

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/text/excerpt"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/output"
)

// passOn tells the caller what an answer's status and headers add to its body.
func (r *request) passOn(response *http.Response) {
	status, header := response.StatusCode, response.Header
	usual := output.Upstream{Status: status, Headers: r.chosenHeaders(header, addsToSuccess)}
	isPlain := status == http.StatusOK || status == http.StatusCreated || status == http.StatusNoContent
	if !r.isSuccess(status) || isPlain && len(usual.Headers) == 0 {
		usual = output.Upstream{}
	}
	incur.SetUpstream(r.call, usual, output.Upstream{Status: status, Headers: r.chosenHeaders(header, func(string) bool { return true })})

	switch status {
	case http.StatusAccepted:
		incur.Warn(r.call, "The service has accepted the request (202), but may not have carried it out yet.")
	case http.StatusNotModified:
		if r.isSuccess(status) {
			r.warnInServiceWords("Nothing was changed (304): ", r.op.Result.Unchanged)
		}
	case http.StatusMultiStatus:
		incur.Warn(r.call, "Parts of the request may have failed (207); the data has the status of each.")
	}
	for _, warning := range header.Values("Warning") {
		r.warnInServiceWords("The service warns: ", warningText(warning))
	}
	if since := header.Get("Deprecation"); since != "" && since != "false" {
		incur.Warn(r.call, "The service has deprecated this operation, or has announced that it will.")
	}
	if sunset := header.Get("Sunset"); sunset != "" {
		r.warnInServiceWords("The service will withdraw this operation on ", sunset)
	}
}

func (r *request) warnInServiceWords(lead, words string) {
	incur.Warn(r.call, lead+excerpt.UpTo(maxMessage, words))
}

// warningText returns the text of a header such as `299 - "v1 is deprecated"`, or else all of it.
func warningText(warning string) string {
	if parts := strings.SplitN(warning, " ", 3); len(parts) == 3 {
		if text, err := strconv.Unquote(parts[2]); err == nil {
			return text
		}
	}
	return warning
}

// chosenHeaders returns the headers that isChosen takes or the author has named, by their
// names in lower case. Cookies are credentials, and are left out.
func (r *request) chosenHeaders(header http.Header, isChosen func(name string) bool) map[string]string {
	chosen := map[string]string{}
	for name, values := range header {
		name = strings.ToLower(name)
		isNamed := slices.ContainsFunc(r.opts.ResponseHeaders, func(named string) bool { return strings.EqualFold(named, name) })
		if name != "set-cookie" && (isNamed || isChosen(name)) {
			chosen[name] = strings.Join(values, ", ")
		}
	}
	return chosen
}

// addsToSuccess reports a header that says where a result is, when to look, or that the operation is on its way out.
func addsToSuccess(name string) bool {
	return slices.Contains([]string{"location", "operation-location", "azure-asyncoperation", "retry-after", "deprecation", "sunset"}, name)
}

// explainsFailure reports a header by which a service's support finds a request, or that says what the request lacked.
func explainsFailure(name string) bool {
	letters := names.Letters(name)
	return strings.HasSuffix(letters, "requestid") || strings.HasSuffix(letters, "correlationid") || strings.HasSuffix(letters, "traceid") ||
		slices.Contains([]string{"cf-ray", "audit-id", "allow", "www-authenticate"}, name)
}
