package words

import "strings"

// IsStop reports whether a folded word is English grammar with no subject of its
// own. Negations are among them: use package english where polarity matters.
func IsStop(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "some", "any", "such",
		"and", "or", "but", "if", "so", "as", "than", "then", "because", "though", "although", "whether", "while",
		"of", "to", "in", "on", "at", "by", "for", "with", "from", "into", "onto", "about", "via",
		"am", "is", "are", "was", "were", "be", "been", "being",
		"do", "does", "did", "doing", "has", "have", "had", "having",
		"can", "could", "will", "would", "shall", "should", "may", "might",
		"i", "me", "my", "we", "us", "our", "you", "your", "he", "him", "his", "she", "her",
		"it", "its", "they", "them", "their", "there", "here",
		"what", "which", "who", "whom", "whose", "when", "where", "why", "how",
		"also", "just", "very", "too", "please", "no", "nor":
		return true
	}
	return IsNot(word)
}

// IsNot reports whether a folded word is "not", alone or contracted with a verb.
func IsNot(word string) bool {
	verb, contracted := strings.CutSuffix(word, "nt")
	switch verb {
	case "not", "cannot":
		return !contracted
	case "ai", "are", "ca", "could", "dare", "did", "do", "does", "had", "has", "have", "is", "may", "might", "must",
		"need", "ought", "sha", "should", "was", "were", "wo", "would":
		return contracted
	}
	return false
}
