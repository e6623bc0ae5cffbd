"""One description of each item, from its cells, its words in any language and its photo."""
