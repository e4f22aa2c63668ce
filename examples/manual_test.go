package examples_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// unindented returns a file's text without the tabs that begin its lines, so that a
// page can quote the inside of a function.
func unindented(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`(?m)^\t+`).ReplaceAllString(string(text), "")
}

func TestManualQuotesCompiledCode(t *testing.T) {
	paths, err := filepath.Glob("*/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var sources []string
	for _, path := range paths {
		sources = append(sources, unindented(t, path))
	}
	for _, page := range []string{"../README.md", "../docs/games.md", "../docs/extending.md"} {
		blocks := regexp.MustCompile("(?s)```go(\n.*?)```").FindAllStringSubmatch(unindented(t, page), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has no Go code", page)
		}
		for _, block := range blocks {
			if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, block[1]) }) {
				t.Errorf("%s shows code that is in no example:%s", page, block[1])
			}
		}
	}
}
