package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"wick/agent/llm"
)

var badOpening = regexp.MustCompile(`(?i)^\W*(i['’‘ʼ]?m (sorry|afraid|unable|not able)|i am (sorry|afraid|unable|not able)|i apologi[sz]e|sorry\b|` +
	`(unfortunately,? )?i (can['’‘ʼ]?t|cannot|can not|won['’‘ʼ]t|will not)|as an ai\b|error\b|an error (has )?occurred)`)

// CheckReply is the usual check of a cheap model's reply.
func CheckReply(text string) error {
	const longest = 20_000
	switch text = strings.TrimSpace(text); {
	case text == "":
		return errors.New("it was empty")
	case len(text) > longest:
		return errors.New("it was far too long")
	case badOpening.MatchString(text):
		return fmt.Errorf("it began with a refusal or an error: %.80q", text)
	}
	return nil
}

// cheapFirst asks the cheap model (that of the settings if ""), and the main one if that reply fails its check and fallback is on.
func (m *Models) cheapFirst(ctx context.Context, tally *meter, cheap string, messages []llm.Message, check func(string) error) (llm.Reply, error) {
	settings := m.Settings()
	reply, err := m.complete(ctx, tally, llm.Request{Model: cmp.Or(cheap, settings.CheapModel()), Messages: messages})
	if err == nil {
		if err = check(reply.Text); err == nil && reply.Truncated() {
			err = errors.New("it was cut off")
		}
		if err != nil {
			err = fmt.Errorf("the reply of %s failed its check: %w; try the main model", reply.Model, err)
		}
	}
	refusal, _ := errors.AsType[*llm.Error](err)
	if err == nil || !settings.Fallback || ctx.Err() != nil || refusal != nil && refusal.KeyProblem() {
		return reply, err
	}
	reply, err = m.complete(ctx, tally, llm.Request{Model: settings.MainModel(), Messages: messages})
	if err == nil && strings.TrimSpace(reply.Text) == "" {
		err = errEmptyAnswer
	}
	return reply, err
}

var errEmptyAnswer = errors.New("the model gave an empty answer; try again, or choose another model")

// instruct runs a single turn on the cheap model first.
func (m *Models) instruct(ctx context.Context, tally *meter, instruction, text string, check func(string) error) (string, error) {
	reply, err := m.cheapFirst(ctx, tally, "", []llm.Message{{Role: llm.System, Text: instruction}, {Role: llm.User, Text: text}}, check)
	return strings.TrimSpace(reply.Text), err
}
