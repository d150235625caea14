package cache

import (
	"encoding/binary"
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"

	"memo/memory/stamp"
)

// A Codec writes and reads records of one type, whose declaration is their only schema.
// It is here because gob takes fifteen times as long over a store's headers.
//
// A record is made of booleans, numbers, strings, times (kept to the second, in UTC), and
// of slices, arrays, maps, pointers and structs of those, and does not contain its own
// type. Unexported fields are kept too; one tagged `cache:"-"` is left as it is. An empty
// slice or map comes back nil, and strings and byte slices share the data's memory.
type Codec[T any] struct{ *coder }

var coders sync.Map // by reflect.Type

// CodecFor returns the codec of T. It panics if T is no record.
func CodecFor[T any]() Codec[T] {
	t := reflect.TypeFor[T]()
	known, found := coders.Load(t)
	if !found {
		known, _ = coders.LoadOrStore(t, new(coderOf(t)))
	}
	return Codec[T]{known.(*coder)}
}

// Append adds a record to data.
func (c Codec[T]) Append(data []byte, record *T) []byte {
	e := Encoder{data}
	c.encode(&e, unsafe.Pointer(record))
	return e.Data
}

// Decode reads the next record.
func (c Codec[T]) Decode(d *Decoder, record *T) { c.decode(d, unsafe.Pointer(record)) }

// Unmarshal reads a record from data, and reports whether that held one.
func (c Codec[T]) Unmarshal(data []byte, record *T) bool {
	d := NewDecoder(data)
	c.Decode(d, record)
	return !d.Failed()
}

// A coder works on the address of a value, so that reflection is paid for once a type.
type coder struct {
	encode func(*Encoder, unsafe.Pointer)
	decode func(*Decoder, unsafe.Pointer)
}

func coderOf(t reflect.Type) coder {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return scalar((*Encoder).time, (*Decoder).time)
	case kind == reflect.String:
		return scalar((*Encoder).text, (*Decoder).text)
	case kind == reflect.Int:
		return scalar((*Encoder).Int, (*Decoder).Int)
	case kind == reflect.Bool, isNumber(t), kind == reflect.Array && isNumber(t.Elem()):
		return rawCoder(int(t.Size()))
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return scalar((*Encoder).Bytes, (*Decoder).Bytes)
	case kind == reflect.Slice:
		return sliceCoder(t)
	case kind == reflect.Map:
		return mapCoder(t)
	case kind == reflect.Pointer:
		return pointerCoder(t)
	case kind == reflect.Array || kind == reflect.Struct:
		return partsCoder(t)
	}
	panic("cache: a record cannot hold " + t.String())
}

func isNumber(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Float64 }

func scalar[T any](encode func(*Encoder, T), decode func(*Decoder) T) coder {
	return coder{
		func(e *Encoder, p unsafe.Pointer) { encode(e, *(*T)(p)) },
		func(d *Decoder, p unsafe.Pointer) { *(*T)(p) = decode(d) },
	}
}

// rawCoder copies numbers as they lie in memory, since no other kind of processor reads them.
func rawCoder(size int) coder {
	return coder{
		func(e *Encoder, p unsafe.Pointer) { e.Data = append(e.Data, unsafe.Slice((*byte)(p), size)...) },
		func(d *Decoder, p unsafe.Pointer) { copy(unsafe.Slice((*byte)(p), size), d.take(size)) },
	}
}

func partsCoder(t reflect.Type) coder {
	type part struct {
		coder
		offset uintptr
	}
	var parts []part
	if t.Kind() == reflect.Array {
		for i := range t.Len() {
			parts = append(parts, part{coderOf(t.Elem()), uintptr(i) * t.Elem().Size()})
		}
	} else {
		for field := range t.Fields() {
			if field.Tag.Get("cache") != "-" {
				parts = append(parts, part{coderOf(field.Type), field.Offset})
			}
		}
	}
	return coder{
		func(e *Encoder, p unsafe.Pointer) {
			for _, part := range parts {
				part.encode(e, unsafe.Add(p, part.offset))
			}
		},
		func(d *Decoder, p unsafe.Pointer) {
			for _, part := range parts {
				part.decode(d, unsafe.Add(p, part.offset))
			}
		},
	}
}

