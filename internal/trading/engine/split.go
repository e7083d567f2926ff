package engine

// Split restates a symbol's position, orders and last price. It fills nothing, and
// ignores a split that the book has already seen or that came before its first price.
func (b *Book) Split(split Split) {
	q, known := b.Quotes[split.Symbol]
	if !known || !split.At.After(q.SplitsTo) || !split.New.IsPositive() || !split.Old.IsPositive() {
		return
	}
	if q.SplitsTo = split.At; q.At.Before(split.At) {
		q.Price = split.Price(q.Price)
	}
	b.Quotes[split.Symbol] = q
	b.post(Event{Split: &split})
	if b.Remote {
		return // the broker adjusts or cancels its own orders, and reports them
	}
	for _, o := range b.OrdersOn(split.Symbol) {
		o.Price, o.Trigger = q.Round(split.Price(o.Price)), q.Round(split.Price(o.Trigger))
		o.Stop, o.Target = q.Round(split.Price(o.Stop)), q.Round(split.Price(o.Target))
		if !o.Trail.Percent {
			o.Trail.Value = q.Round(split.Price(o.Trail.Value))
		}
		// An exit keeps any fraction, so that it still covers the whole position.
		if o.Quantity = split.quantity(o.Quantity); !o.IsExit() {
			o.Quantity = q.Floor(o.Quantity)
		}
		if b.touch(o); o.Quantity.IsZero() {
			b.cancel(o, "a reverse split left less than one share")
		}
	}
}
