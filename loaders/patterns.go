package loaders

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// match reports whether all of name fits pattern, in which * is any text, ? is one character, and a backslash makes
// the next character plain. Case counts.
func match(pattern, name string) bool {
	p, n := []rune(pattern), []rune(name)
	i, j, star, resume := 0, 0, -1, 0
	for j < len(n) {
		escaped := i+1 < len(p) && p[i] == '\\'
		switch {
		case escaped && p[i+1] == n[j]:
			i, j = i+2, j+1
		case i < len(p) && p[i] == '*':
			i++
			star, resume = i, j
		case !escaped && i < len(p) && (p[i] == '?' || p[i] == n[j]):
			i, j = i+1, j+1
		case star >= 0:
			resume++
			i, j = star, resume
		default:
			return false
		}
	}
	return strings.Trim(string(p[i:]), "*") == ""
}

// Literal returns the pattern that matches name alone.
func Literal(name string) string { return escapeWildcards.Replace(name) }

var escapeWildcards = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`)

// ruledPrefix starts the Rule of a mesh whose role the rules file chose.
const ruledPrefix = "rules file: "

// patterns is a table of the rules file. An exact name beats a pattern, and a longer pattern a shorter one.
type patterns struct {
	values map[string]string
	wild   []string
	used   map[string]bool
}

func compile(table map[string]string) *patterns {
	p := &patterns{values: table, used: map[string]bool{}}
	for pattern := range table {
		if strings.ContainsAny(pattern, `*?\`) {
			p.wild = append(p.wild, pattern)
		}
	}
	weight := func(s string) int { return len(s) - strings.Count(s, "*") }
	slices.SortFunc(p.wild, func(a, b string) int { return cmp.Or(weight(b)-weight(a), strings.Compare(a, b)) })
	return p
}

// find returns the best entry for a name, which also goes by an alias that only matches exactly.
func (p *patterns) find(name, alias string) (pattern, value string) {
	if len(p.values) == 0 {
		return "", ""
	}
	consider := func(candidate string) {
		if v, ok := p.values[candidate]; ok {
			if p.used[candidate] = true; value == "" {
				pattern, value = candidate, v
			}
		}
	}
	consider(Literal(alias))
	consider(Literal(name))
	for _, candidate := range p.wild {
		if match(candidate, name) {
			consider(candidate)
		}
	}
	return pattern, value
}

func (p *patterns) role(kind, name, alias string) choice {
	pattern, value := p.find(name, alias)
	if value == "" {
		return choice{}
	}
	return choice{roleNames[value], fmt.Sprintf("%s%s %q", ruledPrefix, kind, pattern)}
}

func (p *patterns) unused(table string) (entries []string) {
	for _, pattern := range slices.Sorted(maps.Keys(p.values)) {
		if !p.used[pattern] {
			entries = append(entries, fmt.Sprintf("[%s] entry %q", table, pattern))
		}
	}
	return entries
}
