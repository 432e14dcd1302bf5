package mcp

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

// interview puts a call's questions to the person at the client. A question with no
// answer ends the call, and the client makes it again with the answers so far.
type interview struct {
	mu sync.Mutex
	// answers are under the digests of their questions, so that none counts for another.
	answers map[string]string
	asked   map[string]int
	open    sdk.InputRequestMap
}

const (
	answerField = "answer"
	// declined is recorded for a question that the person has dismissed.
	declined = "\x00"
)

func canElicit(req *sdk.CallToolRequest) bool {
	can := req.ClientCapabilities()
	return can != nil && can.Elicitation != nil && (can.Elicitation.Form != nil || can.Elicitation.URL == nil)
}

func newInterview(params *sdk.CallToolParamsRaw) *interview {
	i := &interview{asked: map[string]int{}}
	if json.Unmarshal([]byte(params.RequestState), &i.answers) != nil || i.answers == nil {
		i.answers = map[string]string{}
	}
	for key, response := range params.InputResponses {
		i.answers[key] = declined
		if result, _ := response.(*sdk.ElicitResult); result != nil && result.Action == "accept" && result.Content[answerField] != nil {
			i.answers[key] = fmt.Sprint(result.Content[answerField])
		}
	}
	return i
}

func (i *interview) ask(q incur.Question) (answer string, answered bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.asked[q.Text]++
	key := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %d", q.Text, q.Choices, i.asked[q.Text])))
	isYesOrNo := slices.Equal(q.Choices, []string{"yes", "no"})
	switch answer, known := i.answers[key]; {
	case known && isYesOrNo && answer == "true":
		return "yes", true
	case known && isYesOrNo:
		return "no", true
	case known:
		return answer, answer != declined
	}
	if q.Repeatable && i.open == nil {
		i.open = sdk.InputRequestMap{key: &sdk.ElicitParams{Mode: "form", Message: q.Text, RequestedSchema: formFor(q, isYesOrNo)}}
	}
	return "", false
}

func formFor(q incur.Question, isYesOrNo bool) json.RawMessage {
	field := jsonx.Value(`{"type":"string"}`)
	if isYesOrNo { // a form with no field could be accepted without being shown
		field = `{"type":"boolean","title":"Yes"}`
	} else if len(q.Choices) > 0 {
		choices, _ := jsonx.Marshal(q.Choices)
		field = field.With("enum", choices)
	}
	return json.RawMessage(`{"type":"object","properties":{"` + answerField + `":` + field + `},"required":["` + answerField + `"]}`)
}

// question returns the result that asks the open question, or nil if the call has not ended for want of its answer.
func (i *interview) question(answer output.Envelope) *sdk.CallToolResult {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.open == nil || answer.OK || answer.Error.Code != incur.CodeInputRequired && answer.Error.Code != incur.CodeConfirmationRequired {
		return nil
	}
	state, _ := json.Marshal(i.answers) // only strings
	return &sdk.CallToolResult{InputRequests: i.open, RequestState: string(state)}
}
