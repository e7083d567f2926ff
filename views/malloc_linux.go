//go:build !ci

package views

/*
#include <malloc.h>

// Without a GPU, Mesa allocates and frees megabytes for each frame. By default glibc hands them back
// to the kernel every time, and faulting them in again is a sixth of the UI thread's work.
static void keep_freed_memory(void) {
#ifdef __GLIBC__
	mallopt(M_MMAP_THRESHOLD, 16 << 20);
	mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}
*/
import "C"

func init() { C.keep_freed_memory() }
