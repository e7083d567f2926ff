package charts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"unicode/utf8"

	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
)

// Limits of drawings.
const (
	MaxDrawings   = 10_000
	maxLabel      = 300
	maxPathPoints = 50
	maxPrice      = 1e15
)

type (
	// PointArgs is a point as a caller writes it.
	PointArgs struct {
		Time  string   `json:"time,omitempty" jsonschema:"a bar's time, RFC 3339"`
		Price *float64 `json:"price,omitempty"`
	}
	// AddDrawingArgs are the arguments of add_drawing.
	AddDrawingArgs struct {
		Kind   Kind        `json:"kind" enum:"horizontal_line trend_line rectangle ray vertical_line channel fib_retracement fib_extension arrow text ruler position path"`
		Price  *float64    `json:"price,omitempty" jsonschema:"for a horizontal_line, instead of points"`
		Points []PointArgs `json:"points,omitempty" jsonschema:"2 ends or corners; 1 for vertical_line and text; 3 for channel, fib_extension and position (entry, stop, target)"`
		Label  string      `json:"label,omitempty"`
		Color  string      `json:"color,omitempty"`
		Symbol string      `json:"symbol,omitempty"`
	}
	// EditDrawingArgs are the arguments of edit_drawing.
	EditDrawingArgs struct {
		ID     string      `json:"id"`
		Points []PointArgs `json:"points,omitempty"`
		Label  *string     `json:"label,omitempty"`
		Color  *string     `json:"color,omitempty"`
		Width  *int        `json:"width,omitempty" jsonschema:"1 to 4"`
		Dashed *bool       `json:"dashed,omitempty"`
		Hidden *bool       `json:"hidden,omitempty"`
		Locked *bool       `json:"locked,omitempty"`
	}
	drawingArgs struct {
		ID string `json:"id"`
	}
)

// ArgsOf returns points in the form that commands take.
func ArgsOf(points []Point) []PointArgs {
	args := make([]PointArgs, len(points))
	for i, point := range points {
		args[i] = PointArgs{market.Stamp(point.Time), &point.Price}
	}
	return args
}

func (w *Workspace) drawingCommands() []command.Command {
	return []command.Command{
		command.New("add_drawing", "Add drawing", command.Everyone, w.addDrawing),
		command.New("edit_drawing", "Edit drawing", command.Everyone, w.editDrawing),
		stateCommand(w, "remove_drawing", "Remove drawing", command.Everyone, func(d *draft, args drawingArgs) error {
			drawing, err := d.FindDrawing(args.ID)
			if err == nil && drawing.Locked {
				err = errLocked
			}
			delete(d.Drawings, drawing.ID)
			d.summarise("Removed %s", drawing.phrase())
			return err
		}),
		command.New("clear_drawings", "Remove all drawings", command.Everyone, func(_ context.Context, sc *scope.Scope, _ struct{}) (command.Result, error) {
			return w.edit(func(d *draft) error {
				before := len(d.Drawings)
				maps.DeleteFunc(d.Drawings, func(_ string, drawing Drawing) bool { return drawing.Symbol == sc.Symbol && !drawing.Locked })
				d.summarise("Removed %d unlocked drawings", before-len(d.Drawings))
				return nil
			})
		}),
	}
}

var errLocked = errors.New("that drawing is locked; unlock it from its right-click menu first")

// FindDrawing returns the drawing with an id.
func (s *State) FindDrawing(id string) (Drawing, error) {
	drawing, found := s.Drawings[strings.TrimSpace(id)]
	if !found {
		return drawing, fmt.Errorf("there is no drawing %.40q; the object list and get_chart_state give the ids", id)
	}
	return drawing, nil
}

func (d *Drawing) phrase() string {
	kind := strings.ToLower(Title(d.Kind))
	if d.Label != "" {
		return fmt.Sprintf("%s “%s”", kind, d.Label)
	}
	return kind
}

func (w *Workspace) addDrawing(ctx context.Context, sc *scope.Scope, args AddDrawingArgs) (command.Result, error) {
	instrument, err := sc.Instrument(ctx, args.Symbol)
	if err != nil {
		return command.Result{}, err
	}
	if len(args.Points) == 0 && args.Price != nil {
		args.Points = []PointArgs{{}}
	}
	if len(args.Points) == 1 && args.Points[0].Price == nil {
		args.Points[0].Price = args.Price
	}
	// A level given by its two ends is still one level.
	if p := args.Points; args.Kind == HorizontalLine && len(p) == 2 && p[0].Price != nil && p[1].Price != nil && *p[0].Price == *p[1].Price {
		args.Points = p[:1]
	}
	drawing := Drawing{Symbol: instrument.Symbol, Kind: args.Kind, Agent: sc.Agent}
	if err := drawing.apply(sc, instrument, EditDrawingArgs{Points: append([]PointArgs{}, args.Points...), Label: &args.Label, Color: &args.Color}); err != nil {
		return command.Result{}, err
	}
	return w.edit(func(d *draft) error {
		d.summarise("Drew %s", drawing.phrase())
		if drawing.Kind == HorizontalLine {
			d.result.Summary += " at " + instrument.Format(drawing.Points[0].Price)
		}
		if drawing.Symbol != d.Charts[sc.Chart].Symbol {
			d.result.Summary += " on " + drawing.Symbol.Name()
		}
		return d.add(drawing)
	})
}

