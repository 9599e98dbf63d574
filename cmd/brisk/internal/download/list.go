package download

import (
	"errors"
	"io"
	"strings"

	"github.com/briskgo/brisk/fetch"
)

// digestLength is that of a SHA-256 in hexadecimal.
const digestLength = 64

// An entry is a line of a list that is neither blank nor a comment.
type entry struct {
	line    int
	request fetch.Request
	err     error // why the line is bad
}

// readList calls yield for each entry of a list, until it returns false.
func readList(r io.Reader, yield func(entry) bool) error {
	return readLines(r, func(line textLine) bool {
		e := entry{line: line.number, err: line.err}
		if e.err == nil {
			e.request, e.err = parseLine(line.text)
		}
		return yield(e)
	})
}

// parseLine reads "URL [name=PATH] [DIGEST] [# comment]", with the first three in
// any order. Package fetch judges each of them. Errors quote nothing, since the
// line may hold a secret.
func parseLine(line string) (fetch.Request, error) {
	var req fetch.Request
	for line != "" && line[0] != '#' {
		field, rest, err := cutField(line)
		if err != nil {
			return req, err
		}
		line = rest

		slot, value := &req.URL, field
		if digest, ok := asDigest(field); ok {
			slot, value = &req.SHA256, digest
		} else if name, ok := cutLabel(field, "name=", "out="); ok {
			slot, value = &req.Name, name
		}
		switch {
		case !isUTF8(field):
			return req, errNotUTF8
		case value == "":
			return req, errors.New("the line has an empty URL, name or digest")
		case *slot == "":
			*slot = value
		case slot != &req.URL:
			return req, errors.New("the line has two names or two digests")
		case isOtherDigest(field):
			return req, errors.New("the line has a checksum that is not a SHA-256")
		default:
			return req, errors.New(`the line is not one URL; write a space inside a URL as %20, and a file's name as name="my file.pdf"`)
		}
	}
	if req.URL == "" {
		return req, errors.New("the line has no URL")
	}
	// As a spreadsheet saves two columns. The server might well ignore the digest.
	separator := strings.LastIndexAny(req.URL, ",;")
	_, endsInDigest := asDigest(req.URL[separator+1:])
	if separator >= 0 && endsInDigest && req.SHA256 == "" {
		return req, errors.New("separate the digest with a space or a tab; write a comma that is part of the URL as %2C, or a semicolon as %3B")
	}
	return req, nil
}

// cutField takes the first field off a line. A field, or the value of a name, may
// be in quotes, which are dropped.
func cutField(line string) (field, rest string, err error) {
	value, _ := cutLabel(line, "name=", "out=")
	if value == "" || value[0] != '"' && value[0] != '\'' {
		end := strings.IndexFunc(line, isBlank)
		if end < 0 {
			return line, "", nil
		}
		return line[:end], strings.TrimLeftFunc(line[end:], isBlank), nil
	}
	label := strings.TrimSuffix(line, value)
	quoted, after, closed := strings.Cut(value[1:], value[:1])
	rest = strings.TrimLeftFunc(after, isBlank)
	if !closed || after != "" && after == rest {
		return "", "", errors.New("the line has a quote that is not closed before a space; fields are separated by spaces or tabs")
	}
	return label + quoted, rest, nil
}

// cutLabel returns s without the first of the labels that it starts with, in
// either case.
func cutLabel(s string, labels ...string) (rest string, found bool) {
	for _, label := range labels {
		if len(s) >= len(label) && strings.EqualFold(s[:len(label)], label) {
			return s[len(label):], true
		}
	}
	return s, false
}

// asDigest returns the SHA-256 that a field gives, with or without a label.
func asDigest(field string) (digest string, ok bool) {
	digest, labelled := cutLabel(field, "sha256=", "sha256:", "sha-256=", "sha-256:", "checksum=sha-256=")
	return digest, labelled || len(field) == digestLength && isHex(field)
}

// isOtherDigest reports whether a field looks like an MD5, a SHA-1 or the like.
func isOtherDigest(field string) bool {
	const md5Length = 32
	digest := field[strings.LastIndexAny(field, "=:")+1:]
	return len(digest) >= md5Length && isHex(digest)
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdefABCDEF") == "" }
