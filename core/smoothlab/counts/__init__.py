"""The n-gram trie, its statistics, and the concordance."""
