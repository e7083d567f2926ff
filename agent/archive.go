package agent

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"wick/internal/store"
)

func (s *Session) write(ctx context.Context, chat *Chat) error {
	if len(chat.Turns) == 0 {
		return nil
	}
	body, err := json.Marshal(chat)
	if err != nil {
		return err
	}
	return s.store.SaveChat(ctx, store.ChatEntry{ID: chat.ID, Title: chat.Title, Updated: chat.Turns[len(chat.Turns)-1].Asked}, body)
}

func (s *Session) saveChat(ctx context.Context) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	return s.write(ctx, s.Chat())
}

// saveTurn saves a turn as it now stands, and adds requests to its receipt.
func (s *Session) saveTurn(position int, requests []json.RawMessage) {
	s.saving.Lock()
	defer s.saving.Unlock()
	ctx, chat := context.WithoutCancel(s.life), s.Chat()
	turn := chat.Turns[position]
	body, err := json.Marshal(turn)
	var receipt []byte
	if len(requests) > 0 {
		earlier, readErr := s.Requests(ctx, chat.ID, position)
		var packErr error
		receipt, packErr = store.Pack(append(earlier, requests...))
		err = errors.Join(err, readErr, packErr)
	}
	if err == nil {
		err = s.write(ctx, chat)
	}
	if err == nil {
		err = s.store.SaveTurn(ctx, chat.ID, position, turn.Typed+"\n"+turn.Answer(), body, receipt)
	}
	s.report(err)
}

// Requests returns the exact bodies that were sent to the model for a turn.
func (s *Session) Requests(ctx context.Context, chatID string, position int) (requests []json.RawMessage, err error) {
	packed, err := s.store.Receipt(ctx, chatID, position)
	if err != nil || len(packed) == 0 {
		return nil, err
	}
	err = store.Unpack(packed, &requests)
	return requests, err
}

// Load returns a saved chat.
func (s *Session) Load(ctx context.Context, id string) (*Chat, error) {
	body, turns, err := s.store.Chat(ctx, id)
	if err != nil {
		return nil, err
	}
	chat := &Chat{Turns: make([]*Turn, len(turns))}
	err = json.Unmarshal(body, chat)
	for i := 0; i < len(turns) && err == nil; i++ {
		if err = json.Unmarshal(turns[i], &chat.Turns[i]); err == nil && chat.Turns[i].State == Running {
			chat.Turns[i].State = Stopped // Wick ended while it was being written
		}
	}
	if err != nil {
		return nil, fmt.Errorf("that chat is damaged (%w); delete it, or restore wick.db from a backup", err)
	}
	return chat, nil
}

// Open stops any answer and shows a saved chat, or a new one if id is "".
func (s *Session) Open(ctx context.Context, id string) error {
	s.Stop()
	s.operating.Lock()
	defer s.operating.Unlock()
	s.answering.Wait()
	opened, err := &Chat{ID: rand.Text()}, error(nil)
	if id != "" {
		opened, err = s.Load(ctx, id)
	}
	if err == nil {
		s.update(func(chat *Chat) { *chat = *opened })
	}
	return err
}

// List returns the saved chats that hold the search text, newest first.
func (s *Session) List(ctx context.Context, search string) ([]store.ChatEntry, error) {
	if !s.Chat().Busy() {
		s.Wait() // an answer that has just ended may still be on its way to the disk
	}
	return s.store.Chats(ctx, search)
}

// Rename gives a saved chat a title.
func (s *Session) Rename(ctx context.Context, id, title string) error {
	if title = strings.Join(strings.Fields(title), " "); title == "" {
		return errors.New("the title is empty; type one")
	}
	if s.Chat().ID == id {
		s.update(func(chat *Chat) { chat.Title = title })
		return s.saveChat(ctx)
	}
	chat, err := s.Load(ctx, id)
	if err != nil {
		return err
	}
	chat.Title = title
	return s.write(ctx, chat)
}

// Delete removes a saved chat with its receipts. What it drew stays on the chart.
func (s *Session) Delete(ctx context.Context, id string) error {
	if s.Chat().ID == id {
		if err := s.Open(ctx, ""); err != nil {
			return err
		}
	}
	return s.store.DeleteChat(ctx, id)
}
