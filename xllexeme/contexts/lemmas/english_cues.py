"""How its neighbours tell an English verb from a noun or an adjective of the same form."""

from xllexeme.contexts.lemmas.cues import Neighbours, Role

_MODIFIERS = (Role.DETERMINER, Role.ADJECTIVE)
_BEFORE_NOUN = (*_MODIFIERS, Role.OF, Role.PREPOSITION, Role.BY)
_BEFORE_VERB = (Role.SUBJECT, Role.HAVE, Role.MODAL)
_OBJECTS = (Role.DETERMINER, Role.OBJECT)
_NOMINALS = (Role.NOUN, Role.ADJECTIVE)


def is_gerund(near: Neighbours) -> bool:
    """Tell "the fighting ended" from "the growing town"."""
    if near.before in _MODIFIERS:
        return near.after not in (*_NOMINALS, *_OBJECTS, Role.SUBJECT)
    ends_compound = near.before == Role.NOUN and near.after in (Role.CONJUNCTION, Role.OF)
    return ends_compound or near.after in (Role.BE, Role.HAVE)


def is_noun_in_ing(near: Neighbours) -> bool:
    """Tell "a meeting" and "the peace meeting." from "are meeting"."""
    if near.after in _OBJECTS:
        return False
    ends_phrase = near.before == Role.NOUN and near.after in (Role.PAUSE, Role.CONJUNCTION, Role.MODAL)
    return ends_phrase or near.before in _MODIFIERS or near.after in (Role.OF, Role.BE, Role.HAVE)


def is_adjective_in_ing(near: Neighbours) -> bool:
    """Tell "a moving speech" from "is moving"."""
    is_modified = near.before in (Role.DEGREE, *_MODIFIERS)
    return is_modified and near.after not in (*_OBJECTS, Role.MODAL, Role.PREPOSITION)


def is_present_participle(near: Neighbours) -> bool:
    """Tell "are building" and "building a house" from "the building"."""
    if near.before in _MODIFIERS:
        return False
    if near.before in (Role.NOUN, Role.OBJECT, Role.START) and near.after in (Role.PREPOSITION, Role.OTHER):
        return True
    return near.after in (*_OBJECTS, *_NOMINALS, Role.ADVERB) or near.before in (
        Role.BE,
        Role.ADVERB,
        Role.BY,
    )


def has_object(near: Neighbours) -> bool:
    """Tell "charming the snake" from "is charming"."""
    return near.after in _OBJECTS and near.before not in (Role.DEGREE, *_MODIFIERS)


def is_finite(near: Neighbours) -> bool:
    """Tell "she lives" from "their lives"."""
    return near.before in (Role.SUBJECT, Role.OBJECT, Role.ADVERB) or has_object(near)


def has_subject(near: Neighbours) -> bool:
    """Tell "peace means" from "the means"."""
    is_noun_phrase = near.before in (*_BEFORE_NOUN, Role.START, Role.PAUSE, Role.CONJUNCTION)
    return not is_noun_phrase and near.after != Role.OF


def is_noun(near: Neighbours) -> bool:
    """Tell "the thought" from "we thought"."""
    return near.before in _BEFORE_NOUN or (near.after == Role.OF and near.before not in _BEFORE_VERB)


def is_graded(near: Neighbours) -> bool:
    """Tell "very limited" and "of limited use" from "they limited it"."""
    is_attribute = near.before in (Role.OF, Role.PREPOSITION) and near.after in _NOMINALS
    return is_attribute or (near.before == Role.DEGREE and near.after not in (Role.BY, *_OBJECTS))


def describes(near: Neighbours) -> bool:
    """Tell "is excited" and "a marked rise" from "has excited" and "marked the day"."""
    if near.after in (Role.BY, *_OBJECTS):
        return False
    if near.before == Role.BE:
        return near.after not in (Role.MODAL, Role.PREPOSITION, Role.NOUN)
    return near.before in (Role.DEGREE, *_MODIFIERS) or is_graded(near)


def describes_in_ing(near: Neighbours) -> bool:
    """Tell "lasting changes" and "found it interesting" from "is moving back"."""
    if near.before in (Role.BE, Role.DEGREE, *_MODIFIERS):
        return describes(near)
    return near.before not in _BEFORE_NOUN and near.after in (Role.NOUN, Role.PAUSE, Role.OTHER)


def is_in_title(near: Neighbours) -> bool:
    """Tell "the Forbidden City" from a verb that opens its sentence."""
    return near.before != Role.START and near.after in _NOMINALS


def is_in_name(near: Neighbours) -> bool:
    """Tell "United Nations" from "United by law"."""
    return near.after in _NOMINALS or is_noun(near)
