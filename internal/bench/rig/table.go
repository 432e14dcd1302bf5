package rig

import (
	"fmt"
	"strings"
)

// Table prints a heading and the head of a Markdown table.
func Table(title string, columns ...any) {
	fmt.Printf("\n## %s\n\n", title)
	Row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

// Row prints a row of the current table.
func Row(cells ...any) {
	for _, cell := range cells {
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}
