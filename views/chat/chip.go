package chat

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"wick/charts"
	"wick/internal/excerpt"
	"wick/internal/market"
	"wick/variables"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// oldChip is the age from which an unsent chip says how old it is.
const oldChip = time.Minute

func chipLabel(chip variables.Delivery, now time.Time, unsent bool) string {
	label := excerpt.Clip(chip.Label, 35)
	if chip.Form != variables.Whole {
		label += " · " + string(chip.Form)
	}
	if age := now.Sub(chip.AsOf); unsent && age >= oldChip {
		label += " · " + market.Age(age) + " old"
	}
	return label
}

// newChip returns a chip that highlights its place under the pointer and opens on a tap. An unsent one can be removed.
func newChip(panel *Panel, chip variables.Delivery, unsent bool) fyne.CanvasObject {
	sh := panel.shell
	row := kit.Row(3)
	if chip.Pinned && unsent {
		row.Add(kit.NewIcon("pin", look.Accent, 13))
	}
	row.Add(kit.Label(chipLabel(chip, sh.Now(), unsent)).Sized(12))
	body := kit.Pad(9, 2, row)
	if unsent {
		row.Add(kit.IconButton("close", "Remove", 20, func() { panel.replace(chip.ID) }))
		body = kit.Margins(9, 1, 2, 1, row)
	}
	pill := kit.NewPressable(11, body, func() { showChip(panel, chip, unsent) })
	pill.SetTones(look.Raised, look.Outline)
	pill.OnHover = func(inside bool) {
		if sh.Highlight = (charts.Place{}); inside {
			sh.Highlight = chip.Place
		}
		sh.Sync()
	}
	return pill
}

func showChip(panel *Panel, chip variables.Delivery, unsent bool) {
	sh := panel.shell
	sent := map[bool]string{true: "will be", false: "was"}[unsent]
	description := fmt.Sprintf("%s %s, as of %s (%s ago). About %d tokens. ", chip.Symbol, chip.Interval,
		chip.AsOf.In(sh.Settings().Zone()).Format("2 Jan 15:04:05"), market.Age(sh.Now().Sub(chip.AsOf)), chip.Tokens())
	switch chip.Form {
	case variables.Whole:
		description += "This is exactly what " + sent + " sent."
	case variables.Summarised:
		description += "It is too large to send whole, so this summary " + sent + " sent. The model can fetch the rest."
	default:
		description += "It is too large to send, so only its name " + sent + " sent. The model can fetch what you see here, in parts."
		if chip.Prose && unsent {
			description += " The cheap model will try to summarise it."
		}
	}
	var sheet *kit.Sheet
	view := dialogs.NewDataView()
	header := kit.Row(8, kit.Grow(kit.Note(description)), kit.NewButton(kit.Filled, "Copy", func() { sh.Copy(view.Text()) }))
	if unsent {
		header.Add(kit.NewButton(kit.Filled, map[bool]string{false: "Pin", true: "Unpin"}[chip.Pinned], func() {
			sheet.Close()
			chip.Pinned = !chip.Pinned
			panel.replace(chip.ID, chip.Chip)
		}))
		header.Add(kit.NewButton(kit.Filled, "Refresh", func() {
			sheet.Close()
			panel.refresh(chip.Chip)
		}))
	}
	picture := kit.Hidden(&canvas.Image{FillMode: canvas.ImageFillContain})
	picture.SetMinSize(fyne.NewSize(0, 340))
	sheet = sh.Sheet(chip.Label, 820, 600, kit.Column(10, header, picture, kit.Grow(view.Card())))
	sheet.Light = true
	var decoded image.Image
	shell.Go(sh, "", func(context.Context) (text string, err error) {
		if text = chip.Body(); text == "" {
			text = chip.Content
		}
		if chip.Image != nil {
			decoded, err = png.Decode(bytes.NewReader(chip.Image))
		}
		return dialogs.Readable(text), err
	}, func(text string, err error) {
		view.Set(text)
		sh.Fail(err)
		picture.Image = decoded
		kit.Show(picture, decoded != nil)
		sheet.Relayout()
	})
}
