"""Where somebody works, from words such as "a nurse" or "run the corner cafe"."""

import re
from collections.abc import Iterable

from engine.state.basics.fields import words_in
from engine.state.places.map import Place, TownMap
from engine.state.places.place_kinds import kind_called

_TRADES = {
    "bakery cafe shop": "baker pastrycook",
    "cafe eatery pub": "barista waiter waitress",
    "eatery cafe pub": "cook chef",
    "pub cafe": "publican barman barmaid bartender innkeeper hotelier brewer",
    "shop stall": "shopkeeper grocer butcher fishmonger florist cashier postmaster postmistress postman postwoman",
    "salon shop": "barber hairdresser beautician tailor seamstress dressmaker",
    "school": "teacher schoolteacher headteacher headmaster headmistress tutor lecturer professor caretaker janitor",
    "library shop": "librarian bookseller archivist curator",
    "clinic": "doctor nurse midwife dentist vet pharmacist chemist surgeon paramedic physiotherapist carer gp",
    "church temple": "priest vicar minister pastor rector curate",
    "mosque temple": "imam",
    "synagogue temple": "rabbi",
    "harbour": "fisherman fisherwoman fisher skipper deckhand sailor ferryman harbourmaster docker",
    "farm park": "farmer shepherd gardener beekeeper",
    "jail court office": "policeman policewoman constable detective sergeant",
    "station workshop": "driver porter conductor",
    "workshop": "mechanic carpenter joiner plumber electrician builder welder smith blacksmith potter painter artist "
    "sculptor cobbler clockmaker watchmaker locksmith handyman",
    "office library": "clerk accountant bookkeeper lawyer solicitor secretary journalist reporter writer novelist "
    "engineer programmer developer architect banker designer agent photographer",
}
_KINDS_OF = {trade: kinds.split() for kinds, trades in _TRADES.items() for trade in trades.split()}
_IN_CHARGE = re.compile(r"\b(?:runs?|owns?|keeps?|owner|proprietor|landlord|landlady)\b", re.IGNORECASE)


def workplace(phrases: Iterable[str], town_map: TownMap) -> tuple[Place, bool] | None:
    """The first workplace that any of the phrases points to, and whether the phrase says that they run it."""
    places = [place for place in town_map.locations if place.purpose != "home"]
    for phrase in phrases:
        words, kind = words_in(phrase), kind_called(phrase)
        text = f" {' '.join(words)} "
        named = (place for place in places if f" {' '.join(words_in(place.name))} " in text)
        kinds = [*([kind.name] if kind else []), *(kind for word in words[::-1] for kind in _KINDS_OF.get(word, ()))]
        alike = (place for kind in kinds for place in places if place.known_kind == kind)
        if place := next(named, None) or next(alike, None):
            return place, bool(_IN_CHARGE.search(phrase)) and place.purpose in ("food", "shop", "work")
    return None
