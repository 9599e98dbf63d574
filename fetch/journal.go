package fetch

import (
	"bytes"
	"hash/maphash"
	"os"
	"sync"

	"github.com/briskgo/brisk/internal/pool"
)

// A journal remembers, across runs, which request wrote which file and what each
// partial file is part of. A record is added before the change that it describes,
// and the last one of a name or key holds. A record is thus a claim, which the
// folder checks against the disk.
//
// Only the records' offsets stay in memory, and an offset of 0 means none.
type journal struct {
	file         *os.File
	seed         maphash.Seed
	hasFormatOne bool // some records come from that format

	mu       sync.RWMutex
	files    map[nameHash]int64
	previous map[nameHash]int64 // the record before the last, for a name that has several
	parts    map[fileKey]int64
	renamed  map[fileKey]int64 // files that did not get the name that they wanted

	writing sync.Mutex
	end     int64
	line    []byte
}

// A nameHash stands for a file's name during one run.
type nameHash uint64

func (j *journal) hash(name string) nameHash { return nameHash(maphash.String(j.seed, foldName(name))) }

func (j *journal) index(rec record, offset int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if rec.kind == partialFile {
		j.parts[rec.key] = offset
		return
	}
	name := j.hash(rec.name)
	if last := j.files[name]; last != 0 {
		j.previous[name] = last
	}
	j.files[name] = offset
	delete(j.parts, rec.key)
	if rec.key.mayHaveRenamed(rec.name) {
		j.renamed[rec.key] = offset
	}
}

// add appends rec, and returns the offset of its end.
func (j *journal) add(rec record) (end int64, err error) {
	j.writing.Lock()
	defer j.writing.Unlock()
	j.line = rec.appendLine(j.line[:0])
	if _, err := j.file.WriteAt(j.line, j.end); err != nil {
		return 0, err
	}
	j.index(rec, j.end)
	j.end += int64(len(j.line))
	return j.end, nil
}

// setCheckpoint rewrites the checkpoint of the record that ends at end. If that
// is torn by a power cut, it matches no file, and the download starts again.
func (j *journal) setCheckpoint(end int64, c checkpoint) error {
	var text [checkpointWidth]byte
	_, err := j.file.WriteAt(c.appendText(text[:0]), end-int64(len("\n"))-checkpointWidth)
	return err
}

// retract cancels the last record of a name.
func (j *journal) retract(key fileKey, name string) error {
	_, err := j.add(record{kind: finishedFile, key: key, name: name, version: version{size: -1}}) // no file has that size
	return err
}

// lastOf returns the last record of the file called name.
func (j *journal) lastOf(name string) (record, bool) {
	rec, ok := lookUp(j, j.files, j.hash(name))
	return rec, ok && rec.name == name
}

// previousOf returns the record before that.
func (j *journal) previousOf(name string) (record, bool) {
	rec, ok := lookUp(j, j.previous, j.hash(name))
	return rec, ok && rec.name == name
}

// partial returns the record of key's partial file.
func (j *journal) partial(key fileKey) (record, bool) { return lookUp(j, j.parts, key) }

// renamedFile returns the record of a file that key wrote under a second choice
// of name.
func (j *journal) renamedFile(key fileKey) (record, bool) { return lookUp(j, j.renamed, key) }

// lookUp reads the record that one of j's indexes has for key.
func lookUp[K comparable](j *journal, index map[K]int64, key K) (record, bool) {
	j.mu.RLock()
	offset := index[key]
	j.mu.RUnlock()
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
