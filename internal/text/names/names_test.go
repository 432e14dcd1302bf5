package names

import (
	"slices"
	"testing"
)

func TestEachStyleOfAName(t *testing.T) {
	for _, tt := range []struct{ name, kebab, slug, variable string }{
		{"", "", "", ""},
		{"myTool", "my-tool", "my-tool", "MY_TOOL"},
		{"page_Size", "page-size", "page-size", "PAGE_SIZE"},
		{"S3Bucket", "s3-bucket", "s3-bucket", "S3_BUCKET"},
		{"HTTPServer", "http-server", "http-server", "HTTP_SERVER"},
		{"ImageURLs", "image-urls", "image-urls", "IMAGE_URLS"},
		{"IPv6", "ipv6", "ipv6", "IPV6"},
		{"OAuthToken", "oauth-token", "oauth-token", "OAUTH_TOKEN"},
		{"page[size]", "page[size]", "page-size", "PAGE_SIZE"},
		{"_a__b", "-a--b", "a-b", "A_B"},
		{"caféÉté", "café-été", "café-été", "CAF_T"},
	} {
		got := []string{Kebab(tt.name), Slug(tt.name), Variable(tt.name)}
		if want := []string{tt.kebab, tt.slug, tt.variable}; !slices.Equal(got, want) {
			t.Errorf("%q: Kebab, Slug and Variable give %q, want %q", tt.name, got, want)
		}
	}
}

func TestCamelJoinsTheWordsOfAFlag(t *testing.T) {
	for flag, want := range map[string]string{"page-size": "pageSize", "--dry-run": "dryRun", "db.max_age": "dbMaxAge", "URL": "URL"} {
		if got := Camel(flag); got != want {
			t.Errorf("Camel(%q) = %q, want %q", flag, got, want)
		}
	}
}

func TestSplittingKeepsTheCase(t *testing.T) {
	const text = " getCafé/v2_x.y"
	if got, want := Split(text), []string{"getCafé", "v2", "x", "y"}; !slices.Equal(got, want) {
		t.Errorf("Split = %q, want %q", got, want)
	}
	if got, want := SplitASCII(text, "_"), []string{"getCaf", "v2_x", "y"}; !slices.Equal(got, want) {
		t.Errorf("SplitASCII = %q, want %q", got, want)
	}
}

func TestFoldingDropsCaseAndSeparators(t *testing.T) {
	for _, tt := range []struct{ name, fold, key, letters string }{
		{"", "", "", ""},
		{"Page-size", "pagesize", "pagesize", "pagesize"},
		{"_dry_Run", "dryrun", "_dryrun", "dryrun"},
		{"@odata.next2", "@odata.next2", "@odata.next2", "odatanext"},
	} {
		got := []string{Fold(tt.name), FoldKey(tt.name), Letters(tt.name)}
		if want := []string{tt.fold, tt.key, tt.letters}; !slices.Equal(got, want) {
			t.Errorf("%q: Fold, FoldKey and Letters give %q, want %q", tt.name, got, want)
		}
	}
}
