package spec

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/incurgo/incur-go/internal/text/names"
)

// wordSet is a set of lower-case words.
type wordSet string

func (s wordSet) has(word string) bool {
	return word != "" && strings.Contains(string(s), " "+word+" ")
}

// The words that the naming by resource knows.
const (
	getVerbs    wordSet = " get describe fetch find inspect read retrieve show view "
	createVerbs wordSet = " create insert new "
	updateVerbs wordSet = " update configure edit modify patch put replace write "
	deleteVerbs wordSet = " delete destroy "
	// readingVerbs are the other verbs that suit a GET.
	readingVerbs wordSet = " check compare connect count download export lookup ping preview query search stream validate verify watch "
	// changingVerbs are the other verbs that suit a write.
	changingVerbs wordSet = " abort accept ack acknowledge activate add analyze append apply approve archive assign attach authenticate" +
		" authorize ban block cancel capture change claim clear clone close commit complete confirm convert copy deactivate decline" +
		" deploy detach disable disconnect dismiss dispatch empty enable end execute expire finalize flush follow fork generate grab grant" +
		" import install invalidate invite invoke join kill leave link lock login logout mark merge migrate move open pause pin prune" +
		" publish purge push reboot redeliver refresh regenerate register reject reload remove rename renew reopen reorder request rerun" +
		" resend reset resize resolve restart restore resume retry revert revoke rollback rotate run save scan send set share" +
		" shutdown star start stop submit subscribe suspend sync terminate test toggle transfer trigger unarchive unassign unban" +
		" unblock unfollow uninstall unlink unlock unpause unpin unpublish unregister unset unstar unsubscribe unsuspend upgrade upload upsert "
	// removingVerbs are those of changingVerbs that suit a DELETE, besides any that begins with "un".
	removingVerbs wordSet = " abort cancel clear close deactivate decline detach disable disconnect dismiss empty flush invalidate kill leave" +
		" logout prune purge reject remove reset revoke stop terminate "

	prepositions wordSet = " as by for from in of on to with "
	// frameworkWords say how a server is written, not what an operation does.
	frameworkWords wordSet = " api async controller endpoint handler method namespaced route using viewset "
	// formats end a path, as in /Calls.json and /containers/json.
	formats wordSet = " json "
	// massNouns end in s, but name one thing.
	massNouns wordSet = " analytics aws canvas contents cors details diagnostics dns ecs eks gcs https ios jenkins k8s kerberos kms kubernetes" +
		" metrics mms news nfs os postgres preferences qos rds saas series settings sms species statistics stats sts sys tls windows "
)

const digits = "0123456789"

var versionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(v\d+([._p]\d+)*((alpha|beta)\d*)?|\d+([.-]\d+)*)$`)
})

// isVersion reports a word such as v2, v1beta1, 3.0 or 2010-04-01.
func isVersion(word string) bool {
	return strings.ContainsAny(word, digits) && versionPattern().MatchString(word)
}

// usualVerb returns which of get, list, create, update and delete a word stands for, if any.
func usualVerb(word string) string {
	switch {
	case word == "list":
		return word
	case getVerbs.has(word):
		return "get"
	case createVerbs.has(word):
		return "create"
	case updateVerbs.has(word):
		return "update"
	case deleteVerbs.has(word):
		return "delete"
	}
	return ""
}

func isKnownVerb(word string) bool {
	return usualVerb(word) != "" || readingVerbs.has(word) || changingVerbs.has(word)
}

// oneOf returns the singular of a noun. It knows more than [singular], whose results are in released names.
func oneOf(noun string) string {
	const (
		loseS  wordSet = " apis caches cookies cpus emojis gpus menus movies skus uris "
		loseES wordSet = " aliases buses canvases heroes "
	)
	switch {
	case !strings.HasSuffix(noun, "s"):
		return noun
	case loseS.has(noun):
		return noun[:len(noun)-1]
	case loseES.has(noun), strings.HasSuffix(noun, "statuses"), strings.HasSuffix(noun, "shes"):
		return noun[:len(noun)-2]
	case strings.HasSuffix(noun, "elves"):
		return strings.TrimSuffix(noun, "ves") + "f"
	case noun == "analyses":
		return "analysis"
	case noun == "quizzes":
		return "quiz"
	case noun == "indices":
		return "index"
	case len(noun) < 3, massNouns.has(noun), strings.HasSuffix(noun, "is"), strings.HasSuffix(noun, "alias"):
		return noun
	}
	return singular(noun)
}

// mentions reports whether words hold word, in the singular or the plural.
func mentions(words []string, word string) bool {
	one := oneOf(word)
	return slices.ContainsFunc(words, func(other string) bool { return oneOf(other) == one })
}

// unsaid returns those of words that said does not mention.
func unsaid(words, said []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return mentions(said, word) })
}

var (
	// classPrefix is how NestJS and grpc-gateway begin an id.
	classPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9]*(Controller|Service)(V\d+)?_`) })
	// generatedSuffix is how Spring ends one.
	generatedSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(Using[A-Z]+)?(_\d+)?$`) })
)

// chosenWords returns what a person chose of an operationId, without what a framework has added.
func chosenWords(e Entry) []string {
	e.ID = classPrefix().ReplaceAllString(e.ID, "")
	e.ID = e.ID[:generatedSuffix().FindStringIndex(e.ID)[0]]
	words := lastFew(slices.DeleteFunc(idWords(e), isVersion))
	if last := len(words) - 1; last >= 0 && isKnownVerb(strings.TrimRight(words[last], digits)) { // as in Get2
		words[last] = strings.TrimRight(words[last], digits)
	}
	return words
}

// splitLike splits a word that runs several together, such as configmaps, where a model has them apart.
func splitLike(word string, model []string) []string {
	for start := range model {
		rest, end := word, start
		for ; end < len(model)-1 && len(model[end]) > 1 && len(rest) > len(model[end]) && strings.HasPrefix(rest, model[end]); end++ {
			if rest = rest[len(model[end]):]; oneOf(rest) == oneOf(model[end+1]) {
				return append(slices.Clone(model[start:end+1]), rest)
			}
		}
	}
	return []string{word}
}

// plainWords returns the words of a name without its versions, unless it has no others.
func plainWords(name string) []string {
	words := lastFew(names.Words(name))
	isMarkedVersion := func(word string) bool { return word[0] == 'v' && isVersion(word) }
	if plain := slices.DeleteFunc(slices.Clone(words), isMarkedVersion); len(plain) > 0 {
		return plain
	}
	return words
}
