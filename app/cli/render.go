package cli

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wick/app"
	"wick/charts"
	"wick/charts/paint"
)

func (p *Program) renderCommand() *cobra.Command {
	var s selection
	var path, size string
	cmd := &cobra.Command{
		Use: "render SOURCE -o FILE.png", Short: "Draw a chart into a PNG file", Args: arguments(1, maxFiles),
		Example: "  wick render demo:ALPHA -o chart.png --indicator 'ema(21)' --indicator rsi",
		RunE: func(cmd *cobra.Command, sources []string) error {
			const least, most = 200, 8192
			across, down, _ := strings.Cut(strings.ToLower(size), "x")
			width, _ := strconv.Atoi(across) // a failure gives 0, which is refused below
			height, _ := strconv.Atoi(down)
			if min(width, height) < least || max(width, height) > most {
				return fmt.Errorf("--size %q is not a size; write it as 1600x900, with sides from %d to %d", size, least, most)
			}
			if !strings.HasSuffix(strings.ToLower(path), ".png") {
				return fmt.Errorf("name the picture to write with -o FILE.png, not %q", path)
			}
			return p.withDesk(func(desk *app.Desk) error {
				series, err := p.load(cmd, desk, &s, sources, 200, 200)
				if err != nil {
					return err
				}
				frame := paint.Frame{Width: width, Height: height, Scale: max(1, float64(min(width/1600, height/900))), Palette: paint.Dark, Zone: desk.Settings().Zone()}
				if desk.Settings().Theme == "light" {
					frame.Palette = paint.Light
				}
				scene := charts.Still(*series, s.specs, min(s.last, series.Len()))
				frame.View = scene.Chart.View
				var encoded bytes.Buffer
				if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, new(paint.Painter).Paint(scene, frame)); err != nil {
					return err
				}
				if err := os.WriteFile(path, encoded.Bytes(), 0o666); err != nil {
					return fmt.Errorf("cannot write the picture (%w); give -o a path in a folder that you can write to", err)
				}
				return nil
			})
		},
	}
	s.addFlags(cmd, "200")
	cmd.Flags().StringVarP(&path, "output", "o", "", "the PNG file to write")
	cmd.Flags().StringVar(&size, "size", "1600x900", "width and height in pixels")
	return cmd
}
