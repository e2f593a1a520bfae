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
	{"right-drag", "look round; WASD and QE fly, Shift hurries"},
	{"F", "frame the selection, or the level"},
	{"T", "top view"},
	{"C", "look through the probe, and steer it"},
	{"X", "cut plane"},
	{"B", "back faces"},
}

var selectingKeys = []keyHelp{
	{"click", "select; a double click frames"},
	{"Esc", "select nothing"},
}

var timeKeys = []keyHelp{
	{"Space", "pause or play"},
	{", .", "one tick back, or on"},
	{"Shift+, .", "go to the start; to the end, or live"},
	{"M", "mark this tick, or edit its marker"},
	{"[ ]", "previous and next mark"},
	{"L", "hide or show the timeline"},
	{"Ctrl+R", "start or stop recording"},
	{"Ctrl+S", "save what the timeline holds"},
}

var windowKeys = []keyHelp{
	{"Ctrl+O", "open; or drop a file on the window"},
	{"F5", "reload"},
	{"F12", "save a screenshot"},
	{"? F1", "this help"},
	{"Ctrl+Q", "quit"},
}

const helpRow = 16

func (a *App) drawHelp() {
	if !a.helping {
		return
	}
	var views []keyHelp
	for _, v := range overlays.Views {
		views = append(views, keyHelp{fmt.Sprintf("%c %s", v.Key, v.Title), v.Question})
	}
	keys := slices.Clone(selectingKeys)
	for _, f := range a.features {
		keys = append(keys, f.keys...)
	}
	a.helping = !a.ui.Modal("Help", 860, 572, func(r ui.Rect) {
		a.ui.Panel("help left", r.CutLeft(r.W/2), func() {
			a.listKeys("Views", views)
			a.listKeys("Camera", cameraKeys)
			a.listKeys("Files and the window", windowKeys)
		})
		a.ui.Panel("help right", r, func() {
			a.listKeys("Selecting and asking", keys)
			a.listKeys("Time", timeKeys)
		})
	})
}

func (a *App) listKeys(title string, keys []keyHelp) {
	c := a.ui
	c.Heading(title)
	for _, k := range keys {
		r := c.Next(0, helpRow)
		c.Text(r.CutLeft(100), k.keys, ui.Style{Font: ui.Mono, Color: ui.Accent})
		c.Text(r, k.does, ui.Style{})
	}
}
