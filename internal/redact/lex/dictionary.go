package lex

import "strings"

// A Dictionary finds every occurrence of many words in one pass, ignoring the
// case of ASCII letters. It is a trie behind a filter on each word's first
// three bytes: unlike an automaton, that takes only microseconds to build.
type Dictionary[V any] struct {
	filter *[filterSize]bool
	roots  [256]int32
	nodes  []trieNode // node 0 stands for none
	values [][]V      // entry 0 stands for none
}

type trieNode struct {
	child, sibling, values int32
	label                  byte
}

const (
	filterBits = 15
	filterSize = 1 << filterBits
)

// filterSlot hashes the low three bytes of gram, whatever their case.
func filterSlot(gram uint32) uint32 {
	return ((gram | 0x202020) << 8) * 0x9E3779B1 >> (32 - filterBits)
}

// NewDictionary returns one with room for so many words, so that it is not copied as
// it fills. The zero value works too.
func NewDictionary[V any](words int) *Dictionary[V] {
	const nodesPerWord = 5
	return &Dictionary[V]{nodes: make([]trieNode, 0, nodesPerWord*words), values: make([][]V, 0, words)}
}

// Add stores a value under word, which must have at least two bytes.
func (d *Dictionary[V]) Add(word string, value V) {
	if d.filter == nil {
		d.filter, d.nodes, d.values = new([filterSize]bool), append(d.nodes, trieNode{}), append(d.values, nil)
	}
	pair := uint32(word[0])<<16 | uint32(word[1])<<8
	if len(word) > 2 {
		d.filter[filterSlot(pair|uint32(word[2]))] = true
	} else {
		for third := range uint32(256) {
			d.filter[filterSlot(pair|third)] = true
		}
	}
	first := Lower(word[0])
	if d.roots[first] == 0 {
		d.roots[first] = d.newNode(trieNode{label: first})
	}
	node := d.roots[first]
	for i := 1; i < len(word); i++ {
		next := d.child(node, word[i])
		if next == 0 {
			next = d.newNode(trieNode{label: Lower(word[i]), sibling: d.nodes[node].child})
			d.nodes[node].child = next
		}
		node = next
	}
	if d.nodes[node].values == 0 {
		d.nodes[node].values = int32(len(d.values))
		d.values = append(d.values, nil)
	}
	values := &d.values[d.nodes[node].values]
	*values = append(*values, value)
}

// AddList is Add for each word of a list.
func (d *Dictionary[V]) AddList(list, separator string, value V) {
	for word := range strings.SplitSeq(list, separator) {
		d.Add(word, value)
	}
}

func (d *Dictionary[V]) newNode(n trieNode) int32 {
	d.nodes = append(d.nodes, n)
	return int32(len(d.nodes) - 1)
}

func (d *Dictionary[V]) child(node int32, c byte) int32 {
	c = Lower(c)
	node = d.nodes[node].child
	for node != 0 && d.nodes[node].label != c {
		node = d.nodes[node].sibling
	}
	return node
}

// Find calls found for each occurrence of each word, in order of their starts.
func (d *Dictionary[V]) Find(text string, found func(start, end int, value V)) {
	if d.filter == nil || len(text) < 2 {
		return
	}
	filter := d.filter
	gram := uint32(text[0])<<8 | uint32(text[1])
	for i := 2; i < len(text); i++ {
		gram = gram<<8 | uint32(text[i])
		if filter[filterSlot(gram)] {
			d.walk(text, i-2, found)
		}
	}
	d.walk(text, len(text)-2, found)
}

func (d *Dictionary[V]) walk(text string, start int, found func(start, end int, value V)) {
	node := d.roots[Lower(text[start])]
	for i := start + 1; node != 0 && i < len(text); i++ {
		node = d.child(node, text[i])
		for _, value := range d.values[d.nodes[node].values] {
			found(start, i+1, value)
		}
	}
}
