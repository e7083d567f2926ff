package console

import (
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

// replaced keeps the first standard files from the collector, which would close their handles.
var replaced []*os.File

// Attach joins the terminal that started this process, if one did. Pipes and redirections stay as they are.
func Attach() {
	const parentProcess = ^uint32(0)
	if attached, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(uintptr(parentProcess)); attached == 0 {
		return
	}
	for id, file := range map[uint32]**os.File{windows.STD_INPUT_HANDLE: &os.Stdin, windows.STD_OUTPUT_HANDLE: &os.Stdout, windows.STD_ERROR_HANDLE: &os.Stderr} {
		if kind, _ := windows.GetFileType(windows.Handle((*file).Fd())); kind == windows.FILE_TYPE_PIPE || kind == windows.FILE_TYPE_DISK {
			continue
		}
		// Only now can Go see that this is a console, to which it must write UTF-16.
		if handle, err := windows.GetStdHandle(id); err == nil && handle != 0 {
			replaced = append(replaced, *file)
			*file = os.NewFile(uintptr(handle), "console")
		}
	}
}

// Alert shows a message in the system's own box, and reports whether there is such a thing.
func Alert(title, text string) bool {
	_, err := windows.MessageBox(0, windows.StringToUTF16Ptr(text), windows.StringToUTF16Ptr(title), windows.MB_ICONERROR)
	return err == nil
}

// Hide keeps a child process from opening a console window of its own.
func Hide(child *exec.Cmd) {
	if child.SysProcAttr == nil {
		child.SysProcAttr = &windows.SysProcAttr{}
	}
	child.SysProcAttr.CreationFlags |= windows.CREATE_NO_WINDOW
}
