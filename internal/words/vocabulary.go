package words

import "encoding/binary"

// Stop is the number that a [Vocabulary] gives to every stop word.
const Stop = -1

// A Vocabulary numbers stems from zero as it meets them, and stems each distinct
// word once, which makes it several times faster than [Terms] on many texts.
// The zero value is ready for use by one goroutine.
type Vocabulary struct {
	// Stems holds each stem at its number.
	Stems []string

	// Most words fit in a number, which is quicker to look up than a string.
	byShortWord map[uint64]int32
	byLongWord  map[string]int32
	byStem      map[string]int32
}

// Number returns the number of a folded word's stem, or [Stop].
func (v *Vocabulary) Number(word []byte) int32 {
	if v.byStem == nil {
		v.byShortWord, v.byLongWord, v.byStem = map[uint64]int32{}, map[string]int32{}, map[string]int32{}
	}
	var packed [8]byte
	if copy(packed[:], word) < len(word) {
		number, known := v.byLongWord[string(word)]
		if !known {
			folded := string(word)
			number = v.learn(folded)
			v.byLongWord[folded] = number
		}
		return number
	}
	key := binary.LittleEndian.Uint64(packed[:])
	number, known := v.byShortWord[key]
	if !known {
		number = v.learn(string(word))
		v.byShortWord[key] = number
	}
	return number
}

func (v *Vocabulary) learn(word string) int32 {
	if IsStop(word) {
		return Stop
	}
	stem := Stem(word)
	number, known := v.byStem[stem]
	if !known {
		number = int32(len(v.Stems))
		v.byStem[stem] = number
		v.Stems = append(v.Stems, stem)
	}
	return number
}

// Append adds the numbers of the [Terms] of text to numbers.
func (v *Vocabulary) Append(numbers []int32, text string) []int32 {
	Scan(text, func(word []byte, _, _ int, _ Kind) {
		if number := v.Number(word); number != Stop {
			numbers = append(numbers, number)
		}
	})
	return numbers
}
