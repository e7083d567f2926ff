package store

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
)

// Pack returns a value as compressed JSON. Each request to a model repeats the one before, so receipts pack well.
func Pack(value any) ([]byte, error) {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	err := errors.Join(json.NewEncoder(packer).Encode(value), packer.Close())
	return packed.Bytes(), err
}

// Unpack reads what Pack returned.
func Unpack(packed []byte, value any) error {
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	return json.NewDecoder(unpacker).Decode(value)
}
