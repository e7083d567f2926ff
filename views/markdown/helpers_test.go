package markdown

import (
	"fmt"
	"image/color"
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
	"github.com/google/go-cmp/cmp"

	"wick/views/look/typeface"
)

func TestMain(m *testing.M) {
	test.NewApp().Settings().SetTheme(dark)
	os.Exit(m.Run())
}

type chatTheme struct {
	fyne.Theme
	variant fyne.ThemeVariant
	size    float32
}

var (
	dark  = &chatTheme{theme.DefaultTheme(), theme.VariantDark, 13}
	light = &chatTheme{theme.DefaultTheme(), theme.VariantLight, 13}
)

func (c *chatTheme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	return c.Theme.Color(name, c.variant)
}

func (*chatTheme) Font(style fyne.TextStyle) fyne.Resource { return typeface.Of(style) }

func (c *chatTheme) Size(name fyne.ThemeSizeName) float32 {
	if name == theme.SizeNameText {
		return c.size
	}
	return c.Theme.Size(name)
}

func viewOf(text string, width float32) *View {
	view := New()
	view.Resize(fyne.NewSize(width, 0))
	view.SetText(text)
	return view
}

func sampleReply(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/reply.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func objectsOf[T fyne.CanvasObject](view *View) (found []T) {
	for _, object := range test.WidgetRenderer(view).Objects() {
		if object, ok := object.(T); ok {
			found = append(found, object)
		}
	}
	return found
}

// textNamed returns the drawn run with exactly this text.
func textNamed(t *testing.T, view *View, want string) *canvas.Text {
	t.Helper()
	for _, text := range objectsOf[*canvas.Text](view) {
		if text.Text == want {
			return text
		}
	}
	t.Fatalf("%q is not drawn in:\n%s", want, describe(view))
	return nil
}

func rightEdge(object fyne.CanvasObject) float32 { return object.Position().X + object.Size().Width }

// describe lists everything that a view puts on the canvas.
func describe(view *View) string {
	var out strings.Builder
	fmt.Fprintln(&out, view.MinSize(), view.page.plainText())
	for _, object := range objectsOf[fyne.CanvasObject](view) {
		fmt.Fprint(&out, object.Position(), object.Size())
		switch object := object.(type) {
		case *canvas.Text:
			fmt.Fprintln(&out, object.Text, object.TextSize, object.TextStyle, object.Color)
		case *canvas.Rectangle:
			fmt.Fprintln(&out, object.FillColor, object.StrokeColor, object.StrokeWidth, object.CornerRadius)
		case *canvas.Raster:
			fmt.Fprintln(&out, object.Generator(int(object.Size().Width), 1))
		case *linkArea:
			fmt.Fprintln(&out, "link", object.address)
		case *copyButton:
			fmt.Fprintln(&out, "copy", view.document.blocks[object.block].copied())
		case *markArea:
			fmt.Fprintln(&out, "mark", object.index)
		}
	}
	return out.String()
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
