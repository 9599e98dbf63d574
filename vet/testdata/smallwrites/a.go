package smallwrites

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"time"
)

func wasteful(f *os.File, lines []string) error {
	for _, line := range lines {
		if _, err := f.WriteString(line); err != nil { // want `each small write to f in this loop is a system call; write to bufio.NewWriter\(f\)`
			f.Close()
			return err
		}
		f.Write([]byte{'\n'})
	}
	for i := range lines {
		fmt.Fprintln(f, i) // want `system call`
	}
	for i := range lines {
		binary.Write(f, binary.BigEndian, int32(i)) // want `system call`
	}
	var scratch [20]byte
	for i := range lines {
		f.Write(scratch[:i%20]) // want `system call`
	}
	for i := range lines {
		digits := strconv.AppendInt(nil, int64(i), 10)
		f.Write(append(digits, '\n')) // want `system call`
	}
	enc := json.NewEncoder(f)
	for _, line := range lines {
		enc.Encode(line) // want `system call`
	}
	return nil
}

func copyLines(in *bufio.Scanner) {
	out, _ := os.Create("out")
	for {
		if !in.Scan() {
			break
		}
		out.Write(in.Bytes()) // want `system call`
	}
}

func deliberate(f *os.File, lines []string, blocks [][]byte, events chan string, files []struct{ f *os.File }) {
	for _, line := range lines {
		fmt.Fprintln(os.Stderr, line)
	}
	for _, block := range blocks {
		f.Write(block)
	}
	for _, line := range lines {
		f.WriteString(line)
		f.Sync()
	}
	for _, line := range lines {
		f.WriteString(line)
		time.Sleep(time.Second)
	}
	for event := range events {
		f.WriteString(event)
	}
	for _, name := range lines {
		own, _ := os.Create(name)
		own.WriteString(name)
	}
	for _, each := range files {
		each.f.WriteString("x")
	}
	durable, _ := os.OpenFile("log", os.O_WRONLY|os.O_SYNC, 0)
	_, pipe, _ := os.Pipe()
	for _, line := range lines {
		durable.WriteString(line)
		pipe.WriteString(line)
	}
}

func dialogue(in *json.Decoder, out *os.File) {
	for {
		var question string
		if in.Decode(&question) != nil {
			break
		}
		fmt.Fprintln(out, "answer to", question)
	}
}
