package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
)

// readIndex lists the paths in a repository's index (see gitformat-index), or as many as it can read.
func readIndex(gitDir, objectFormat string) []string {
	hashSize := sha1.Size
	if objectFormat == "sha256" {
		hashSize = sha256.Size
	}
	names, extensions := parseIndex(readRegular(filepath.Join(gitDir, "index")), hashSize)
	// A split index keeps most entries in a second file. Those deleted since then still count here.
	const headerSize = 8
	if bytes.HasPrefix(extensions, []byte("link")) && len(extensions) >= headerSize+hashSize {
		file := "sharedindex." + hex.EncodeToString(extensions[headerSize:headerSize+hashSize])
		shared, _ := parseIndex(readRegular(filepath.Join(gitDir, file)), hashSize)
		names = append(names, shared...)
	}
	slices.Sort(names)
	return names
}

// readRegular gives nothing for a missing file, or for a pipe, which could block.
func readRegular(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}

func parseIndex(data []byte, hashSize int) (names []string, extensions []byte) {
	const headerSize, statSize, flagsSize, extendedFlag = 12, 40, 2, 0x40
	if len(data) < headerSize || string(data[:4]) != "DIRC" {
		return nil, nil
	}
	compressed, count := binary.BigEndian.Uint32(data[4:]) == 4, binary.BigEndian.Uint32(data[8:])
	data = data[headerSize:]
	var previous string
	for range count {
		at := statSize + hashSize + flagsSize
		if at < len(data) && data[at-flagsSize]&extendedFlag != 0 {
			at += flagsSize
		}
		var prefix string
		if compressed && at < len(data) {
			dropped, size := offsetVarint(data[at:])
			prefix, at = previous[:max(0, len(previous)-dropped)], at+size
		}
		length := bytes.IndexByte(data[min(at, len(data)):], 0)
		if length < 0 {
			return names, nil
		}
		previous = prefix + string(data[at:at+length])
		names = append(names, previous)
		end := at + length + 1
		if !compressed {
			end = (end + 7) &^ 7 // an entry is padded to a multiple of 8 bytes
		}
		data = data[min(end, len(data)):]
	}
	return names, data
}

// offsetVarint reads git's number of variable length, of at most the three bytes that a path needs.
func offsetVarint(data []byte) (n, size int) {
	n = -1
	for _, b := range data[:min(3, len(data))] {
		n = (n+1)<<7 | int(b&0x7f)
		size++
		if b&0x80 == 0 {
			break
		}
	}
	return n, size
}
