package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var tracker = []Entry{
	{Name: "issue list", Summary: "List issues", ReadOnly: true, Flags: []string{"milestone"}},
	{Name: "issue get", Summary: "Get an issue", ReadOnly: true},
	{Name: "issue edit-comment", Summary: "Edit a comment"},
	{Name: "issue edit", Summary: "Edit an issue"},
	{Name: "issue delete", Summary: "Delete an issue", Description: "It cannot be undone."},
	{Name: "repository get-protection", Summary: "Get a branch's protection", ReadOnly: true},
	{Name: "repository old-protection", Summary: "Create a branch's protection", Deprecated: true},
	{Name: "repository new-protection", Summary: "Create a branch's protection"},
	{Name: "server act", Aliases: []string{"poke"}, Choices: []string{"reboot", "power_off"}, Help: []string{"The datacenter."}},
	{Name: "policy show", Summary: "显示策略", ReadOnly: true},
	{Name: "user get", Summary: "Get a user", ReadOnly: true},
	{Name: "user get-current", Summary: "Get the authenticated user", ReadOnly: true},
}

func ranked(words string) (names []string) {
	for _, m := range Rank(words, tracker) {
		names = append(names, tracker[m.Index].Name)
	}
	return names
}

func TestTheBestMatchComesFirst(t *testing.T) {
	for words, want := range map[string]string{
		"remove issues": "issue delete", "close an issue": "issue edit", "view issue": "issue get", "editComment": "issue edit-comment",
		"add protection to branches": "repository new-protection", "show repo": "repository get-protection", "policies": "policy show", "my user": "user get-current",
		"rebooting": "server act", "power off": "server act", "poke": "server act", "datacenter": "server act",
		"milestones": "issue list", "undone": "issue delete", "策略": "policy show", "ISSUE_GET": "issue get",
	} {
		if got := ranked(words); len(got) == 0 || got[0] != want {
			t.Errorf("%q finds %q, want %q first", words, got, want)
		}
	}
}

func TestSomeWordsMatchNothing(t *testing.T) {
	for _, words := range []string{"", " ?! ", "zebra", "remove a zebra", "is"} {
		if got := ranked(words); got != nil {
			t.Errorf("%q finds %q", words, got)
		}
	}
}

func TestAMatchIsWholeOnlyWithEveryWordOutsideItsDescription(t *testing.T) {
	for words, want := range map[string]bool{"delete issue": true, "delete zebra": false, "delete undone": false} {
		if got := Rank(words, tracker)[0].IsWhole; got != want {
			t.Errorf("%q: IsWhole is %v", words, got)
		}
	}
}

func TestTheFormsOfAWordHaveOneStem(t *testing.T) {
	for _, forms := range []string{"policy policies", "branch branches", "status statuses", "stop stopped stopping", "create created creation", "address addresses", "key keys"} {
		words := strings.Fields(forms)
		if slices.ContainsFunc(words, func(word string) bool { return stem(word) != stem(words[0]) }) {
			t.Errorf("%q differ", forms)
		}
	}
}

func TestOnlyTheFirstWordsOfALongQueryCount(t *testing.T) {
	var words string
	for i := range maxTerms {
		words += fmt.Sprint(i, " ")
	}
	if got := ranked(words + "issue"); got != nil {
		t.Errorf("got %q", got)
	}
}
