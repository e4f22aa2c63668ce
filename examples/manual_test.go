package examples_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// files returns the text of each file in the project with this extension, without
// the tabs that begin its lines, so that a page can quote the inside of a function.
func files(t *testing.T, extension string) map[string]string {
	t.Helper()
	root, texts, indent := os.DirFS(".."), map[string]string{}, regexp.MustCompile(`(?m)^\t+`)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if base := path.Base(name); base == "node_modules" || base == "target" || base != "." && base[0] == '.' {
			return skip(entry) // Other people's files, which a tool has installed.
		}
		if err != nil || path.Ext(name) != extension {
			return err
		}
		text, err := fs.ReadFile(root, name)
		texts[name] = indent.ReplaceAllString(strings.ReplaceAll(string(text), "\r\n", "\n"), "")
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("%d %s files: %v", len(texts), extension, err)
	}
	return texts
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func TestManualNamesOnlyTestsThatExist(t *testing.T) {
	sources := strings.Join(slices.Collect(maps.Values(files(t, ".go"))), "")
	for page, text := range files(t, ".md") {
		for _, name := range regexp.MustCompile("`(Test[A-Z]\\w+)`").FindAllStringSubmatch(text, -1) {
			if !strings.Contains(sources, "func "+name[1]+"(") {
				t.Errorf("%s names %s, which does not exist", page, name[1])
			}
		}
	}
}

func TestManualQuotesCompiledCode(t *testing.T) {
	sources := slices.Collect(maps.Values(files(t, ".go")))
	for page, text := range files(t, ".md") {
		for _, block := range regexp.MustCompile("(?s)```go(\n.*?)```").FindAllStringSubmatch(text, -1) {
			if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, block[1]) }) {
				t.Errorf("%s shows code that is in no Go file:%s", page, block[1])
			}
		}
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages := files(t, ".md")
	for page, text := range pages {
		text = regexp.MustCompile("(?s)```.*?```").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(text, -1) {
			target := page
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			if _, err := os.Stat(path.Join("..", target)); err != nil || link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s has the broken link %s", page, link[0])
			}
		}
	}
}

func anchors(page string) (all []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\pL\d -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}
