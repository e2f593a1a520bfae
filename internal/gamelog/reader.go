package gamelog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"plumbline/internal/figure"
	"plumbline/internal/textfile"
)

// maxLine is the longest line that is read, in bytes.
const maxLine = 16 << 20

// Problem is a line that could not be used as it stands.
type Problem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
	Damaged bool   `json:"-"` // a record was lost; otherwise this is a warning, as for a last line cut off by a crash
}

// Counts says what became of the lines so far. Empty ones count only in Lines.
type Counts struct {
	Lines      int
	Records    int
	PassedOver int // lines that are no part of the log
	Damaged    int
}

// Options adjusts how a log is read.
type Options struct {
	Header  []string      // KEY=VALUE pairs that override the log's header
	Problem func(Problem) // called for each, in order; may be nil
}

// Reader streams a log's records. The log may be gzipped, in any encoding that package textfile reads, and mixed with
// other lines, and each record may have text before and after it.
type Reader struct {
	Counts
	name    string
	options Options
	raw     io.Reader
	lines   *bufio.Reader
	long    []byte
	header  *Header
	headers int
	parser  parser
	rest    string // of the current line
	used    bool   // the current line has given a record, a header or a problem
	cut     bool   // the current line has no line end
	first   string // the first problem
	err     error  // what follows the current line
}

// NewReader reads from r, which errors call name.
func NewReader(name string, r io.Reader, options Options) *Reader {
	reader := &Reader{name: name, options: options, raw: r, used: true}
	reader.err = reader.adopt(Header{})
	return reader
}

// Header returns the header in force, with its overrides.
func (r *Reader) Header() *Header { return r.header }

func (r *Reader) adopt(h Header) error {
	r.header = &h
	for _, pair := range r.options.Header {
		key, value, found := strings.Cut(pair, "=")
		if !found {
			value = "true"
		}
		if err := h.Set(key, value); err != nil {
			return fmt.Errorf("--header %s: %w", pair, err)
		}
	}
	return nil
}

// Next implements [Records]. A log with no usable line ends with an error that says so.
func (r *Reader) Next() (*Record, error) {
	for {
		if record := r.inLine(); record != nil {
			r.Records++
			record.Line, record.Header = r.Lines, r.header
			return record, nil
		}
		if r.err != nil {
			return nil, r.end()
		}
		r.readLine()
	}
}

func (r *Reader) end() error {
	switch {
	case r.err != io.EOF || r.Records > 0: //nolint:errorlint // a wrapped EOF is a failure
		return r.err
	case r.first != "":
		return fmt.Errorf("%s has no usable line; %s", r.name, r.first)
	}
	return fmt.Errorf(`%s has no usable line among its %s; a log has one JSON object a line, such as {"op":"floor","from":[0,2,0],"got":0}`,
		r.name, figure.Plural(r.Lines, "line"))
}

func (r *Reader) open() error {
	buffered := bufio.NewReaderSize(r.raw, 64<<10)
	var text io.Reader = buffered
	head, err := buffered.Peek(2)
	if string(head) == "\x1f\x8b" {
		text, err = gzip.NewReader(buffered)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	r.lines = bufio.NewReaderSize(textfile.NewReader(text), 64<<10)
	return nil
}

func (r *Reader) readLine() {
	if r.lines == nil {
		if err := r.open(); err != nil {
			r.err = fmt.Errorf("%s: %w", r.name, err)
			return
		}
	}
	line, err := r.lines.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		for r.long = append(r.long[:0], line...); errors.Is(err, bufio.ErrBufferFull); {
			line, err = r.lines.ReadSlice('\n')
			r.long = append(r.long, line[:min(len(line), maxLine-len(r.long))]...)
		}
		line = r.long
	}
	if len(line) > 0 {
		r.Lines++
	}
	switch r.cut = err != nil; {
	case err == nil:
	case errors.Is(err, io.ErrUnexpectedEOF):
		r.report(false, "the compressed file stops short here, as after a crash")
		fallthrough
	case errors.Is(err, io.EOF):
		r.err = io.EOF
	default:
		r.err = fmt.Errorf("%s: after line %d: %w", r.name, r.Lines, err)
		return
	}
	if len(line) == maxLine {
		r.report(true, "it is longer than %s, and only that much is read", figure.Bytes(maxLine))
	}
	r.rest = string(bytes.TrimRight(line, "\n\x00 \t"))
	r.used = r.rest == ""
}

func (r *Reader) report(damaged bool, format string, args ...any) {
	p := Problem{r.Lines, fmt.Sprintf(format, args...), damaged}
	if r.used = true; damaged {
		r.Damaged++
	}
	if r.first == "" {
		r.first = fmt.Sprintf("line %d: %s", p.Line, p.Message)
	}
	if r.options.Problem != nil {
		r.options.Problem(p)
	}
}

