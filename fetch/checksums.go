package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"strings"
)

// checksums sums up a body: always as CRC-32C, for the journal, and as SHA-256
// if the request asks for that.
type checksums struct {
	crc uint32
	sha hash.Hash
}

func newChecksums(r *Request) checksums {
	if r.SHA256 == "" {
		return checksums{}
	}
	return checksums{sha: sha256.New()}
}

func (c *checksums) add(p []byte) {
	c.crc = crc32.Update(c.crc, crc32.MakeTable(crc32.Castagnoli), p) // the table is built once
	if c.sha != nil {
		c.sha.Write(p)
	}
}

func (c *checksums) Write(p []byte) (int, error) {
	c.add(p)
	return len(p), nil
}

func (c *checksums) addFile(root *os.Root, name string) error {
	f, err := root.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(c, f)
	return err
}

// verify compares the sums with what r asks for.
func (c *checksums) verify(r *Request) error {
	if c.sha == nil {
		return nil
	}
	if got := hex.EncodeToString(c.sha.Sum(nil)); !strings.EqualFold(got, r.SHA256) {
		return fmt.Errorf("%w: got %s, want %s", ErrChecksum, got, r.SHA256)
	}
	return nil
}
