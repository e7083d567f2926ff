package spelling

import (
	"strings"
	"time"
)

// Zone turns a city, such as "new york", into its time zone's name. Anything else is left as it is.
func Zone(typed string) string {
	words := strings.Fields(typed)
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	for _, region := range []string{"America", "Europe", "Asia", "Australia", "Africa", "Pacific"} {
		name := region + "/" + strings.Join(words, "_")
		if _, err := time.LoadLocation(name); err == nil && len(words) > 0 {
			return name
		}
	}
	return typed
}
