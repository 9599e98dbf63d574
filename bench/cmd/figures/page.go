package main

import (
	"fmt"
	"os"
	"strings"
)

// blocks holds Markdown by the name of its place in the page.
type blocks map[string]string

const blockEnd = "<!-- end -->"

func blockStart(name string) string { return "<!-- figures: " + name + " -->" }

func block(name, text string) string {
	return blockStart(name) + "\n\n" + strings.TrimSpace(text) + "\n\n" + blockEnd
}

// writeBlocks puts each block in its place. One that the page has no place for is left out, with a note.
func writeBlocks(path string, made blocks) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page := string(old)
	for name, text := range made {
		before, rest, found := strings.Cut(page, blockStart(name))
		if !found {
			fmt.Fprintf(os.Stderr, "figures: %s has no %s\n", path, blockStart(name))
			continue
		}
		inside, after, closed := strings.Cut(rest, blockEnd)
		if !closed || strings.Contains(inside, "<!-- figures:") {
			return fmt.Errorf("%s lacks the %s for %s", path, blockEnd, blockStart(name))
		}
		page = before + block(name, text) + after
	}
	return os.WriteFile(path, []byte(page), 0o644)
}
