// Package clipboard puts a picture on the system clipboard, where the window toolkit can put only text.
package clipboard

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"wick/internal/console"
)

// CopyPNG hands a PNG to the system's own clipboard program, on its standard input.
func CopyPNG(ctx context.Context, picture []byte) error {
	program, input := []string{"xclip", "-selection", "clipboard", "-target", "image/png"}, picture
	switch {
	case runtime.GOOS == "darwin":
		program, input = []string{"osascript", "-"}, []byte("set the clipboard to «data PNGf"+hex.EncodeToString(picture)+"»")
	case runtime.GOOS == "windows":
		program = []string{"powershell", "-NoProfile", "-NonInteractive", "-STA", "-WindowStyle", "Hidden", "-Command",
			"Add-Type -AssemblyName System.Windows.Forms, System.Drawing; " +
				"$png = [IO.MemoryStream]::new([Convert]::FromBase64String([Console]::In.ReadToEnd())); " +
				"[Windows.Forms.Clipboard]::SetImage([Drawing.Image]::FromStream($png))"}
		input = base64.StdEncoding.AppendEncode(nil, picture)
	case os.Getenv("WAYLAND_DISPLAY") != "":
		program = []string{"wl-copy", "--type", "image/png"}
	}
	command := exec.CommandContext(ctx, program[0], program[1:]...)
	console.Hide(command)
	command.Stdin = bytes.NewReader(input)
	switch err := command.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("copying a picture needs the program %s; install it, or save the picture instead", program[0])
	case err != nil:
		return fmt.Errorf("%s could not copy the picture (%w); save it instead", program[0], err)
	}
	return nil
}
