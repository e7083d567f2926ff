package look

import (
	"image"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
	"golang.org/x/image/math/fixed"
)

// icons holds each icon as an outline on a grid of 20 by 20. Drawing kinds and chart types go by their ids.
var icons = map[string]string{
	"cursor":          "M10 3v5M10 12v5M3 10h5M12 10h5",
	"range":           "M4.5 4v12M15.5 4v12M7 10h6M8.5 8l-2 2 2 2M11.5 8l2 2-2 2",
	"trend_line":      "M5.5 14.5l9-9M3 14.5h2.5V17H3zM14.5 3H17v2.5h-2.5z",
	"ray":             "M5.5 14.5L18 2M3 14.5h2.5V17H3z",
	"horizontal_line": "M2 10h6.5M11.5 10H18M8.5 8.5h3v3h-3z",
	"vertical_line":   "M10 2v6.5M10 11.5V18M8.5 8.5h3v3h-3z",
	"rectangle":       "M3.5 5.5h13v9h-13z",
	"channel":         "M3 11l11-8M6 17l11-8",
	"fib_retracement": "M3 3.5h14M3 8.5h14M3 11.5h14M3 16.5h14",
	"fib_extension":   "M9 3.5h8M9 7.5h8M12 12.5h5M2.5 17L7 10l4 6",
	"arrow":           "M4 16L16 4M9.5 4H16v6.5",
	"text":            "M4.5 6.5v-2h11v2M10 4.5v11M7.5 15.5h5",
	"ruler":           "M2.5 13.5l11-11 4 4-11 11zM6 10l2 2M8.5 7.5l1.5 1.5M11 5l2 2",
	"position":        "M3.5 3.5h13v13h-13zM3.5 12.5h13M10 10V6M8 7.7L10 5.7l2 2",
	"path":            "M2.5 15l4-9 4 6 3-7 4 9",
	"magnet":          "M4.5 4v7a5.5 5.5 0 0 0 11 0V4h-3.5v7a2 2 0 0 1-4 0V4zM4.5 7.5H8M12 7.5h3.5",
	"objects":         "M10 3l7.5 4L10 11 2.5 7zM2.5 10.5l7.5 4 7.5-4M2.5 13.7l7.5 4 7.5-4",
	"candles":         "M6.5 3v3M6.5 14v3M4.5 6h4v8h-4zM13.5 5v3M13.5 12.5v3M11.5 8h4v4.5h-4z",
	"indicator":       "M2.5 12c2.5-9 5-9 7.5-2s5 5 7.5-3",
	"analyze":         "M9 3.5A5.5 5.5 0 0 0 3.5 9A5.5 5.5 0 0 0 9 14.5A5.5 5.5 0 0 0 14.5 9A5.5 5.5 0 0 0 9 3.5zM13 13l4 4M6 10.5l2-3 2 2 2-2.5",
	"search":          "M9 3.5A5.5 5.5 0 0 0 3.5 9A5.5 5.5 0 0 0 9 14.5A5.5 5.5 0 0 0 14.5 9A5.5 5.5 0 0 0 9 3.5zM13 13l4 4",
	"news":            "M3.5 4.5h13v11h-13zM6 7.5h8M6 10h8M6 12.5h5",
	"earnings":        "M4 16.5v-5M8 16.5v-8M12 16.5v-6M16 16.5v-12",
	"insider":         "M10 3.5A3 3 0 0 0 7 6.5A3 3 0 0 0 10 9.5A3 3 0 0 0 13 6.5A3 3 0 0 0 10 3.5zM4 16.5c1-6 11-6 12 0",
	"portfolio":       "M2.5 6.5h15v10h-15zM7 6.5v-3h6v3M2.5 11h15",
	"trade":           "M6.5 16.5v-13M3.5 6.5l3-3 3 3M13.5 3.5v13M10.5 13.5l3 3 3-3",
	"price":           "M2.5 10l4-4.5h11v9h-11zM9 10h5.5",
	"calendar":        "M3.5 5.5h13v11h-13zM3.5 9h13M7 3v4M13 3v4",
	"picture":         "M2.5 4.5h15v11h-15zM2.5 13l4.5-4 4 3.5 2.5-2 4 3",
	"chat":            "M3.5 4.5h13v9h-7L6 16.5v-3H3.5z",
	"agent":           "M10 3l1.8 5.2L17 10l-5.2 1.8L10 17l-1.8-5.2L3 10l5.2-1.8z",
	"tool":            "M7 5l-4.5 5L7 15M13 5l4.5 5-4.5 5",
	"command":         "M13 3.5l-6 13",
	"undo":            "M7 4.5L3.5 8 7 11.5M3.5 8H12a4 4 0 0 1 0 8H8",
	"redo":            "M13 4.5L16.5 8 13 11.5M16.5 8H8a4 4 0 0 0 0 8h4",
	"now":             "M5 5l5 5-5 5M10.5 5l5 5-5 5",
	"down":            "M6 8.5l4 4 4-4",
	"up":              "M6 11.5l4-4 4 4",
	"plus":            "M10 4.5v11M4.5 10h11",
	"copy":            "M7.5 7.5h9v9h-9zM4.5 12.5h-1v-9h9v1",
	"close":           "M5.5 5.5l9 9M14.5 5.5l-9 9",
	"check":           "M4.5 10.5l3.5 3.5 7.5-8",
	"waiting":         "M10 3.5A6.5 6.5 0 0 0 3.5 10A6.5 6.5 0 0 0 10 16.5A6.5 6.5 0 0 0 16.5 10A6.5 6.5 0 0 0 10 3.5zM10 6.5V10l2.5 1.5",
	"warning":         "M10 3.5l7.5 13h-15zM10 8.5v3.5M10 14.2v.3",
	"pin":             "M7 3.5h6M8 3.5v5L5.5 12h9L12 8.5v-5M10 12v5",
	"eye":             "M2.5 10C6 3.5 14 3.5 17.5 10 14 16.5 6 16.5 2.5 10zM10 8A2 2 0 0 0 8 10A2 2 0 0 0 10 12A2 2 0 0 0 12 10A2 2 0 0 0 10 8z",
	"hidden":          "M2.5 10C6 3.5 14 3.5 17.5 10 14 16.5 6 16.5 2.5 10zM4 16.5l12-13",
	"locked":          "M5.5 9.5h9v7h-9zM7 9.5V7a3 3 0 0 1 6 0v2.5",
	"unlocked":        "M5.5 9.5h9v7h-9zM7 9.5V6a3 3 0 0 1 5.8-1",
	"edit":            "M4 16l1-4 8.5-8.5 3 3L8 15z",
	"trash":           "M4 5.5h12M8 5.5v-2h4v2M5.5 5.5l.8 11h7.4l.8-11",
	"export":          "M10 12V3.5M7 6.5l3-3 3 3M4.5 11v5.5h11V11",
	"folder":          "M2.5 5h5l2 2h8v8.5h-15z",
	"file":            "M5.5 2.5h6l3.5 3.5v11.5H5.5zM11.5 2.5V6H15",
}

// HasIcon reports whether the set has an icon.
func HasIcon(name string) bool { return icons[name] != "" }

// Icon draws an icon in a tone of the current theme, at a size in pixels. As an SVG resource its lines would not thicken with the display's scale.
func Icon(name string, tone Tone, width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	var outline oksvg.PathCursor
	if err := outline.CompilePath(icons[name]); err != nil {
		panic(err) // the icons are built in
	}
	const grid, stroke = 20, 1.3
	scale := float64(min(width, height)) / grid
	pen := rasterx.NewStroker(width, height, rasterx.NewScannerGV(width, height, picture, picture.Rect))
	pen.SetStroke(fixed.Int26_6(max(stroke*scale, 1.2)*64), 0, rasterx.RoundCap, rasterx.RoundCap, rasterx.RoundGap, rasterx.Round)
	pen.SetColor(Color(tone))
	centred := rasterx.Identity.Translate(float64(width)/2, float64(height)/2).Scale(scale, scale).Translate(-grid/2, -grid/2)
	outline.AddTo(&rasterx.MatrixAdder{Adder: pen, M: centred})
	pen.Draw()
	return picture
}
