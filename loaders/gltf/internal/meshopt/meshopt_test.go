package meshopt

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

// sample is a stream, with the reference decoder's output or its digest. See ../../testdata/make.mjs.
type sample struct {
	Stream
	Name, Digest string
	Want         []byte
}

func samples(tb testing.TB) (all []sample) {
	text, err := os.ReadFile("testdata/streams.json")
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return all
}

func TestEqualsTheReferenceDecoder(t *testing.T) {
	for _, s := range samples(t) {
		got, err := s.Decode()
		if err != nil || s.Want == nil && fmt.Sprintf("%.8x", sha256.Sum256(got)) != s.Digest {
			t.Errorf("%s: wrong digest, or %v", s.Name, err)
			continue
		}
		// The specification lets these filters be one step off.
		for at, size := 0, s.Stride/4; at < len(s.Want); at += size {
			off := int16(int8(got[at] - s.Want[at]))
			if size == 2 {
				off = int16(le.Uint16(got[at:]) - le.Uint16(s.Want[at:]))
			}
			if off < -1 || off > 1 {
				t.Fatalf("%s: byte %d is %d off", s.Name, at, off)
			}
		}
	}
}

func TestWrongLengthsAreRefused(t *testing.T) {
	for _, s := range samples(t) {
		whole := s.Data
		for _, n := range []int{0, 1, 17, len(whole) / 2, len(whole) - 1, len(whole) + 1} {
			s.Data = append(whole, 0)[:n]
			if _, err := s.Decode(); err == nil {
				t.Errorf("%s: %d of %d bytes were accepted", s.Name, n, len(whole))
			}
		}
	}
}

func TestCheck(t *testing.T) {
	data := func(first byte) []byte { return append([]byte{first}, make([]byte, 40)...) }
	for want, s := range map[string]Stream{
		"not a mode":             {"STRIPS", "", 3, 4, data(0xa0)},
		"not a filter":           {"ATTRIBUTES", "BLUR", 3, 4, data(0xa0)},
		"3 elements of 6 bytes":  {"ATTRIBUTES", "", 3, 6, data(0xa0)},
		"3 elements of 4 bytes":  {"ATTRIBUTES", "QUATERNION", 3, 4, data(0xa0)},
		"4 elements of 2 bytes":  {"TRIANGLES", "", 4, 2, data(0xe1)},
		"does not start as":      {"INDICES", "NONE", 3, 4, data(0xe1)},
		"version 2":              {"ATTRIBUTES", "", 3, 4, data(0xa2)},
		"cannot hold 900000000 ": {"ATTRIBUTES", "", 9e8, 4, data(0xa1)},
		"cannot hold 90000 ":     {"TRIANGLES", "", 9e4, 4, data(0xe1)},
	} {
		if err := s.Check(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.Mode, s.Filter, s.Count, s.Stride, s.Data)
	}
	f.Fuzz(func(t *testing.T, mode, filter string, count, stride int, data []byte) {
		s := Stream{mode, filter, count, stride, data}
		if out, err := s.Decode(); err == nil && (len(out) != count*stride || len(out) > 1024*len(data)) {
			t.Fatalf("%d bytes from %d, for %d elements of %d", len(out), len(data), count, stride)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	all, size := samples(b), 0
	for b.Loop() {
		size = 0
		for _, s := range all {
			out, _ := s.Decode()
			size += len(out)
		}
	}
	b.SetBytes(int64(size))
}
