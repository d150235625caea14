package words

import (
	"encoding/binary"
)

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

// Stop is the number that a [StemTable] gives to every stop word.
const Stop = -1

// A StemTable numbers stems from zero as it meets them, and stems each distinct
// word once, which makes it several times faster than [Stem] on many texts.
// The zero value is ready for use by one goroutine.
type StemTable struct {
	// Stems holds each stem at its number.
	Stems []string

	byWord Table[int32]
	byStem map[string]int32
}

// Number returns the number of a folded word's stem, or [Stop].
func (t *StemTable) Number(word []byte) int32 { return t.byWord.Get(word, t.learn) }

func (t *StemTable) learn(word string) int32 {
	if IsStop(word) {
		return Stop
	}
	if t.byStem == nil {
		t.byStem = map[string]int32{}
	}
	stem := Stem(word)
	number, known := t.byStem[stem]
	if !known {
		number = int32(len(t.Stems))
		t.byStem[stem] = number
		t.Stems = append(t.Stems, stem)
	}
	return number
}
