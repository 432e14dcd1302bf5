package windows

import (
	"strings"
	"testing"
)

func TestPathsAreReadAsWindowsReadsThem(t *testing.T) {
	u := newUser(t)
	for path, want := range map[string]string{
		`sub/file`:          u.dir + `\sub\file`,
		`\data\file`:        `C:\data\file`,
		`/data/file`:        `C:\data\file`,
		`\..\file`:          `C:\file`,
		`C:..\file`:         u.home + `\file`,
		`c:file`:            u.dir + `\file`,
		`D:file`:            `D:\file`,
		`D:\data\file`:      `D:\data\file`,
		`\\host\share\file`: `\\host\share\file`,
		`~\file`:            u.home + `\file`,
	} {
		u.expect(want, "resolve", path)
	}
}

func TestFilesAreFoundFromTheTopOfTheDrive(t *testing.T) {
	u := newUser(t)
	top := strings.TrimPrefix(u.home, "C:")
	u.write(u.home+`\c.yaml`, "options: {region: west}")
	for _, path := range []string{top + `\c.yaml`, strings.ReplaceAll(top, `\`, "/") + "/c.yaml", `C:..\c.yaml`} {
		u.expect("west", "region", "--config", path)
		u.expect("options: {region: west}", "read", path)
	}
	u.run("man", "--dir", top+`\man`)
	u.expectIn(u.read(u.home+`\man\tool.1`), ".TH")
}

func TestAPathInAConfigFileIsOnThatFilesDrive(t *testing.T) {
	u := newUser(t)
	u.write(`D:\team\c.yaml`, `options: {ca-file: '\certs\ca.pem'}`)
	u.expectIn(u.run("config", "get", "ca-file", "--config", `D:\team\c.yaml`), `"D:\\certs\\ca.pem"`)
}
