//go:build !ci

package views

import "github.com/go-gl/glfw/v3.3/glfw"

// askForFlatWindows leaves the depth and stencil buffers out of the windows shown from now on.
// The toolkit draws in neither but clears them for every frame, which without a GPU is a fifth of its cost.
func askForFlatWindows() {
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
}

const canShowWindows = true
