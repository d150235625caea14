package cache

import (
	"encoding/binary"
	"time"
	"unsafe"

	"memo/memory/stamp"
)

// An Encoder appends values in the form that a Decoder reads. The zero value is ready.
type Encoder struct{ Data []byte }

// Int appends a number, in fewer bytes the nearer it is to zero.
func (e *Encoder) Int(n int) { e.Data = binary.AppendVarint(e.Data, int64(n)) }

// Bool appends a truth value.
func (e *Encoder) Bool(b bool) {
	if b {
		e.Int(1)
	} else {
		e.Int(0)
	}
}

// Uint64 appends eight bytes, as suits a hash.
func (e *Encoder) Uint64(n uint64) { e.Data = binary.LittleEndian.AppendUint64(e.Data, n) }

// Stamp appends a stamp.
func (e *Encoder) Stamp(s stamp.Stamp) { e.Uint64(uint64(s)) }

// Time appends a time, to the second and without its zone.
func (e *Encoder) Time(t time.Time) { e.Data = binary.AppendVarint(e.Data, t.Unix()) }

// Bytes appends a run of bytes with its length.
func (e *Encoder) Bytes(b []byte) {
	e.Int(len(b))
	e.Data = append(e.Data, b...)
}

// Text appends a string.
func (e *Encoder) Text(s string) {
	e.Int(len(s))
	e.Data = append(e.Data, s...)
}

// Texts appends a list of strings.
func (e *Encoder) Texts(list []string) {
	e.Int(len(list))
	for _, s := range list {
		e.Text(s)
	}
}

// A Decoder reads back what an Encoder wrote. After the first value that does
// not fit, every read returns a zero value and Failed reports true. Strings and
// byte slices share the data's memory, which must not be changed.
type Decoder struct {
	data   []byte
	failed bool
}

// NewDecoder reads from data.
func NewDecoder(data []byte) *Decoder { return &Decoder{data: data} }

// Failed reports whether any read ran past the data or made no sense.
func (d *Decoder) Failed() bool { return d.failed }

// More reports whether anything is left to read.
func (d *Decoder) More() bool { return len(d.data) > 0 }

func (d *Decoder) fail() { d.data, d.failed = nil, true }

func (d *Decoder) varint() int64 {
	n, size := binary.Varint(d.data)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.data = d.data[size:]
	return n
}

// Int reads a number.
func (d *Decoder) Int() int { return int(d.varint()) }

// Count reads a number of items that follow, each at least a byte long, so that
// it is safe to allocate that many.
func (d *Decoder) Count() int {
	n := d.Int()
	if n < 0 || n > len(d.data) {
		d.fail()
		return 0
	}
	return n
}

// Bool reads a truth value.
func (d *Decoder) Bool() bool { return d.Int() != 0 }

// take reads n bytes; nil if there are fewer.
func (d *Decoder) take(n int) []byte {
	if n > len(d.data) {
		d.fail()
		return nil
	}
	b := d.data[:n:n]
	d.data = d.data[n:]
	return b
}

// Uint64 reads eight bytes.
func (d *Decoder) Uint64() uint64 {
	if b := d.take(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Stamp reads a stamp; Unsettled after a failure.
func (d *Decoder) Stamp() stamp.Stamp { return stamp.Stamp(d.Uint64()) }

// Time reads a time, in UTC.
func (d *Decoder) Time() time.Time { return time.Unix(d.varint(), 0).UTC() }

// Bytes reads a run of bytes.
func (d *Decoder) Bytes() []byte {
	if n := d.Count(); n > 0 {
		return d.take(n)
	}
	return nil
}

// Text reads a string.
func (d *Decoder) Text() string {
	b := d.Bytes()
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// Texts reads a list of strings; nil if it is empty.
func (d *Decoder) Texts() []string {
	n := d.Count()
	if n == 0 {
		return nil
	}
	list := make([]string, n)
	for i := range list {
		list[i] = d.Text()
	}
	return list
}