// maxFalseStarts bounds the work on a line full of braces.
const maxFalseStarts = 32

// inLine returns the next record in the current line, or nil when that has been dealt with.
func (r *Reader) inLine() *Record {
	p, text := &r.parser, r.rest
	for from, tries := 0, 0; tries < maxFalseStarts; tries++ {
		start := strings.IndexByte(text[from:], '{')
		if start < 0 {
			break
		}
		start += from
		p.object(text, start)
		switch {
		case p.fault != "" && p.isOurs():
			return r.broken(text, start)
		case p.fault != "", !p.isOurs() && p.good&fVersion == 0: // a record may still be inside it
			from = start + 1
		case p.good&fOp == 0 && p.good&fVersion != 0:
			r.used = true
			if err := r.readHeader(text[start:p.at]); err != nil {
				r.rest, r.err = "", fmt.Errorf("%s: line %d: %w", r.name, r.Lines, err)
				return nil
			}
			text, from = text[p.at:], 0
		default:
			r.rest, r.used = text[p.at:], true
			if problem := p.finish(); problem != "" {
				r.report(true, "%s", problem)
				if lost := r.lost(); lost != nil {
					return lost
				}
				text, from, tries = r.rest, 0, 0
				continue
			}
			return &p.record
		}
	}
	r.rest = ""
	if text == "" && r.used {
		return nil
	}
	return r.leftover(text)
}

// leftover deals with text that holds no whole record.
func (r *Reader) leftover(text string) *Record {
	if strings.Contains(text, `{\"`) && (strings.Contains(text, `\"op\"`) || strings.Contains(text, `\"plumbline\"`)) {
		r.rest = strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(text) // a logger has put the record in a string
		return r.inLine()
	}
	start := strings.IndexByte(text, '{')
	if start >= 0 {
		if r.parser.object(text, start); r.parser.fault != "" && startsRecord(text, start, r.cut) {
			return r.broken(text, start)
		}
	}
	switch {
	case start < 0 && strings.Contains(text, `":`) && (strings.Contains(text, `"got"`) || strings.Contains(text, `"op"`)):
		r.report(true, "it is part of a record, with no opening brace; print each record whole, on one line")
	case !r.used:
		r.PassedOver++
	}
	r.used = true
	return nil
}

// startsRecord reports whether an object that breaks off was probably a record or a header.
func startsRecord(text string, start int, cut bool) bool {
	for _, word := range []string{`"op"`, `'op'`, `"plumbline"`, `"frame"`, `"got"`, `{op:`, ` op:`} {
		if strings.Contains(text[start:], word) {
			return true
		}
	}
	return (start == 0 || cut) && strings.HasPrefix(text[start:], `{"`) || cut && start == len(text)-1
}

// broken reports the syntax fault that the parser met, and goes on from any later record in the line.
func (r *Reader) broken(text string, start int) *Record {
	p := &r.parser
	switch {
	case r.cut && p.at >= len(text):
		r.report(false, "the last line is cut off, as after a crash")
	case p.at >= len(text):
		r.report(true, "the record stops short, before %s; print each record whole, on one line", p.fault)
	default:
		r.report(true, "expected %s at %.20q; print valid JSON, with a point in decimals", p.fault, text[p.at:])
	}
	r.rest = ""
	for _, opening := range []string{`{"frame"`, `{"op"`} {
		if next := strings.Index(text[start+1:], opening); next >= 0 {
			r.rest = text[start+1+next:]
			break
		}
	}
	if lost := r.lost(); lost != nil || r.rest == "" {
		return lost
	}
	return r.inLine()
}

// lost returns the record that stands for a damaged write, if its entity is known.
func (r *Reader) lost() *Record {
	p := &r.parser
	if op, known := p.knownOp(); !known || op > Remove || p.good&fID == 0 {
		return nil
	}
	r.Records--
	p.record.Op, p.record.HasFrame = Lost, p.good&fFrame != 0
	return &p.record
}

func (r *Reader) readHeader(object string) error {
	h := Header{Run: r.headers}
	r.headers++
	s := scanner{text: object, at: 1}
	for first := true; s.more(first, '}'); first = false {
		key := s.key()
		if s.null() {
			continue
		}
		value, _ := s.scalar()
		known, err := h.set(key, value)
		switch version, _ := parseInteger(value); {
		case err != nil:
			return err
		case key == "plumbline" && version != Version:
			return fmt.Errorf(`the log is of version %.20s, and this program reads version %d; write "plumbline":%[2]d, or update it`, value, Version)
		case !known && textfile.Nearest(key, HeaderKeys) != "":
			r.report(false, "the header's %.40q is ignored; did you mean %q?", key, textfile.Nearest(key, HeaderKeys))
		}
	}
	return r.adopt(h)
}