func sliceCoder(t reflect.Type) coder {
	item, size, step := coderOf(t.Elem()), int(t.Elem().Size()), 1
	whole := isNumber(t.Elem()) && t.Elem().Kind() != reflect.Int // copied in one piece
	if whole {
		step = size
	}
	return coder{
		func(e *Encoder, p unsafe.Pointer) {
			header := *(*[]byte)(p) // any slice has its first item and its length where this one has
			first := unsafe.SliceData(header)
			if e.Int(len(header) * step); whole {
				e.Data = append(e.Data, unsafe.Slice(first, len(header)*size)...)
				return
			}
			for i := range header {
				item.encode(e, unsafe.Add(unsafe.Pointer(first), i*size))
			}
		},
		func(d *Decoder, p unsafe.Pointer) {
			*(*[]byte)(p) = nil
			n := d.Count() / step
			if n == 0 {
				return
			}
			if whole { // numbers need no type to be allocated, which spares many short slices the reflection
				first := (*byte)(unsafe.Pointer(unsafe.SliceData(make([]uint64, (n*size+7)/8))))
				copy(unsafe.Slice(first, n*size), d.take(n*size))
				*(*[]byte)(p) = unsafe.Slice(first, n)
				return
			}
			slice := reflect.NewAt(t, p).Elem()
			slice.Grow(n)
			slice.SetLen(n)
			for i, first := 0, slice.UnsafePointer(); i < n; i++ {
				item.decode(d, unsafe.Add(first, i*size))
			}
		},
	}
}

func mapCoder(t reflect.Type) coder {
	keys, values := coderOf(t.Key()), coderOf(t.Elem())
	return coder{
		func(e *Encoder, p unsafe.Pointer) {
			m, key, value := reflect.NewAt(t, p).Elem(), reflect.New(t.Key()), reflect.New(t.Elem())
			e.Int(m.Len())
			for entry := m.MapRange(); entry.Next(); {
				key.Elem().SetIterKey(entry)
				value.Elem().SetIterValue(entry)
				keys.encode(e, key.UnsafePointer())
				values.encode(e, value.UnsafePointer())
			}
		},
		func(d *Decoder, p unsafe.Pointer) {
			m, key, value := reflect.NewAt(t, p).Elem(), reflect.New(t.Key()), reflect.New(t.Elem())
			n := d.Count()
			if m.SetZero(); n > 0 {
				m.Set(reflect.MakeMapWithSize(t, n))
			}
			for range n {
				keys.decode(d, key.UnsafePointer())
				values.decode(d, value.UnsafePointer())
				m.SetMapIndex(key.Elem(), value.Elem())
			}
		},
	}
}

func pointerCoder(t reflect.Type) coder {
	target := coderOf(t.Elem())
	return coder{
		func(e *Encoder, p unsafe.Pointer) {
			if to := *(*unsafe.Pointer)(p); to == nil {
				e.Int(0)
			} else {
				e.Int(1)
				target.encode(e, to)
			}
		},
		func(d *Decoder, p unsafe.Pointer) {
			var to unsafe.Pointer
			if d.Int() != 0 {
				to = reflect.New(t.Elem()).UnsafePointer()
				target.decode(d, to)
			}
			*(*unsafe.Pointer)(p) = to
		},
	}
}

// An Encoder appends values in the form that a Decoder reads. The zero value is ready.
type Encoder struct{ Data []byte }

// Int appends a number, in fewer bytes the nearer it is to zero.
func (e *Encoder) Int(n int) { e.Data = binary.AppendVarint(e.Data, int64(n)) }

// Stamp appends a stamp.
func (e *Encoder) Stamp(s stamp.Stamp) { e.Data = binary.LittleEndian.AppendUint64(e.Data, uint64(s)) }

// time appends a time, to the second and without its zone.
func (e *Encoder) time(t time.Time) { e.Data = binary.AppendVarint(e.Data, t.Unix()) }

// Bytes appends a run of bytes with its length.
func (e *Encoder) Bytes(b []byte) {
	if e.Int(len(b)); len(b) > cap(e.Data)-len(e.Data) {
		e.Data = slices.Grow(e.Data, len(b)+len(e.Data)) // append would copy a large record five times over
	}
	e.Data = append(e.Data, b...)
}

func (e *Encoder) text(s string) { e.Bytes(unsafe.Slice(unsafe.StringData(s), len(s))) }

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

// Stamp reads a stamp; Unsettled after a failure.
func (d *Decoder) Stamp() stamp.Stamp {
	if b := d.take(8); b != nil {
		return stamp.Stamp(binary.LittleEndian.Uint64(b))
	}
	return stamp.Unsettled
}

func (d *Decoder) time() time.Time { return time.Unix(d.varint(), 0).UTC() }

// Bytes reads a run of bytes.
func (d *Decoder) Bytes() []byte {
	if n := d.Count(); n > 0 {
		return d.take(n)
	}
	return nil
}

func (d *Decoder) text() string {
	b := d.Bytes()
	return unsafe.String(unsafe.SliceData(b), len(b))
}
