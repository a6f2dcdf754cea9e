package git

import (
	"bytes"
	"compress/zlib"
)

// encode returns the bytes that Store would send.
func (p *Pack) encode(level int) []byte {
	var pack bytes.Buffer
	p.send(&pack, level != zlib.NoCompression)
	return pack.Bytes()
}
