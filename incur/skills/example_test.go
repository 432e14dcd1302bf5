package skills_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/skills"
)

func ExampleInstall() {
	app := incur.New("notes", incur.Options{Summary: "Keep short notes"})
	app.Add(incur.Command[incur.None, []string]{
		Name: "list", Summary: "List the notes", Effect: incur.ReadOnly,
		Run: func(*incur.Context[incur.None]) ([]string, error) { return []string{"buy milk"}, nil },
	})
	skills.Install(app, skills.Options{
		Description: "Keep short notes. Use when the user asks to remember or recall something.",
	})

	project, _ := os.MkdirTemp("", "project")
	defer os.RemoveAll(project)
	app.Run(context.Background(), incur.Process{Args: []string{"skills", "add", "--project"}, Dir: project})

	text, _ := os.ReadFile(filepath.Join(project, ".agents", "skills", "notes", "SKILL.md"))
	frontMatter, _, _ := strings.Cut(string(text), "\n\n")
	fmt.Println(frontMatter)
	// Output:
	// ---
	// name: notes
	// description: Keep short notes. Use when the user asks to remember or recall something.
	// ---
}
