package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fenced      = regexp.MustCompile("(?ms)^```.*?^```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
	commandLine = regexp.MustCompile("(?m)(?:^|[`|] ?)plumbline ([^`#|\n]*)")
	flagName    = regexp.MustCompile(`--[a-z][a-z-]*`)
)

// manual returns the text of the README and of each page, by path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "README.md") {
		pages[path] = readText(t, path)
	}
	return pages
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1), func(m []string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-") == anchor
	})
}

func TestManualLinksResolve(t *testing.T) {
	pages, linked := manual(t), map[string]bool{}
	for path, page := range pages {
		for _, m := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(fenced.ReplaceAllString(page, ""), ""), -1) {
			if strings.Contains(m[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(m[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, m[1])
			} else if anchor != "" && !hasAnchor(pages[target], anchor) {
				t.Errorf("%s links to %s, which has no such heading", path, m[1])
			}
			linked[target] = linked[target] || path == "README.md" || filepath.Ext(target) != ".md"
		}
	}
	files, err := filepath.Glob(filepath.Join("docs", "*", "*"))
	if err != nil {
		t.Fatal(err)
	}
	for path := range pages {
		files = append(files, path)
	}
	for _, path := range files {
		if !linked[path] && path != "README.md" {
			t.Errorf("%s is neither a page that the README lists nor a picture in use", path)
		}
	}
}

// TestManualMatchesTheCommands holds the manual to the list of flags that internal/cli's tests keep true.
func TestManualMatchesTheCommands(t *testing.T) {
	flags := map[string][]string{}
	for line := range strings.Lines(readText(t, filepath.Join("testdata", "commands.txt"))) {
		command := strings.Fields(line)[0]
		flags[command] = append(flags[command], flagName.FindAllString(line, -1)...)
	}
	mentioned := []string{"--output"} // always written -o
	for path, page := range manual(t) {
		mentioned = append(mentioned, flagName.FindAllString(page, -1)...)
		for _, m := range commandLine.FindAllStringSubmatch(page, -1) {
			command, _, _ := strings.Cut(m[1], " ")
			if _, ok := flags[command]; !ok {
				command = "open"
			}
			for _, flag := range flagName.FindAllString(m[1], -1) {
				if flag != "--help" && flag != "--version" && !slices.Contains(flags[command], flag) {
					t.Errorf("%s shows %q, but %s has no %s", path, "plumbline "+m[1], command, flag)
				}
			}
		}
	}
	for command, list := range flags {
		for _, flag := range list {
			if !slices.Contains(mentioned, flag) {
				t.Errorf("no page mentions %s %s", command, flag)
			}
		}
	}
}
