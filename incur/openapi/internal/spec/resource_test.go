package spec

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// entriesOf makes entries of operations, each written "METHOD PATH ID TAG". An id or tag of "-" is left out.
func entriesOf(operations []string) (entries []Entry) {
	for number, line := range operations {
		fields := append(strings.Fields(line), "-", "-")
		id, tag := strings.TrimPrefix(fields[2], "-"), strings.TrimPrefix(fields[3], "-")
		entries = append(entries, Entry{Method: fields[0], Path: fields[1], ID: id, Group: groupName([]string{tag}, fields[1]), Number: number})
	}
	return entries
}

func noLists(int) bool { return false }

// resourceNames returns the name of each operation, by its method and path.
func resourceNames(operations []string) map[string]string {
	entries, all := entriesOf(operations), map[string]string{}
	nameByResource(entries, noLists)
	for _, e := range entries {
		all[e.Route()] = e.Words()
	}
	return all
}

// Each line is an operation, an arrow and its name.
var namedDocuments = map[string]string{
	"NestJS": `
		GET /notes NotesController_findAll Notes → note list
		POST /notes NotesController_create Notes → note create
		GET /notes/{id} NotesController_findOne Notes → note get
		PATCH /notes/{id} NotesController_update Notes → note update
		DELETE /notes/{id} NotesController_remove Notes → note delete
		POST /auth/login AuthController_login Auth → auth login`,
	"new as an adjective": `
		GET /notifications/new notifyNewAvailable notification → notifications get-new
		GET /repos/{id}/new_pin_allowed repoNewPinAllowed repository → repo get-new-pin-allowed
		POST /users/new → user create`,
	"FastAPI": `
		GET /v1/rags rags_endpoint_handler_v1_rags_get rags → rag list
		GET /v1/rags/{rag_id} get_rag_endpoint_handler_v1_rags__rag_id__get rags → rag get
		GET /v1/info info_endpoint_handler_v1_info_get info → info get
		POST /v1/query query_endpoint_handler_v1_query_post query → query`,
	"Spring": `
		GET /api/tags getAllUsingGET_2 tag-controller → tag list
		GET /api/tags/{id} get_2 tag-controller → tag get
		PUT /api/tags/{id} updateUsingPUT_1 tag-controller → tag update
		POST /api/pettypes addPetType pettypes → pet-type create`,
	"Django": `
		GET /events/events/ events_events_list events → event list
		GET /core/users/ core_users_list core → core user list
		GET /core/users/{id}/ core_users_retrieve core → core user get
		PUT /core/users/{id}/ core_users_update core → core user replace
		PATCH /core/users/{id}/ core_users_partial_update core → core user patch
		DELETE /core/users/{id}/ core_users_destroy core → core user delete
		POST /core/users/{id}/set_password/ core_users_set_password_create core → core user set-password
		POST /core/users/{id}/impersonate/ core_users_impersonate_create core → core user impersonate`,
	"Swashbuckle": `
		GET /api/v3/downloadclient - DownloadClient → download-client list
		GET /api/v3/downloadclient/{id} - DownloadClient → download-client get
		PUT /api/v3/downloadclient/bulk - DownloadClient → download-client update-bulk
		DELETE /api/v3/downloadclient/bulk - DownloadClient → download-client delete-bulk
		POST /api/v3/downloadclient/test - DownloadClient → download-client test
		GET /api/v3/log/update - UpdateLog → log get-update
		GET /api/Books/GetAll - Books → book list
		GET /api/Books/GetById/{id} - Books → book get
		POST /api/Books/Delete/{id} - Books → book delete`,
	"grpc-gateway": `
		GET /v1/shelves LibraryService_ListShelves LibraryService → shelf list
		GET /v1/{name=shelves/*} LibraryService_GetShelf LibraryService → shelf get
		POST /v1/{name=shelves/*}:merge LibraryService_MergeShelves LibraryService → shelf merge
		GET /v1/{parent}/animals Zoo_ListAnimals Zoo → animal list
		GET /v1/{name} Zoo_GetAnimal Zoo → animal get
		POST /v1/{name}:feed Zoo_FeedAnimal Zoo → animal feed
		GET /v1/{name_1} Zoo_GetCage Zoo → cage get`,
	"Google": `
		GET /v1/{+name} pubsub.projects.topics.get → topic get
		GET /v1/{+project}/topics pubsub.projects.topics.list → topic list
		POST /v1/{+topic}:publish pubsub.projects.topics.publish → topic publish
		DELETE /v1/{+subscription} pubsub.projects.subscriptions.delete → subscription delete`,
	"calls": `
		POST /shop.v1.OrderService/CreateOrder → order create
		POST /shop.v1.OrderService/CancelOrder → order cancel
		POST /shop.v1.OrderService/GetOrder → order request
		POST /shop.v1.OrderService/ListOrders → order request-list
		GET /getUserById → user get
		GET /listUsers → user list
		POST /chat.postMessage → chat post-message`,
	"Kubernetes": `
		GET /api/v1/namespaces/{namespace}/configmaps listCoreV1NamespacedConfigMap core_v1 → config-map list
		DELETE /api/v1/namespaces/{namespace}/configmaps deleteCoreV1CollectionNamespacedConfigMap core_v1 → config-map delete-many
		DELETE /api/v1/namespaces/{namespace}/configmaps/{name} deleteCoreV1NamespacedConfigMap core_v1 → config-map delete
		GET /api/v1/configmaps listCoreV1ConfigMapForAllNamespaces core_v1 → config-map list-for-all-namespaces
		GET /api/v1/watch/namespaces/{namespace}/configmaps/{name} watchCoreV1NamespacedConfigMap core_v1 → config-map watch
		GET /api/v1/nodes/{name} readCoreV1Node core_v1 → node get
		GET /apis/node.k8s.io/ getNodeAPIGroup node → node-k8s get
		GET /apis/apps/v1/namespaces/{namespace}/deployments listAppsV1NamespacedDeployment apps_v1 → apps deployment list
		GET /apis/apps/v1/namespaces/{namespace}/deployments/{name} readAppsV1NamespacedDeployment apps_v1 → apps deployment get`,
	"a shared prefix and tag": `
		GET /shop/v1/tenants/{tenant}/orders - Shop → order list
		GET /shop/v1/tenants/{tenant}/carts/{id} - Shop → cart get
		POST /shop/v1/tenants/{tenant}/login - Shop → login`,
	"one resource": `
		GET /pets → pet list
		GET /pets/{id}/photos → pet photo list
		DELETE /pets/{id}/photos/{photo} → pet photo delete
		GET /pets/{id}/owner → pet get-owner`,
	"lists": `
		GET /CredentialLists → credential-list list
		GET /CredentialLists/{id}/Credentials → credential-list item list
		GET /CredentialLists/{id}/Credentials/{sid} → credential-list item get
		GET /CredentialListMappings → credential-mapping list`,
	"one tag for two engines": `
		DELETE /{pki_mount_path}/key/{ref} pki-delete-key secrets → pki delete-key
		DELETE /transit/keys/{name} transit-delete-key secrets → transit key delete
		GET /transit/keys/{name} transit-read-key secrets → transit key get`,
	"scopes": `
		GET /repos/{repo}/issues - issues → issue list-for-repo
		POST /repos/{repo}/issues - issues → issue create
		GET /orgs/{org}/issues - issues → issue list-for-org
		GET /issues - issues → issue list-unscoped
		DELETE /users/{id} - users → user delete
		DELETE /teams/{team}/users/{id} removeTeamUser users → team remove-user
		GET /user - users → current-user get`,
	"other clashes": `
		GET /v1/tags → tag v1 list
		GET /v2/tags → tag v2 list
		GET /hooks/{id} → hook get-by-id
		GET /hooks/{id}/{token} → hook get-by-token
		PUT /pet updatePet → pet update
		POST /pet/{id} updatePetWithForm → pet update-with-form
		PUT /rule → rule replace-without-id
		PUT /rule/{id} → rule replace-by-id
		PATCH /rule/{id} → rule patch
		PUT /gists/{id}/star gists/star → gist star
		DELETE /gists/{id}/star gists/unstar → gist unstar
		POST /ping → ping-via-post
		GET /health ping → health ping`,
}

