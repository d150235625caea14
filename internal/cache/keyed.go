package cache

import "memo/memory/stamp"

// A Keyed is one cached record, which holds while its key does: the stamp of all that it
// was made from. For a record of each file, see memory.Derivation.
type Keyed[T any] struct {
	Dir  Dir
	Name string
}

// Get returns the record saved under this key, or else computes it, and saves it unless
// that fails.
func (k Keyed[T]) Get(key stamp.Stamp, compute func() (T, error)) (T, error) {
	if record, saved := k.Load(); saved.Same(key) {
		return record, nil
	}
	record, err := compute()
	if err == nil && key != stamp.Unsettled {
		k.Save(key, &record)
	}
	return record, err
}

// Load returns the last record saved and its key, for a caller that extends the record or
// reads from it what the key covers. On a miss, the key is the same as no other.
func (k Keyed[T]) Load() (record T, key stamp.Stamp) {
	saved := NewDecoder(k.Dir.Load(k.Name))
	key = saved.Stamp()
	if CodecFor[T]().Decode(saved, &record); saved.Failed() {
		return *new(T), stamp.Unsettled
	}
	return record, key
}

// Save replaces the record.
func (k Keyed[T]) Save(key stamp.Stamp, record *T) {
	var e Encoder
	e.Stamp(key)
	k.Dir.Save(k.Name, CodecFor[T]().Append(e.Data, record))
}
