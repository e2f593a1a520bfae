package viewer

import (
	"testing"
	"time"

	"plumbline/viewer/internal/ui"
)

func TestAnUntouchedWindowDozesAndAnyChangeWakesIt(t *testing.T) {
	for name, change := range map[string]sample{
		"pointer": {Input: ui.Input{Pointer: ui.Point{X: 1}}},
		"key":     {Input: ui.Input{Keys: []ui.Key{"Space"}}},
		"size":    {Input: ui.Input{Size: ui.Point{X: 1}}},
		"click":   {pressed: [3]bool{true}, released: [3]bool{true}},
		"picture": {},
	} {
		var d dozer
		frames, now := 0, time.Duration(0)
		for ; now < 12*time.Second; now += dozePoll {
			if run, _ := d.filter(sample{Input: ui.Input{Time: now}}, false); now >= 2*time.Second {
				frames += len(run)
			}
		}
		if frames != 20 {
			t.Errorf("%d frames in ten idle seconds", frames)
		}
		change.Time = now
		if run, dozing := d.filter(change, name == "picture"); dozing || len(run) == 0 || run[0].Time != now || len(run[0].Keys) > 0 {
			t.Errorf("%s: dozing is %v, and the frames are %+v", name, dozing, run)
		}
	}
}
