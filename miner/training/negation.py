"""Negated copies of true sentences. Corpora hold too few to learn "does not bind" from."""

from collections.abc import Container

from miner.triplets.words import NO_GENE, Sentence

_NEGATIONS = (["does", "not"], ["did", "not"], ["failed", "to"], ["is", "unable", "to"], ["cannot"])
_FARTHEST_OBJECT = 6  # In words after the verb.


def negate(
    sentence: Sentence, first: int, second: int, verbs: Container[str], choice: int
) -> tuple[Sentence, int] | None:
    """From "A binds B" make "A does not bind B", with B's new position; None for other shapes."""
    words, genes, cues = sentence
    verb = first + 1 + words[first + 1].endswith("ly")
    if not verb < second <= verb + _FARTHEST_OBJECT or words[verb] not in verbs:
        return None
    stems = (words[verb].removesuffix(ending) for ending in ("s", "d", "ed"))
    stem = next((stem for stem in stems if stem != words[verb] and stem in verbs), None)
    if stem is None or stem.removesuffix("e") + "ing" not in verbs:  # A noun, such as "subunits".
        return None
    # A second verb, as in "binds and cleaves", would stay affirmed.
    if any(word in verbs for word in words[verb + 1 : second]):
        return None
    negation, at = _NEGATIONS[choice % len(_NEGATIONS)], first + 1
    negated = Sentence(
        [*words[:at], *negation, *words[at:verb], stem, *words[verb + 1 :]],
        [*genes[:at], *[NO_GENE] * len(negation), *genes[at:]],
        [(position + len(negation) * (position >= at), cue) for position, cue in cues],
    )
    return negated, second + len(negation)
