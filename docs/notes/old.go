package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// This file is the tool as it was before the move.

var notebook string

func readNotes() ([]string, error) {
	text, err := os.ReadFile(notebook)
	if os.IsNotExist(err) || err == nil && len(text) == 0 {
		return nil, nil
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"), err
}

func newRoot() *cobra.Command {
	root := &cobra.Command{Use: "notes", Short: "Keep notes", SilenceUsage: true}
	root.PersistentFlags().StringVar(&notebook, "notebook", "notes.txt", "the file of notes")
	root.AddCommand(
		&cobra.Command{Use: "add TEXT", Short: "Add a note", Args: cobra.ExactArgs(1), RunE: addNote},
		&cobra.Command{Use: "list", Short: "List the notes", Args: cobra.NoArgs, RunE: printNotes},
		&cobra.Command{Use: "count", Short: "Count the notes", Args: cobra.NoArgs, RunE: printCount},
	)
	return root
}

func addNote(_ *cobra.Command, args []string) error {
	lines, err := readNotes()
	if err != nil {
		return err
	}
	fmt.Println("added note", len(lines)+1)
	return os.WriteFile(notebook, []byte(strings.Join(append(lines, args[0]), "\n")+"\n"), 0o644)
}

func printNotes(*cobra.Command, []string) error {
	lines, err := readNotes()
	for i, line := range lines {
		fmt.Printf("%d. %s\n", i+1, line)
	}
	return err
}

func printCount(*cobra.Command, []string) error {
	lines, err := readNotes()
	fmt.Println(len(lines))
	return err
}
