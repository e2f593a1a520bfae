package uitest

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plumbline/viewer/internal/ui"
)

func TestFaults(t *testing.T) {
	c := ui.New(nil)
	d := New(t, 200, 200, func(in ui.Input) ui.Frame {
		c.Begin(in)
		text := func(s string, x, y float32) { c.Text(ui.Rect{X: x, Y: y, W: 100, H: 20}, s, ui.Style{}) }
		text("under", 0, 0)
		text("over", 10, 5)
		text("outside", 180, 30)
		c.Clip(ui.Rect{Y: 60, W: 10, H: 20}, func() { text("clipped", 0, 60) })
		text("covered", 0, 100)
		c.Fill(ui.Rect{Y: 100, W: 100, H: 20}, 0, ui.Surface)
		text("fine", 0, 100)
		return c.End()
	})
	var culprits []string
	for _, fault := range d.Faults() {
		culprits = append(culprits, strings.Fields(fault)[0])
	}
	if got := strings.Join(culprits, " "); got != `"under" "outside" "clipped"` || d.Has("covered") {
		t.Errorf("faults %q among %q", d.Faults(), d.Texts())
	}

	path := filepath.Join(t.TempDir(), "window.png")
	d.Save(path)
	data, _ := os.ReadFile(path)
	if size, err := png.DecodeConfig(strings.NewReader(string(data))); err != nil || size.Width != 200 {
		t.Errorf("saved %v, %v", size, err)
	}
}
