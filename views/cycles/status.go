package cycles

import (
	"fmt"

	"fyne.io/fyne/v2"

	"wick/views/kit"
	"wick/views/shell"
)

// Counter is the status bar's count of running cycles. It is hidden while there are none.
func Counter(sh *shell.Shell, onResize func()) fyne.CanvasObject {
	button := kit.Hidden(kit.NewButton(kit.Inline, "", sh.Action("show_cycles", nil)))
	sh.OnSync(func() {
		snapshot := sh.Cycles.Snapshot()
		count, label := snapshot.Active(), ""
		if count > 0 {
			label = fmt.Sprintf("%d %s %s", count, map[bool]string{true: "cycle", false: "cycles"}[count == 1], map[bool]string{true: "halted", false: "running"}[sh.Account().Halted])
		}
		if troubled := snapshot.Unwatched(); troubled > 0 {
			label += fmt.Sprintf(", %d not watching", troubled)
		}
		if kit.Any(button.SetLabel(label), kit.Show(button, count > 0)) {
			onResize()
		}
	})
	return button
}