func TestNamesByResource(t *testing.T) {
	for title, document := range namedDocuments {
		var operations []string
		want := map[string]string{}
		for line := range strings.Lines(strings.TrimSpace(document)) {
			operation, name, _ := strings.Cut(strings.TrimSpace(line), " → ")
			operations = append(operations, operation)
			want[strings.Join(strings.Fields(operation)[:2], " ")] = name
		}
		for route, name := range resourceNames(operations) {
			if name != want[route] {
				t.Errorf("%s: %s is %q, want %q", title, route, name, want[route])
			}
		}
	}
}

// randomOperations uses few words, so that they collide in every way.
func randomOperations(r *rand.Rand) (operations []string) {
	pick := func(words string) string { return strings.Fields(words)[r.IntN(len(strings.Fields(words)))] }
	isUsed := map[string]bool{}
	for range 1 + r.IntN(12) {
		route := pick("GET GET POST PUT PATCH DELETE HEAD %") + " "
		for range 1 + r.IntN(4) {
			route += "/" + pick("api v1 v2 pets pet {id} {id} {name}:get list read getAll find-by-x cancel bulk search a.b.io -.-.io x.v1.Y json é - watch")
		}
		if !isUsed[route] {
			isUsed[route] = true
			operations = append(operations, route+" "+pick("- - - list get_1 getPet pet cancel search listPets a.b.c.get mark Controller_ watchPet")+" "+pick("- pets list v1"))
		}
	}
	return operations
}

