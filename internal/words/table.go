package words

import "encoding/binary"

// A Table remembers something about each folded word that it is asked for.
// The zero value is ready for use by one goroutine.
type Table[T any] struct {
	// Most words fit in a number, which is quicker to look up than a string.
	short map[uint64]T
	long  map[string]T
}

// Get returns what learn said of the word when it was first asked for.
func (t *Table[T]) Get(word []byte, learn func(word string) T) T {
	if t.short == nil {
		t.short, t.long = map[uint64]T{}, map[string]T{}
	}
	var packed [8]byte
	if copy(packed[:], word) < len(word) {
		value, known := t.long[string(word)]
		if !known {
			folded := string(word)
			value = learn(folded)
			t.long[folded] = value
		}
		return value
	}
	key := binary.LittleEndian.Uint64(packed[:])
	value, known := t.short[key]
	if !known {
		value = learn(string(word))
		t.short[key] = value
	}
	return value
}
