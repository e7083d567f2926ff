package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
)

// event is one server-sent event.
type event struct {
	data    []byte
	isError bool // by its name, whatever the data holds
}

// scanEvents passes each event of a stream to handle, until [DONE], an error or
// the end. An event that the end cuts short is dropped.
func scanEvents(stream io.Reader, handle func(event) error) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxEventBytes)
	var pending event
	for lines.Scan() {
		field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		value = bytes.TrimSpace(value)
		complete := len(lines.Bytes()) == 0
		switch string(field) {
		case "event":
			pending.isError = string(value) == "error"
		case "error": // older llama.cpp
			pending.isError = true
			fallthrough
		case "data":
			if string(value) == "[DONE]" && pending.data == nil {
				return nil
			}
			// Not every server ends an event with a blank line.
			complete = pending.data == nil && json.Valid(value)
			if len(value) > 0 {
				pending.data = append(append(pending.data, value...), '\n')
			}
		}
		if !complete {
			continue
		}
		if pending.data != nil {
			if err := handle(pending); err != nil {
				return err
			}
		}
		pending = event{}
	}
	return lines.Err()
}
