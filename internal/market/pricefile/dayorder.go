package pricefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"wick/internal/market/pricefile/cell"
)

// dayOrders is indexed by cell.Order.
var dayOrders = [...]DayOrder{cell.DayFirst: DayFirst, cell.MonthFirst: MonthFirst, cell.YearFirst: YearFirst}

// likelyOrders returns the day orders that suit the file best. One means that it is settled, several
// a tie, and none that the file mixes orders.
func (f *file) likelyOrders() []cell.Order {
	possible := f.possibleOrders()
	if len(possible) < 2 {
		return possible
	}
	var distinct []cell.Order
	var readings [][]int64
	missing := map[cell.Order]int64{}
	for _, order := range possible {
		times := make([]int64, f.table.Len())
		f.stamps.read(times, f.table.Time, order)
		// 01/01/2024 is the same day either way.
		if slices.ContainsFunc(readings, func(other []int64) bool { return slices.Equal(other, times) }) {
			continue
		}
		distinct, readings = append(distinct, order), append(readings, times)
		missing[order] = missingBars(slices.Compact(slices.Sorted(slices.Values(times))))
	}
	fewest := missing[slices.MinFunc(distinct, func(a, b cell.Order) int { return cmp.Compare(missing[a], missing[b]) })]
	return slices.DeleteFunc(distinct, func(order cell.Order) bool { return missing[order] > 2*fewest })
}

// possibleOrders returns the orders in which every stamp is a real date.
func (f *file) possibleOrders() []cell.Order {
	return slices.DeleteFunc([]cell.Order{cell.DayFirst, cell.MonthFirst, cell.YearFirst}, func(order cell.Order) bool {
		return f.firstAgainst(order) >= 0
	})
}

// firstAgainst returns the first run whose stamps are no date in the given order, or -1.
func (f *file) firstAgainst(order cell.Order) int {
	return slices.IndexFunc(f.stamps, func(run stampRun) bool { return !run.Allows(order) })
}

// settleDayOrders gives every file with open dates its order. A file that ties follows the others, if they agree.
func settleDayOrders(files []*file, given DayOrder) error {
	likely := map[*file][]cell.Order{}
	proven := map[cell.Order]bool{}
	for _, f := range files {
		switch {
		case !slices.ContainsFunc(f.stamps, stampRun.Open):
		case given != "":
			if err := f.imposeOrder(cell.Order(slices.Index(dayOrders[:], given))); err != nil {
				return inFile(f.report.Name, err)
			}
		default:
			likely[f] = f.likelyOrders()
			// Dates that read the same either way prove nothing.
			if possible := f.possibleOrders(); len(likely[f]) == 1 && (len(possible) == 1 || f.stampInDoubt(possible) >= 0) {
				proven[likely[f][0]] = true
			}
		}
	}
	for _, f := range files {
		orders, open := likely[f]
		if !open {
			continue
		}
		if at := slices.IndexFunc(orders, func(order cell.Order) bool { return proven[order] }); at >= 0 && len(proven) == 1 {
			orders = orders[at : at+1]
		}
		if len(orders) != 1 {
			return inFile(f.report.Name, f.askForOrder(orders))
		}
		f.report.DayOrder = dayOrders[orders[0]]
	}
	return nil
}

// imposeOrder applies the trader's order. In a file that mixes orders, the rows against it are skipped.
func (f *file) imposeOrder(order cell.Order) error {
	f.report.DayOrder = dayOrders[order]
	against := f.firstAgainst(order)
	if against < 0 {
		return nil
	}
	if possible := f.possibleOrders(); len(possible) > 0 {
		return ask(f.orderChoices(possible, against), "%s, which is not a %s date. How are the dates written?",
			f.describeStamp(against), dayOrders[order])
	}
	runs, kept := f.stamps, 0
	f.stamps = nil
	for _, run := range runs {
		for row := run.from; row < run.to; row++ {
			if !run.Allows(order) {
				f.fault(int(f.table.origins[row].line), "the date is not "+string(dayOrders[order]))
				continue
			}
			f.stamps.add(run.Form)
			f.table.set(kept, f.table.At(row), f.table.origins[row])
			kept++
		}
	}
	f.table.resize(kept)
	return f.checkFaults()
}

// stampInDoubt returns the first run whose date depends on which of the orders is taken, or -1.
func (f *file) stampInDoubt(orders []cell.Order) int {
	return slices.IndexFunc(f.stamps, func(run stampRun) bool {
		return slices.ContainsFunc(orders, func(order cell.Order) bool { return run.Base(order) != run.Base(orders[0]) })
	})
}

func (f *file) askForOrder(tied []cell.Order) error {
	if len(tied) > 0 {
		run := f.stampInDoubt(tied)
		return ask(f.orderChoices(tied, run), "%s, and the bars are as regular read one way as another. Which date is it?", f.describeStamp(run))
	}
	return ask([]Choice{
		dayOrderFlag.choice("Day first, skipping the others", string(DayFirst)),
		dayOrderFlag.choice("Month first, skipping the others", string(MonthFirst)),
	}, "the dates mix orders, as after a spreadsheet has rewritten some: %s, but %s. Which are right?",
		f.describeStamp(f.firstAgainst(cell.MonthFirst)), f.describeStamp(f.firstAgainst(cell.DayFirst)))
}

func (f *file) orderChoices(orders []cell.Order, run int) []Choice {
	var choices []Choice
	for _, order := range orders {
		name := string(dayOrders[order])
		date := time.UnixMilli(f.stamps[run].Base(order)).UTC().Format("2 January 2006")
		choices = append(choices, dayOrderFlag.choice(strings.ToUpper(name[:1])+strings.Replace(name[1:], "-", " ", 1)+": "+date, name))
	}
	return choices
}

// describeStamp quotes a run's date. Past the sample only its numbers are left.
func (f *file) describeStamp(run int) string {
	line, text := int(f.table.origins[f.stamps[run].from].line), f.stamps[run].Numbers()
	if i := slices.IndexFunc(f.sample.rows, func(r row) bool { return r.line == line }); i >= 0 {
		text = string(f.sample.rows[i].at(f.layout.time[0]))
	}
	return fmt.Sprintf("line %d has %s", line, quote(text))
}
