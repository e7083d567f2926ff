package views_test

import (
	"testing"

	"fyne.io/fyne/v2"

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
