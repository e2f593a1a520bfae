package ui_test

import (
	"fmt"
	"testing"

	"plumbline/viewer/internal/ui"
	"plumbline/viewer/internal/ui/uitest"
)

func TestLongTable(t *testing.T) {
	selected, activated, asked := -1, -1, 0
	var order ui.Sort
	var got ui.Picked
	var arrows, space bool
	d := uitest.Widgets(t, func(c *ui.Context) {
		asked = 0
		got = c.List("rows", ui.List{
			Count: 100_000, Selected: &selected, Sort: &order,
			Columns: []ui.Column{{Title: "Name"}, {Title: "Tests", Width: 80}},
			Item: func(i int) ui.Item {
				asked++
				return ui.Item{Cells: []string{fmt.Sprint("row ", i), "14"}, Swatch: ui.Hit}
			},
		})
		activated = max(activated, got.Activated)
		arrows, space = arrows || c.Pressed(ui.KeyDown), space || c.Pressed(ui.KeySpace)
	})
	want(t, "only rows in view are asked for", asked <= 20, true)
	d.DoubleClick("row 3")
	want(t, "hovered, selected and activated", [3]int{got.Hovered, selected, activated}, [3]int{3, 3, 3})
	d.Press(ui.KeyEnd, ui.KeyDown, ui.KeyUp, ui.KeyEnter, ui.KeySpace)
	want(t, "activated by keyboard", activated, 99_998)
	want(t, "the application gets Space and not the arrows", space && !arrows, true)
	want(t, "last row in view", d.Has("row 99999"), true)
	selected = 5000
	d.Step(1)
	d.Scroll(d.Find("row 5000").Center(), 5)
	want(t, "scrolled up ten rows", d.Has("row 4990") && !d.Has("row 4989"), true)
	d.Click("Tests")
	want(t, "order", order, ui.Sort{Column: 1})
	d.Click("Tests")
	want(t, "order", order, ui.Sort{Column: 1, Descending: true})
	d.Check()
}

func TestTree(t *testing.T) {
	open, hidden, selected := false, false, -1
	d := uitest.Widgets(t, func(c *ui.Context) {
		hidden = hidden != c.TreeRow("root", ui.Item{Cells: []string{"Root"}, Action: ui.IconEye, ActionLabel: "Hide"}, false).Action
		got := c.List("tree", ui.List{Count: 1, Tree: true, Selected: &selected, Item: func(int) ui.Item {
			return ui.Item{Cells: []string{"Hall"}, Branch: true, Open: open}
		}})
		open = open != (got.Toggled == 0)
	})
	d.Click("Expand")
	d.Click("Hide")
	want(t, "open, hidden and selected", fmt.Sprint(open, hidden, selected), "true true -1")
	d.Click("Hall")
	d.Press(ui.KeyLeft, ui.KeyLeft)
	want(t, "open after Left", open, false)
}
