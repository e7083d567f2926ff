package cell

import (
	"bytes"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// padded returns text with what must never count past its end.
func padded(text, beyond string) []byte {
	return []byte(text + strings.Repeat(beyond, Padding))[:len(text)]
}

func TestAShapeReadsRowsAsTheCellsReadAlone(t *testing.T) {
	taken := 0
	rapid.Check(t, func(t *rapid.T) {
		separator, mark := rapid.SampledFrom([]byte(",;\t ")).Draw(t, "separator"), rapid.SampledFrom([]byte("..,")).Draw(t, "mark")
		quote, lineEnd := rapid.SampledFrom([]string{"", "", `"`}).Draw(t, "quote"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		uses := []int{Time, 0, 1, 2, 3, 4, Unused, Unused}
		if rapid.Bool().Draw(t, "shuffled") {
			uses = rapid.Permutation(uses).Draw(t, "uses")
		}
		layout := rapid.SampledFrom([]string{time.RFC3339, "02.01.2006T15:04", "unix"}).Draw(t, "layout")
		stampAt := func(minute int) string {
			at := time.Date(2024, 1, 31, 22, minute, 0, 0, time.UTC)
			if layout == "unix" {
				return strconv.FormatInt(at.UnixMilli(), 10)
			}
			return at.Format(layout)
		}
		number := rapid.StringMatching(`[0-9]{1,10}([` + string(mark) + `][0-9]{0,14})?`)
		rowAt := func(minute int) string {
			var cells []string
			for _, use := range uses {
				text := stampAt(minute)
				if use != Time {
					text = number.Draw(t, "number")
				}
				cells = append(cells, quote+text+quote)
			}
			return strings.Join(cells, string(separator)) + lineEnd
		}
		stamps, _ := FitStamps([][]byte{[]byte(stampAt(0))})
		shape := NewShape([]byte(rowAt(0)), separator, mark, uses, stamps)
		for minute := 50; minute < 65 && shape != nil; minute++ {
			text := padded(rowAt(minute), rapid.SampledFrom([]string{"\n", "7", `"`, ","}).Draw(t, "beyond"))
			if at := rapid.IntRange(0, 3*len(text)).Draw(t, "spoiled"); at < len(text) {
				text[at] = rapid.SampledFrom([]byte("07.,;\"/:- \r\n\xc3")).Draw(t, "with")
			}
			var stamp Stamp
			var figures Figures
			size := shape.Read(text, &stamp, &figures)
			if size == 0 {
				continue
			}
			taken++
			line, ended := bytes.CutSuffix(text[:size], []byte(lineEnd))
			cells := Split(line, separator)
			if !ended || bytes.ContainsAny(line, "\r\n") || len(cells) != len(uses) {
				t.Fatalf("took %q for a row", text[:size])
			}
			for column, use := range uses {
				if want, ok := stamps.Clone().Read(cells[column]); use == Time && (!ok || stamp != want) {
					t.Fatalf("%q gave %v, want %v", line, stamp, want)
				}
				want, err := strconv.ParseFloat(strings.Replace(string(cells[column]), string(mark), ".", 1), 64)
				if use >= 0 && (err != nil || figures[use] != want) {
					t.Fatalf("%q gave %v", line, figures)
				}
			}
		}
	})
	if taken < 100 {
		t.Errorf("only %d rows were read by their shape", taken)
	}
}
