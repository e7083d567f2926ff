//go:build ci

package views

// The software driver has no frame buffer to choose.
func askForFlatWindows() {}

const canShowWindows = false
