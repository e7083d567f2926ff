package pricefile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxChoices keeps a question short enough for a dialog. The flag takes the other answers too.
const maxChoices = 12

// ChoiceError means that a file can be read in more than one way. Apply one of
// the choices to the same Options and read again; another question may follow.
type ChoiceError struct {
	// Question names the file, the line and the value in doubt.
	Question string
	Choices  []Choice
}

// Choice is one answer to a ChoiceError.
type Choice struct {
	// Label is the text for a button, and Flag the same answer on the command line.
	Label, Flag string
	Apply       func(*Options)
}

// Error gives the question and every answer on one line.
func (e *ChoiceError) Error() string {
	answers := make([]string, len(e.Choices))
	for i, choice := range e.Choices {
		if answers[i] = choice.Flag; !strings.HasSuffix(choice.Flag, " "+choice.Label) {
			answers[i] += " (" + choice.Label + ")"
		}
	}
	return e.Question + " Use " + strings.Join(answers, " or ")
}

// ask returns a ChoiceError whose question is formatted as by fmt.Sprintf.
func ask(choices []Choice, format string, args ...any) error {
	return &ChoiceError{Question: fmt.Sprintf(format, args...), Choices: choices[:min(len(choices), maxChoices)]}
}

// choice builds the button from the flag, so that the two cannot disagree.
func (f Flag) choice(label, value string) Choice {
	typed := value
	if strings.ContainsAny(value, " \t&|;<>()*?'\"") {
		typed = strconv.Quote(value)
	}
	return Choice{Label: label, Flag: "--" + f.Name + " " + typed, Apply: func(o *Options) {
		_ = f.Set(o, value) // The package offers only values that it accepts.
	}}
}

// quote shows a value from a file in a message.
func quote[T string | []byte](text T) string {
	const longest = 60
	if utf8.RuneCountInString(string(text)) > longest {
		return fmt.Sprintf("%.*q…", longest, text)
	}
	return fmt.Sprintf("%q", text)
}
