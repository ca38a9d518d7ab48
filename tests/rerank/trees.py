"""Plain readings of the two kinds of tree."""

from miner.rerank.decoding import NO_PARENT


def ancestors(parents, node):
    """From the node's parent up to its root; cut short if there is a cycle."""
    found = []
    while (node := parents[node]) != NO_PARENT and node not in found:
        found.append(node)
    return found


def is_projective_tree(heads):
    above = [ancestors(heads, word) for word in range(len(heads))]
    return (
        heads.count(NO_PARENT) == 1
        and not any(word in above[word] for word in range(len(heads)))
        and all(
            head in above[between]
            for word, head in enumerate(heads)
            if head != NO_PARENT
            for between in range(min(word, head) + 1, max(word, head))
        )
    )


def phrases(parents, length):
    """The words under each phrase."""
    above = [ancestors(parents, word) for word in range(length)]
    nodes = {node for line in above for node in line}
    return [[word for word in range(length) if node in above[word]] for node in nodes]


def spans(parents, length):
    return {(words[0], words[-1]) for words in phrases(parents, length)}
