package detect

import (
	"io/fs"
	"slices"
	"strings"
)

const azureAssetTag = "7783-7084-3265-9085-8269-3286-77"

// cloudSignal never takes the names Microsoft and Google alone, because Surface
// laptops and Chromebooks carry them too.
func cloudSignal(root fs.FS) Signal {
	namesCloud := func(text string) bool {
		return slices.ContainsFunc(
			[]string{"amazon", "google compute engine", "digitalocean", "linode", "vultr", "hetzner"},
			func(name string) bool { return strings.Contains(text, name) })
	}
	for _, rule := range []struct {
		file    string
		matches func(lowerCase string) bool
	}{
		{"sys/hypervisor/uuid", func(s string) bool { return strings.HasPrefix(s, "ec2") || namesCloud(s) }},
		{"sys/class/dmi/id/product_name", namesCloud},
		{"sys/class/dmi/id/sys_vendor", func(s string) bool {
			return slices.Contains([]string{"amazon ec2", "digitalocean", "hetzner", "linode", "akamai", "vultr"}, s)
		}},
		{"sys/class/dmi/id/chassis_asset_tag", func(s string) bool { return s == azureAssetTag }},
	} {
		content, err := fs.ReadFile(root, rule.file)
		text := strings.TrimSpace(string(content))
		if err == nil && rule.matches(strings.ToLower(text)) {
			return Signal{"cloud", 2, "/" + rule.file + " is " + text}
		}
	}
	return Signal{"cloud", 0, "no cloud vendor in /sys"}
}
