package app

import (
	"plumbline/loaders"
	"plumbline/overlays"
	"plumbline/viewer/internal/ui"
)

// features lists the parts of the window. Their controls and inspector sections appear in this order, and the
// last one that wants a click gets it.
var features = []func(*App) feature{
	faultsFeature,
	selfCheckFeature,
	timelineFeature,
	recordFeature,
	selectionFeature,
	logFeature,
	compareFeature,
	entityFeature,
	crowdFeature,
	hashGridFeature,
	lassoFeature,
	queryFeature,
	gridFeature,
	costFeature,
	treeFeature,
	treeToolFeature,
	entityTreeFeature,
	coverageFeature,
	terrainFeature,
	cacheFeature,
	levelFeature,
	whyNotFeature,
	pathsFeature,
}

// feature is a part of the window with state of its own: the places where it takes part in a frame. Any may be
// nil. Except for open and close, they are called only while a level is open.
type feature struct {
	open   func(paths []string) bool // claims files that are not just a level
	opened func(old *overlays.Stage) // a.stage is new; old is the same level before a reload, or nil
	close  func()

	update  func()                        // once a frame, before anything is drawn
	ticked  func()                        // after each tick
	jumped  func()                        // after a seek; a.stage.World may be another world
	retuned func(before loaders.Settings) // the world has new index settings

	controls func()                // sections of the sidebar; show only those of overlays that are on
	inspect  func()                // sections of the inspector; show only those about the selection
	status   func(bar *ui.Rect)    // cuts its widgets off the right of the status bar
	dock     func(window *ui.Rect) // cuts a panel off the window, above the status bar
	float    func(scene ui.Rect)   // dialogs, and cards over the scene
	marks    func() []mark         // signs on the timeline, by position; the timeline asks in every frame

	describe func(t overlays.Target) string            // a target's tooltip, or "" if it is not this feature's
	click    func(thing, surface overlays.Target) bool // claims a left click in the scene
	drag     func(r ui.Response) bool                  // claims this frame's pointer from the camera and from clicks
	escape   func() bool                               // claims the Escape key

	keys []keyHelp
}
