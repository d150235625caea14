package search

import (
	"cmp"
	"slices"
)

// BM25F's parameters.
const (
	saturation    = 2.5
	headWeight    = 3.0
	headLengthUse = 0.7
	bodyLengthUse = 0.9
	// A few words are not as much about their subject as their length suggests.
	shortestBody = 0.2 // of the mean
	// A note is seldom written with a lesson's care, and often only points to one.
	noteWeight = 0.6
)

// reranked is how many of the best documents are also scored on where their words are.
const reranked = 30

// A candidate is a document with what it has of a query.
type candidate struct {
	ref
	score      float64
	found      []occurrence // of each term, if it was found by words
	match      Match
	highlights []string // the terms and file names to look for in its text
	reason     Reason
	cites      []string
}

func byRank(a, b candidate) int {
	if order := cmp.Compare(b.score, a.score); order != 0 {
		return order
	}
	return a.compare(b.ref)
}

// weights returns what each document counts for under a scope.
func (c *corpus) weights(scope Scope) []float32 {
	weights := make([]float32, c.size)
	for _, s := range c.segments {
		byFolder := make([]float32, len(s.folders))
		for i, path := range s.folders {
			switch folder := c.listing.Folder(path); {
			case folder == nil:
			case scope != nil:
				byFolder[i] = float32(scope(folder))
			case !folder.Archived:
				byFolder[i] = 1
			}
		}
		for doc := range s.deleted {
			stats := s.docStats(doc)
			if weights[s.base+doc] = byFolder[stats.folder]; stats.note {
				weights[s.base+doc] *= noteWeight
			}
		}
	}
	return weights
}

// only keeps the weights of the documents that have a key.
func (c *corpus) only(weights []float32, key string) []float32 {
	kept := make([]float32, len(weights))
	c.list(key).each(func(r ref, _, _ int) { kept[r.base+r.doc] = weights[r.base+r.doc] })
	return kept
}

// rank returns the best documents, and how many have any of the terms.
func (c *corpus) rank(terms []term, weights []float32, limit int) (ranked []candidate, matched int) {
	ranked, matched = c.best(c.scores(terms), weights, max(limit, reranked))
	for i, found := range occurrences(terms, ranked) {
		ranked[i].describe(terms, found)
		if i < reranked {
			ranked[i].score += placement(terms, found) * float64(weights[ranked[i].base+ranked[i].doc])
		}
	}
	slices.SortFunc(ranked, byRank)
	return ranked[:min(limit, len(ranked))], matched
}

// scores returns BM25F for every document. A term counts once, in its best form.
func (c *corpus) scores(terms []term) []float32 {
	scores := make([]float32, c.size)
	var earned []float32 // by each document, from the present term
	for _, t := range terms {
		if len(t.forms) > 1 && earned == nil {
			earned = make([]float32, c.size)
		}
		clear(earned)
		for _, f := range t.forms {
			for _, p := range f.segments {
				for i := range p.len() {
					doc, head, body := p.at(i)
					if p.deleted[doc] {
						continue
					}
					score := float32(f.weight * c.strength(p.docStats(doc), head, body))
					if doc += p.base; len(t.forms) == 1 {
						scores[doc] += score
					} else if score > earned[doc] {
						scores[doc] += score - earned[doc]
						earned[doc] = score
					}
				}
			}
		}
	}
	return scores
}

// strength says how much a document is about a term: 1 for one mention in a body
// of the usual length.
func (c *corpus) strength(stats docStats, head, body int) float64 {
	frequency := float64(body) / (1 - bodyLengthUse + bodyLengthUse*max(shortestBody, float64(stats.body)/c.meanBody))
	if head > 0 {
		frequency += headWeight * float64(head) / (1 - headLengthUse + headLengthUse*float64(stats.head)/c.meanHead)
	}
	return frequency * (saturation + 1) / (frequency + saturation)
}

