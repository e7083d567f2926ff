package outside

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxReplyBytes = mcp.DefaultMaxLineLength

// protocolReader passes on a program's messages, and logs whatever else it prints among them.
type protocolReader struct {
	io.Closer
	lines   *bufio.Scanner
	stray   func(line string)
	pending []byte
}

func newProtocolReader(output io.ReadCloser, stray func(string)) *protocolReader {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxReplyBytes)
	return &protocolReader{Closer: output, lines: lines, stray: stray}
}

func (r *protocolReader) Read(into []byte) (int, error) {
	for len(r.pending) == 0 {
		if !r.lines.Scan() {
			return 0, cmp.Or(r.lines.Err(), io.EOF)
		}
		if line := bytes.TrimSpace(r.lines.Bytes()); bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
			r.pending = append(bytes.Clone(line), '\n')
		} else if len(line) > 0 {
			r.stray(string(line))
		}
	}
	count := copy(into, r.pending)
	r.pending = r.pending[count:]
	return count, nil
}

// valueOf turns a tool's reply into the JSON that a model reads.
func (c *connection) valueOf(reply *mcp.CallToolResult) (any, error) {
	var text string
	for _, content := range reply.Content {
		if text != "" {
			text += "\n"
		}
		text += textOf(content)
	}
	if reply.IsError {
		return nil, errors.New(c.mask.brief(cmp.Or(text, "it failed without saying why")))
	}
	// JSON in the text comes first, since the structured copy's numbers have been rounded to floats.
	var value any = text
	if structured, _ := json.Marshal(reply.StructuredContent); !decodeObject([]byte(text), &value) && reply.StructuredContent != nil { // it was JSON
		decodeObject(structured, &value)
	}
	return c.mask.value(value), nil
}

func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ResourceLink:
		return content.URI
	case *mcp.EmbeddedResource:
		if content.Resource != nil && content.Resource.Text != "" {
			return content.Resource.Text
		}
	}
	return "(A picture, sound or file is left out.)"
}

// decodeObject reads an object or a list, keeping every digit, and reports whether the text was one.
func decodeObject(text []byte, into *any) bool {
	text = bytes.TrimSpace(text)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return json.Valid(text) && slices.Contains([]byte("{["), text[0]) && decoder.Decode(into) == nil
}