func (d *draft) add(drawing Drawing) error {
	if len(d.Drawings) >= MaxDrawings {
		return fmt.Errorf("the workspace holds at most %d drawings; remove some first", MaxDrawings)
	}
	drawing.ID = d.newID("d")
	d.Drawings[drawing.ID] = drawing
	return nil
}

func (w *Workspace) editDrawing(ctx context.Context, sc *scope.Scope, args EditDrawingArgs) (command.Result, error) {
	drawing, err := w.Snapshot().FindDrawing(args.ID)
	var instrument market.Instrument
	if err == nil && args.Points != nil {
		instrument, err = sc.Instrument(ctx, string(drawing.Symbol))
	}
	if err != nil {
		return command.Result{}, err
	}
	return w.edit(func(d *draft) error {
		if drawing, err = d.FindDrawing(args.ID); err != nil {
			return err
		}
		if drawing.Locked && (sc.Agent != "" || args.Points != nil) {
			return errLocked
		}
		err := drawing.apply(sc, instrument, args)
		d.Drawings[drawing.ID], d.result.Object = drawing, drawing.ID
		d.summarise("Changed %s", drawing.phrase())
		return err
	})
}

// apply checks and takes over the arguments that were given.
func (d *Drawing) apply(sc *scope.Scope, instrument market.Instrument, args EditDrawingArgs) error {
	assign(&d.Label, args.Label)
	assign(&d.Width, args.Width)
	assign(&d.Dashed, args.Dashed)
	assign(&d.Hidden, args.Hidden)
	assign(&d.Locked, args.Locked)
	d.Label = strings.Join(strings.Fields(d.Label), " ")
	switch {
	case utf8.RuneCountInString(d.Label) > maxLabel:
		return fmt.Errorf("a label holds at most %d characters; shorten it", maxLabel)
	case d.Kind == Text && d.Label == "":
		return errors.New("a text drawing needs a label")
	case d.Width < 0 || d.Width > 4:
		return errors.New("width runs from 1 to 4")
	}
	if err := setColor(&d.Color, args.Color); err != nil || args.Points == nil {
		return err
	}
	return d.setPoints(sc, instrument, args.Points)
}

func (d *Drawing) setPoints(sc *scope.Scope, instrument market.Instrument, args []PointArgs) error {
	if need := d.Kind.Points(); len(args) < need || len(args) > need && d.Kind != Path || len(args) > maxPathPoints {
		return fmt.Errorf("%s takes %d point(s), each with time and price, not %d", d.Kind, need, len(args))
	}
	points := make([]Point, len(args))
	for i, given := range args {
		if given.Time == "" && d.Kind != HorizontalLine && d.Kind != Position {
			return fmt.Errorf("point %d needs a time, such as a bar's", i+1)
		}
		if given.Price == nil && d.Kind != VerticalLine || given.Price != nil && math.Abs(*given.Price) > maxPrice {
			return fmt.Errorf("point %d needs a price, below %g", i+1, maxPrice)
		}
		t, err := sc.Time(instrument, given.Time)
		if err != nil {
			return err
		}
		points[i].Time = t
		assign(&points[i].Price, given.Price)
		points[i].Price = instrument.Round(points[i].Price)
	}
	d.Points = points
	if d.Kind == Position {
		return d.shapePosition(sc.Interval)
	}
	return nil
}

// shapePosition gives the stop and the target one end, after the entry.
func (d *Drawing) shapePosition(interval market.Interval) error {
	if ratio := d.RewardToRisk(); !(ratio > 0) || math.IsInf(ratio, 0) {
		return errors.New("a position's points are entry, stop and target, with the stop and the target on opposite sides of the entry")
	}
	const usualBars = 20
	end := max(d.Points[1].Time, d.Points[2].Time)
	if end < interval.Add(d.Points[0].Time, 1) {
		end = interval.Add(d.Points[0].Time, usualBars)
	}
	d.Points[1].Time, d.Points[2].Time = end, end
	return nil
}