// best returns the n documents with the highest weighted scores, and how many score at all.
func (c *corpus) best(scores, weights []float32, n int) (best []candidate, matched int) {
	floor := 0.0
	trim := func() {
		if slices.SortFunc(best, byRank); len(best) >= n {
			best, floor = best[:n], best[n-1].score
		}
	}
	for _, s := range c.segments {
		for doc := range s.deleted {
			score := float64(scores[s.base+doc] * weights[s.base+doc])
			if score == 0 {
				continue
			}
			if matched++; score >= floor {
				if best = append(best, candidate{ref: ref{s, doc}, score: score}); len(best)/2 >= n {
					trim()
				}
			}
		}
	}
	trim()
	return best, matched
}

// An occurrence is the best form of one term in one document; its form is nil if
// the document has none.
type occurrence struct {
	form      *form
	positions []byte
}

// occurrences returns, for each candidate, the occurrence of each term.
func occurrences(terms []term, candidates []candidate) [][]occurrence {
	found := make([][]occurrence, len(candidates))
	wanted := map[*segment][]int{} // candidates, in the order of their documents
	for i, one := range candidates {
		found[i] = make([]occurrence, len(terms))
		wanted[one.segment] = append(wanted[one.segment], i)
	}
	for _, some := range wanted {
		slices.SortFunc(some, func(a, b int) int { return candidates[a].doc - candidates[b].doc })
	}
	for t := range terms {
		for f := range terms[t].forms {
			form := &terms[t].forms[f]
			for _, p := range form.segments {
				left := wanted[p.segment]
				for i, offset := 0, 0; i < p.len() && len(left) > 0; i++ {
					doc, head, body := p.at(i)
					size := positionSize * min(head+body, maxPositions)
					for len(left) > 0 && candidates[left[0]].doc <= doc {
						if o := &found[left[0]][t]; candidates[left[0]].doc == doc && (o.form == nil || o.form.weight < form.weight) {
							*o = occurrence{form, p.positions[offset:][:size]}
						}
						left = left[1:]
					}
					offset += size
				}
			}
		}
	}
	return found
}

// describe records what the candidate has of the terms.
func (c *candidate) describe(terms []term, found []occurrence) {
	c.match, c.found = All, found
	for i, t := range terms {
		form := found[i].form
		if form != nil {
			c.highlights = append(c.highlights, form.term)
		}
		switch {
		case t.compound:
		case form == nil:
			if c.match == All {
				c.match = Some
			}
		case form.origin != typed && !t.known():
			c.match = Fuzzy
		case form.origin != typed && c.match == All:
			c.match = Some
		}
	}
}

// Where a document has the query's words counts as well as how often. The weights here
// multiply those of the terms.
const (
	// Words within a sentence's length of each other, in any order, are about one thing.
	sentence       = 16
	sentenceWeight = 1.2
	// A lesson states its point first and the story behind it afterwards. A word
	// that first appears this many terms in gets half of openingWeight.
	openingLength = 50
	openingWeight = 1.0
)

// placement scores the positions of the terms in one document.
func placement(terms []term, found []occurrence) (score float64) {
	mentions := make([]mention, 0, 4*maxPositions)
	for i, o := range found {
		if o.form == nil || terms[i].compound {
			continue
		}
		score += openingWeight * o.form.weight * openingLength / (openingLength + float64(le.Uint16(o.positions)))
		for at := 0; at < len(o.positions); at += positionSize {
			mentions = append(mentions, mention(le.Uint16(o.positions[at:]))<<16|mention(i))
		}
	}
	slices.Sort(mentions)
	return score + sentenceWeight*bestSentence(mentions, found)
}

// A mention is a position and then the number of a term, so that mentions sort by position.
type mention uint32

func (m mention) position() int { return int(m >> 16) }
func (m mention) term() int     { return int(uint16(m)) }

// bestSentence returns the most weight that meets in one sentence, not counting
// its heaviest term: a word by itself meets nothing.
func bestSentence(mentions []mention, found []occurrence) (best float64) {
	var seenFrom [maxTerms]int32 // the last start, counting from 1, at which each term was met
	for i, first := range mentions {
		sum, heaviest := 0.0, 0.0
		for _, next := range mentions[i:] {
			if next.position()-first.position() >= sentence {
				break
			}
			if t := next.term(); seenFrom[t] != int32(i+1) {
				seenFrom[t] = int32(i + 1)
				sum, heaviest = sum+found[t].form.weight, max(heaviest, found[t].form.weight)
			}
		}
		best = max(best, sum-heaviest)
	}
	return best
}
