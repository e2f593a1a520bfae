package overlays

import "testing"

func TestStagePicture(t *testing.T) {
	s := houseStage(t, "entities", "probe")
	advance(t, s, 30)
	golden(t, "stage", s)
}
