package git

import (
	"bufio"
	"compress/zlib"
	_ "crypto/sha1"   // for Repo.hash
	_ "crypto/sha256" // likewise
	endian "encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

type objectType struct {
	name string
	code byte
}

var (
	commitObject = &objectType{"commit", 1}
	treeObject   = &objectType{"tree", 2}
	blobObject   = &objectType{"blob", 3}
)

// unpackLimit is git's own default: fewer objects than this are stored loose.
const unpackLimit = 100

// Pack gathers new objects to hand to git in one call. Their ids are known at
// once, and git stores nothing reachable from a pack that was cut short.
type Pack struct {
	repo    *Repo
	objects []packed
	added   map[string]bool
	size    int
}

type packed struct {
	kind *objectType
	data []byte
}

// NewPack starts an empty pack.
func (r *Repo) NewPack() *Pack { return &Pack{repo: r, added: map[string]bool{}} }

// BlobID returns the id that content has as a blob in this repository.
func (r *Repo) BlobID(content []byte) string { return r.objectID(blobObject, content) }

func (r *Repo) objectID(kind *objectType, data []byte) string {
	sum := r.hash.New()
	sum.Write([]byte(kind.name + " " + strconv.Itoa(len(data)) + "\x00"))
	sum.Write(data)
	return hex.EncodeToString(sum.Sum(nil))
}

// AddBlob adds a blob and returns its id.
func (p *Pack) AddBlob(content []byte) string { return p.add(blobObject, content) }

// AddCommit adds a commit made now and returns its id.
func (p *Pack) AddCommit(tree string, parents []string, by Identity, message string) string {
	var commit strings.Builder
	commit.WriteString("tree " + tree + "\n")
	for _, parent := range parents {
		commit.WriteString("parent " + parent + "\n")
	}
	signature := fmt.Sprintf("%s <%s> %d +0000", by.Name, by.Email, time.Now().Unix())
	fmt.Fprintf(&commit, "author %s\ncommitter %s\n\n%s\n", signature, signature, message)
	return p.add(commitObject, []byte(commit.String()))
}

func (p *Pack) add(kind *objectType, data []byte) string {
	id := p.repo.objectID(kind, data)
	if !p.added[id] {
		p.added[id], p.size = true, p.size+len(data)
		p.objects = append(p.objects, packed{kind, data})
	}
	return id
}

// largePack is the size that makes compressing worth its time. Git keeps a pack
// as it comes, but compresses loose objects itself. Trees hardly shrink.
const largePack = 2 << 20

// send follows gitformat-pack(5), version 2, without deltas. It takes no
// notice of a write that fails: if git stops reading, its own error says why.
func (p *Pack) send(to io.Writer, compress bool) {
	sum := p.repo.hash.New()
	pack := bufio.NewWriterSize(io.MultiWriter(to, sum), 64<<10)
	_, _ = pack.Write(endian.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(p.objects))))
	plain, _ := zlib.NewWriterLevel(pack, zlib.NoCompression)
	tight, _ := zlib.NewWriterLevel(pack, zlib.BestSpeed)
	for _, object := range p.objects {
		size := uint64(len(object.data))
		header := []byte{object.kind.code<<4 | byte(size&0x0f)}
		if size > 0x0f {
			header[0] |= 0x80
			header = endian.AppendUvarint(header, size>>4)
		}
		_, _ = pack.Write(header)
		deflate := plain
		if compress && object.kind == blobObject {
			deflate = tight
		}
		deflate.Reset(pack)
		_, _ = deflate.Write(object.data)
		_ = deflate.Close()
	}
	_ = pack.Flush()
	_, _ = to.Write(sum.Sum(nil))
}
