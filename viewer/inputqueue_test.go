package viewer

import (
	"fmt"
	"slices"
	"testing"

	"plumbline/viewer/internal/ui"
)

// drain lists the events in the waiting frames.
func drain(q *inputQueue) (events []string, frames int) {
	var down bool
	for ; len(q.waiting) > 0; frames++ {
		in, _ := q.pop()
		if in.Down[0] != down {
			down = in.Down[0]
			events = append(events, fmt.Sprint("down ", down, " at ", in.Pointer.X))
		}
		if len(in.Keys)+len(in.Runes) > 0 {
			events = append(events, fmt.Sprintf("%d %v %s", in.Mods, in.Keys, string(in.Runes)))
		}
		if in.Wheel.Y != 0 {
			events = append(events, fmt.Sprint("wheel ", in.Wheel.Y))
		}
	}
	return events, frames
}

func TestNoInputIsLostWhileAFrameIsSlow(t *testing.T) {
	left := [3]bool{true}
	at := func(x float32, down bool) sample {
		return sample{Input: ui.Input{Pointer: ui.Point{X: x}, Down: [3]bool{down}}}
	}
	key := func(k ui.Key, text string) sample {
		return sample{Input: ui.Input{Keys: []ui.Key{k}, Runes: []rune(text)}}
	}
	wheel := sample{Input: ui.Input{Wheel: ui.Point{Y: 1}}}
	for name, tc := range map[string]struct {
		ticks []sample
		want  []string
	}{
		"a click within a tick": {
			[]sample{{Input: at(5, false).Input, pressed: left, released: left}, at(9, false)},
			[]string{"down true at 5", "down false at 5"},
		},
		"a release and a press within a tick": {
			[]sample{at(1, true), {Input: at(2, true).Input, pressed: left, released: left}},
			[]string{"down true at 1", "down false at 2", "down true at 2"},
		},
		"a drag": {
			[]sample{at(1, false), at(2, true), at(3, true), at(4, true), at(5, false), at(6, false)},
			[]string{"down true at 2", "down false at 5"},
		},
		"typing": {
			[]sample{key("A", "a"), {}, key("B", "b"), key("B", "b"), key(ui.KeyBackspace, ""), key("C", "c")},
			[]string{"0 [A B] ab", "0 [B] b", "0 [Backspace] ", "0 [C] c"},
		},
		"a shortcut and typing within a tick": {
			[]sample{{Input: ui.Input{Mods: ui.Ctrl, Keys: []ui.Key{"A", "X"}, Runes: []rune("x")}, ctrlReleased: true}},
			[]string{"2 [A] ", "0 [X] x"},
		},
		"the wheel": {[]sample{wheel, {}, wheel}, []string{"wheel 2"}},
	} {
		q := newInputQueue()
		for _, tick := range tc.ticks {
			q.push(tick)
		}
		if got, _ := drain(q); !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestMovementDoesNotPileUp(t *testing.T) {
	q := newInputQueue()
	for x := range 1000 {
		q.push(sample{Input: ui.Input{Pointer: ui.Point{X: float32(x)}}})
	}
	if _, frames := drain(q); frames != 1 {
		t.Errorf("%d frames wait, want 1", frames)
	}
	q.close()
	if _, ok := q.pop(); ok {
		t.Error("a closed queue gave input")
	}
}
