package views_test

import (
	"testing"

	"fyne.io/fyne/v2"

	"wick/app/apptest"
	"wick/views/kit"
	"wick/views/viewtest"
)

func TestTheSECsContactAddressIsSetInTheWindow(t *testing.T) {
	ui := viewtest.Open(t)
	ui.Ctrl(fyne.KeyComma)
	ui.Tap("Data keys")
	ui.Fill("you@", " trader@mail.example ")
	ui.Tap("Save")
	ui.See("Saved.")
	if ui.Restart(); ui.Settings().SECContact != "trader@mail.example" {
		t.Errorf("the address is %q", ui.Settings().SECContact)
	}
}

func TestAnUnsavedPromptOutlastsARestart(t *testing.T) {
	ui := viewtest.Open(t)
	editor := func() *kit.Entry {
		ui.Tap("Settings")
		ui.Tap("Prompts")
		ui.Until("the prompt", ui.Settled)
		return viewtest.All[*kit.Entry](ui)[0]
	}
	editor().SetText("Be brief.")
	ui.Restart()
	apptest.Equal(t, "the prompt", editor().Text, "Be brief.")
	ui.See("not saved yet")
	ui.Tap("Save")
	ui.See("Saved.")
	field := viewtest.All[*kit.Entry](ui)[0]
	field.SetText("Be brief. Oops")
	ui.Tap("Discard changes")
	ui.Until("the saved prompt", func() bool { return field.Text == "Be brief." })
	ui.Tap("Reset…")
	ui.See("is deleted")
	ui.Tap("Reset")
	ui.See("Back to the original prompt.")
}
