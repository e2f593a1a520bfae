package ui

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

// Font is one of the three typefaces.
type Font uint8

// The typefaces: Regular for labels, Mono for numbers.
const (
	Regular Font = iota
	Mono
	Bold
)

// Align places text across its rectangle.
type Align uint8

// The alignments.
const (
	AlignLeft Align = iota
	AlignCenter
	AlignRight
)

// Style is how text looks. The zero Style is Regular, FontSize, Ink and left-aligned.
type Style struct {
	Font  Font
	Size  float32
	Color Color
	Align Align
}

func (s Style) size() float32 { return pick(s.Size > 0, s.Size, FontSize) }

type typeface struct {
	outlines *sfnt.Font
	latin    [256]float32 // advances, in ems
}

var typefaces = sync.OnceValue(func() *[3]typeface {
	var faces [3]typeface
	for i, ttf := range [][]byte{goregular.TTF, gomono.TTF, gobold.TTF} {
		f, err := sfnt.Parse(ttf)
		if err != nil {
			panic(err) // the fonts are compiled in
		}
		faces[i].outlines = f
		for r := range faces[i].latin {
			faces[i].latin[r] = emAdvance(f, rune(r))
		}
	}
	return &faces
})

// emAdvance measures a rune that the font lacks as the box that stands for it.
func emAdvance(f *sfnt.Font, r rune) float32 {
	glyph, _ := f.GlyphIndex(nil, r)
	advance, _ := f.GlyphAdvance(nil, glyph, fixed.I(64), font.HintingNone)
	return float32(advance) / (64 * 64)
}

// Outlines returns the font's glyphs, for a painter.
func (f Font) Outlines() *sfnt.Font { return typefaces()[f].outlines }

// Advance returns the width of r in ems. Text is neither hinted nor kerned, so it is the same at every scale.
func (f Font) Advance(r rune) float32 {
	t := &typefaces()[f]
	if r >= 0 && int(r) < len(t.latin) {
		return t.latin[r]
	}
	return emAdvance(t.outlines, r)
}

// TextWidth returns the width of s on one line.
func TextWidth(s string, st Style) float32 {
	var ems float32
	for _, r := range harmless(s) {
		ems += st.Font.Advance(r)
	}
	return ems * st.size()
}

func invisible(r rune) bool {
	return unicode.IsControl(r) || r > 0x7f && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

// harmless composes accents, and spells out characters that would break, hide or reorder a line.
func harmless(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	var b strings.Builder
	for _, r := range norm.NFC.String(s) {
		if invisible(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// fitting returns the length in bytes of the longest prefix of s within width.
func fitting(s string, st Style, width float32) int {
	for i, r := range s {
		if width -= st.Font.Advance(r) * st.size(); width < -0.05 {
			return i
		}
	}
	return len(s)
}

func shorten(s string, st Style, width float32) (string, bool) {
	if fitting(s, st, width) == len(s) {
		return s, false
	}
	if width -= TextWidth("…", st); width < 0 {
		return "", true
	}
	return strings.TrimRight(s[:fitting(s, st, width)], " ") + "…", true
}

// wrap breaks s at newlines and spaces, and inside a word that is wider than a line.
func wrap(s string, st Style, width float32) []string {
	var lines []string
	for line := range strings.SplitSeq(s, "\n") {
		line = harmless(strings.TrimSuffix(line, "\r"))
		for {
			n := fitting(line, st, width)
			if n == len(line) {
				lines = append(lines, line)
				break
			}
			if space := strings.LastIndexByte(line[:n+1], ' '); space > 0 {
				n = space
			} else if n == 0 {
				_, n = utf8.DecodeRuneInString(line)
			}
			lines = append(lines, line[:n])
			if line = strings.TrimLeft(line[n:], " "); line == "" {
				break
			}
		}
	}
	return lines
}
