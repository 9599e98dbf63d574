package fetch

import (
	"bufio"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
)

const (
	journalHeader = "brisk fetch journal, format 2\n"

	// Format 2 has all the records of format 1, so only the header has to change.
	formatOneHeader = "brisk fetch journal, format 1\n"

	// minOutdated is the number of outdated records that is not worth removing.
	minOutdated = 1000
)

// openJournal opens or creates the journal in root. If most of its records are
// outdated, as after many refreshes, it first writes it afresh.
func openJournal(root *os.Root) (*journal, error) {
	const name = "journal"
	j, records, err := loadJournal(root, name)
	if err != nil {
		return nil, err
	}
	current := len(j.files) + len(j.previous) + len(j.parts)
	if records <= 2*current+minOutdated {
		return j, nil
	}
	err = j.writeCurrent(root, name+".new")
	j.file.Close()
	if err == nil {
		err = root.Rename(name+".new", name)
	}
	if err != nil {
		return nil, err
	}
	j, _, err = loadJournal(root, name)
	return j, err
}

func loadJournal(root *os.Root, name string) (j *journal, records int, err error) {
	f, err := root.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, 0, err
	}
	j = &journal{
		file:     f,
		seed:     maphash.MakeSeed(),
		files:    map[nameHash]int64{},
		previous: map[nameHash]int64{},
		parts:    map[fileKey]int64{},
		renamed:  map[fileKey]int64{},
		end:      int64(len(journalHeader)),
	}
	err = j.settleHeader()
	if err == nil {
		err = j.eachLine(func(line string, offset int64) {
			records++
			j.end = offset + int64(len(line))
			// A damaged line costs one download, so it is passed over.
			if rec, ok := parseRecord(strings.TrimSuffix(line, "\n")); ok {
				j.index(rec, offset)
				j.hasFormatOne = j.hasFormatOne || rec.formatOne
			}
		})
	}
	if err == nil {
		err = f.Truncate(j.end) // drops a line that was cut off
	}
	if err != nil {
		f.Close()
		return nil, 0, err
	}
	return j, records, nil
}

// settleHeader gives the current header to a journal that is new or of format 1.
func (j *journal) settleHeader() error {
	b := make([]byte, len(journalHeader))
	n, err := j.file.ReadAt(b, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	// A kill can leave the start of a header, and a power cut zeros in its place.
	header := strings.TrimRight(string(b[:n]), "\x00")
	switch {
	case header == journalHeader:
		return nil
	case strings.HasPrefix(journalHeader, header), strings.HasPrefix(formatOneHeader, header):
		_, err := j.file.WriteAt([]byte(journalHeader), 0)
		return err
	}
	return fmt.Errorf("%s is not in a format that this version knows", j.file.Name())
}

// eachLine visits every whole line after the header.
func (j *journal) eachLine(visit func(line string, offset int64)) error {
	offset := int64(len(journalHeader))
	if _, err := j.file.Seek(offset, io.SeekStart); err != nil {
		return err
	}
	r := bufio.NewReaderSize(j.file, 64<<10)
	for {
		line, err := r.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		visit(line, offset)
		offset += int64(len(line))
	}
}

// writeCurrent writes a journal that has only those of j's records that count.
func (j *journal) writeCurrent(root *os.Root, name string) error {
	current := slices.Collect(maps.Values(j.files))
	current = slices.AppendSeq(current, maps.Values(j.previous))
	current = slices.AppendSeq(current, maps.Values(j.parts))
	slices.Sort(current)

	f, err := root.Create(name)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	_, _ = w.WriteString(journalHeader) // an error sticks, and Flush returns it
	err = j.eachLine(func(line string, offset int64) {
		if _, counts := slices.BinarySearch(current, offset); counts {
			_, _ = w.WriteString(line)
		}
	})
	return errors.Join(err, w.Flush(), f.Sync(), f.Close())
}