func TestNamesByResourceAreDistinctHonestAndFreeOfOrder(t *testing.T) {
	isName := regexp.MustCompile(`^[\pL\d]+([ -][\pL\d]+)*$`)
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 1))
		operations := randomOperations(r)
		all := resourceNames(operations)
		r.Shuffle(len(operations), func(i, j int) { operations[i], operations[j] = operations[j], operations[i] })
		if shuffled := resourceNames(operations); !maps.Equal(all, shuffled) {
			t.Fatalf("seed %d: the order changes %q to %q", seed, all, shuffled)
		}
		sorted := slices.Sorted(maps.Values(all))
		for i, name := range sorted {
			if !isName.MatchString(name) || i > 0 && strings.HasPrefix(name+" ", sorted[i-1]+" ") {
				t.Fatalf("seed %d: %q is no name of its own in %q", seed, name, all)
			}
		}
		for route, name := range all {
			_, command := SplitLast(name)
			verb, _, _ := strings.Cut(command, "-")
			isRead := strings.HasPrefix(route, "GET") || strings.HasPrefix(route, "HEAD")
			if usual := usualVerb(verb); !isRead && (usual == "get" || usual == "list") || strings.HasPrefix(route, "DELETE") && readingVerbs.has(verb) {
				t.Fatalf("seed %d: %s is %q", seed, route, name)
			}
		}
	}
}

func TestALongPathGivesABoundedName(t *testing.T) {
	path := strings.Repeat("/a/{b}", 5000)
	if name := resourceNames([]string{"GET " + path})["GET "+path]; len(name) > 100 {
		t.Errorf("the name has %d bytes", len(name))
	}
}

func BenchmarkNamesByResource(b *testing.B) {
	for title, format := range map[string]string{"distinct": "GET /things%d/{id}/parts", "rivals": "GET /v1/{a%d}/things"} {
		for _, count := range []int{1000, 10_000, 100_000} {
			var operations []string
			for i := range count {
				operations = append(operations, fmt.Sprintf(format, i))
			}
			b.Run(fmt.Sprint(title, "/", count), func(b *testing.B) {
				for b.Loop() {
					nameByResource(entriesOf(operations), noLists)
				}
			})
		}
	}
}
