package market

// The markets that a search can be limited to. Indices, funds and futures count as stocks.
const (
	Stocks = "stocks"
	Forex  = "forex"
	Crypto = "crypto"
)

// Match is one result of a symbol search.
type Match struct {
	Symbol                Symbol
	Title, Source, Market string
}
