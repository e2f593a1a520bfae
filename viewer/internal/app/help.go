package app

import (
	"fmt"
	"slices"

	"plumbline/overlays"
	"plumbline/viewer/internal/ui"
)

type keyHelp struct{ keys, does string }

var cameraKeys = []keyHelp{
	{"drag", "orbit"},
	{"Shift-drag", "pan; so does the middle button"},
	{"wheel", "zoom toward the pointer"},
	{"right-drag", "look round; WASD and QE fly"},
	{"F", "frame the selection, or the level"},
	{"T", "top view"},
	{"C", "look through the probe, and steer it"},
	{"X", "cut plane"},
	{"B", "back faces"},
}

var windowKeys = []keyHelp{
	{"click", "select; a double click frames"},
	{"Esc", "select nothing"},
	{"Space", "pause or play"},
	{", .", "one tick back, or on"},
	{"Ctrl+O", "open; or drop a file on the window"},
	{"F5", "reload"},
	{"F12", "save a screenshot"},
}

func (a *App) drawHelp() {
	if !a.helping {
		return
	}
	var views []keyHelp
	for _, v := range overlays.Views {
		views = append(views, keyHelp{fmt.Sprintf("%c %s", v.Key, v.Title), v.Question})
	}
	keys := slices.Clone(windowKeys)
	for _, f := range a.features {
		keys = append(keys, f.keys...)
	}
	a.helping = !a.ui.Modal("Help", 860, 560, func(r ui.Rect) {
		a.ui.Panel("help left", r.CutLeft(r.W/2), func() {
			a.listKeys("Views", views)
			a.listKeys("Camera", cameraKeys)
		})
		a.ui.Panel("help right", r, func() { a.listKeys("Selecting, time and files", keys) })
	})
}

func (a *App) listKeys(title string, keys []keyHelp) {
	c := a.ui
	c.Heading(title)
	for _, k := range keys {
		c.Row([]float32{96, 0}, func() {
			c.Label(k.keys, ui.Style{Font: ui.Mono, Color: ui.Accent})
			c.Label(k.does, ui.Style{})
		})
	}
}
