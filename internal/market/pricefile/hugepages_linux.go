package pricefile

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages asks for a long column in 2 MB pages. Faulting it in 4 KB at a time takes as long as parsing it.
func adviseHugePages[T any](column []T) {
	const worthwhile = 4 << 20
	size := cap(column) * int(unsafe.Sizeof(column[0]))
	if size < worthwhile {
		return
	}
	start := unsafe.Pointer(unsafe.SliceData(column))
	toNextPage := -uintptr(start) % uintptr(os.Getpagesize())
	_ = unix.Madvise(unsafe.Slice((*byte)(start), size)[toNextPage:], unix.MADV_HUGEPAGE) // Only advice.
}
