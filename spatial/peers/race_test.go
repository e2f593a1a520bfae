package main

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

func steady(peer, config string, took time.Duration, answers ...float64) *runner {
	return &runner{peer: peer, config: config, run: func() time.Duration { return took }, answers: func() []float64 { return answers }}
}

func TestEachPeerIsJudgedByItsFastestConfiguration(t *testing.T) {
	h := harness{rounds: 5, log: io.Discard}
	err := h.race(contest{name: "case", ours: steady("", "", 10, 1), peers: []*runner{
		steady("a", "slow", 90, 1), steady("a", "fast", 25, 1), steady("a", "close", 26, 1), steady("b", "only", 5, 1),
	}})
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	writeJSON(&got, job{name: "job"}, h.rows)
	want := `{"job":"job","case":"case","peer":"a","ratio":2.5}` + "\n" + `{"job":"job","case":"case","peer":"b","ratio":0.5}` + "\n"
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestAPeerThatAnswersDifferentlyGetsNoRow(t *testing.T) {
	for _, answers := range [][]float64{{1, 2.5}, {1}, nil} {
		h := harness{rounds: 1, log: io.Discard}
		err := h.race(contest{ours: steady("", "", 1, 1, 2), peers: []*runner{steady("a", "", 1, answers...)}, tolerance: 0.1})
		if !errors.Is(err, errDiffer) || len(h.rows) != 0 {
			t.Errorf("answers %v give the error %v and %d rows", answers, err, len(h.rows))
		}
	}
}

func TestMissingLevelsAreNamed(t *testing.T) {
	h := harness{levels: t.TempDir()}
	if err := floorJob(&h); err == nil || !strings.Contains(err.Error(), h.levels) || !strings.Contains(err.Error(), "--levels") {
		t.Errorf("got %v", err)
	}
}
