package fetch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/briskgo/brisk/internal/pool"
)

const journalHeader = "brisk fetch journal, format 1\n"

// A journal remembers, across runs, which URL wrote which file and what each
// partial file is part of. It is only appended to, always before the change
// that it describes, and the last record of a name or key holds. A record is
// thus a claim, which the folder checks against the disk.
//
// Only offsets stay in memory: about 35 MB for a million files.
type journal struct {
	file *os.File
	seed maphash.Seed

	mu    sync.RWMutex
	files map[uint64]int64 // by hash of the name
	parts map[fileKey]int64

	writing sync.Mutex
	end     int64
	line    []byte
}

func loadJournal(f *os.File) (*journal, error) {
	j := &journal{file: f, seed: maphash.MakeSeed(), files: map[uint64]int64{}, parts: map[fileKey]int64{}}
	r := bufio.NewReaderSize(f, 64<<10)
	header, err := r.ReadString('\n')
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case !strings.HasPrefix(journalHeader, header):
		return nil, fmt.Errorf("%s is not in a format that this version knows", f.Name())
	case header != journalHeader: // new, or cut off at birth
		if _, err := f.WriteAt([]byte(journalHeader), 0); err != nil {
			return nil, err
		}
	}
	j.end = int64(len(journalHeader))
	if header != journalHeader {
		return j, nil
	}
	for {
		line, err := r.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return j, f.Truncate(j.end) // drops a line that was cut off
		} else if err != nil {
			return nil, err
		}
		// A damaged line costs one download, so it is passed over.
		if rec, ok := parseRecord(line[:len(line)-1]); ok {
			j.index(rec, j.end)
		}
		j.end += int64(len(line))
	}
}

func (j *journal) index(rec record, offset int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if rec.kind == partialFile {
		j.parts[rec.key] = offset
		return
	}
	j.files[j.hash(rec.text)] = offset
	delete(j.parts, rec.key)
}

func (j *journal) hash(name string) uint64 { return maphash.String(j.seed, foldName(name)) }

func (j *journal) add(rec record) error {
	j.writing.Lock()
	defer j.writing.Unlock()
	j.line = rec.appendLine(j.line[:0])
	if _, err := j.file.WriteAt(j.line, j.end); err != nil {
		return err
	}
	j.index(rec, j.end)
	j.end += int64(len(j.line))
	return nil
}

// retract cancels the last record of a name.
func (j *journal) retract(key fileKey, name string) error {
	return j.add(record{kind: finishedFile, key: key, size: -1, text: name}) // no file has that size
}

// mentions reports whether there is any record of a name.
func (j *journal) mentions(name string) bool { return j.offsetOf(name) != 0 }

func (j *journal) offsetOf(name string) int64 {
	j.mu.RLock()
	defer j.mu.RUnlock()
	return j.files[j.hash(name)]
}

// finished returns the record of the file called name, if key wrote it last.
func (j *journal) finished(key fileKey, name string) (record, bool) {
	rec, ok := j.read(j.offsetOf(name))
	return rec, ok && rec.key == key && rec.text == name
}

// partial returns the record of key's partial file.
func (j *journal) partial(key fileKey) (record, bool) {
	j.mu.RLock()
	offset := j.parts[key]
	j.mu.RUnlock()
	return j.read(offset)
}

// read returns the record at offset, which is 0 for none.
func (j *journal) read(offset int64) (record, bool) {
	if offset == 0 {
		return record{}, false
	}
	b := pool.Get(maxRecord)[:maxRecord]
	defer pool.Put(b)
	n, _ := j.file.ReadAt(b, offset) // short at the end of the file; a whole line is all that counts
	line, _, whole := bytes.Cut(b[:n], []byte{'\n'})
	if !whole {
		return record{}, false
	}
	return parseRecord(string(line))
}
