package words

// Stop is the number that a [Vocabulary] gives to every stop word.
const Stop = -1

// A Vocabulary numbers stems from zero as it meets them, and stems each distinct
// word once, which makes it several times faster than [Stem] on many texts.
// The zero value is ready for use by one goroutine.
type Vocabulary struct {
	// Stems holds each stem at its number.
	Stems []string

	byWord Table[int32]
	byStem map[string]int32
}

// Number returns the number of a folded word's stem, or [Stop].
func (v *Vocabulary) Number(word []byte) int32 { return v.byWord.Get(word, v.learn) }

func (v *Vocabulary) learn(word string) int32 {
	if IsStop(word) {
		return Stop
	}
	if v.byStem == nil {
		v.byStem = map[string]int32{}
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
