package httpjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/vector"
)

var errNotUTF8 = errors.New("the body is not UTF-8 text")

// A body is the content of a request or a response, not yet read.
type body struct {
	reader io.Reader
	length int64       // as declared; zero or less if unknown
	header http.Header // nil where a framework hides it

	// lenient knows gzip by its first bytes, whatever the Content-Encoding. That
	// accepts the mislabelled bodies that a plain json.Decoder would.
	lenient bool
}

// readBody passes the inflated content of b to use, which must not retain it.
func (cfg *config) readBody(b body, use func(content []byte) error) error {
	gzipped, codingErr := isGzipped(b.header)
	switch {
	case codingErr != nil && !b.lenient:
		return codingErr
	case cfg.limit >= 0 && b.length > cfg.limit:
		return tooLarge(cfg.limit)
	case b.reader == nil:
		return use(nil)
	}
	content, err := buf.ReadAll(b.reader, b.length, cfg.limit)
	defer content.Release()
	if err == buf.ErrTooLarge { //nolint:errorlint // a wrapped one is about some other limit
		return tooLarge(cfg.limit)
	}
	if err != nil {
		return err
	}
	raw := content.Bytes()
	hasMagic := bytes.HasPrefix(raw, []byte(gzipMagic))
	// Middleware that inflates, as echo's does, may keep the header and only drop
	// the length.
	if b.lenient || gzipped && b.length < 0 {
		gzipped = hasMagic
	}
	if gzipped && len(raw) > 0 {
		err = cfg.inflate(raw, use)
	} else {
		err = use(raw)
	}
	if codingErr != nil && (errors.Is(err, errNotUTF8) || isSyntaxError(err)) {
		return codingErr // the label was true after all
	}
	return err
}

// tooLarge returns an error that both net/http's users and buf's will recognize.
func tooLarge(limit int64) error {
	return fmt.Errorf("%w (%w of %d bytes)", &http.MaxBytesError{Limit: limit}, buf.ErrTooLarge, limit)
}

// utf8Text returns content without its byte-order mark. It refuses other encodings
// than UTF-8, whose letters a decoder would silently replace with U+FFFD.
func utf8Text(content []byte) ([]byte, error) {
	if !vector.ValidUTF8(content) {
		return nil, errNotUTF8
	}
	return bytes.TrimPrefix(content, []byte(text.ByteOrderMark)), nil
}
